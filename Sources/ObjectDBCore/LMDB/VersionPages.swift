internal import CLMDB
import Glibc

/// The pages of one version in the memory map, and what has been verified of them. Its transactions share it.
///
/// Use it only while one of those is open, which keeps the pages from being reused.
///
/// `@unchecked Sendable`: nothing changes but `verified`, which is atomic.
final class VersionPages: @unchecked Sendable {
    let version: UInt64
    /// The page that describes the keyspaces. Every commit writes a new one.
    let directory: Page
    /// Nil if a later commit may have overwritten the only place that describes the list.
    let freeList: TreeRecord?
    let pageSize: Int
    private let path: String
    /// For each keyspace, its node in the directory.
    private let nodes: [Int]
    private let map: Bytes
    /// Nil for a database in memory, which no disk can damage.
    private let verified: VerifiedPlaces?
    /// Those that nothing may lead to, if they have been looked up.
    private let freePages: FreePages?

    /// - Parameter directory: What ``directory(of:pageSize:path:)`` found.
    init(version: UInt64, directory: Page, in environment: Environment) throws(DatabaseError) {
        let extent = environment.extent
        let size = min(extent.size, extent.mapSize)
        guard directory.number < size / extent.pageSize else {
            throw .damaged("its list of keyspaces is on the wrong page", path: environment.path)
        }
        self.version = version
        self.directory = directory
        nodes = Keyspace.allCases.map { $0.withName { directory.position(of: $0) } }
        pageSize = extent.pageSize
        path = environment.path
        map = Bytes(start: directory.start - Int(directory.number) * pageSize, count: size)
        verified = environment.isInMemory ? nil : VerifiedPlaces(in: map)
        freePages = nil
        let meta = Int(version % 2) * pageSize
        let record = map.loadUnaligned(fromByteOffset: meta + MetaPage.freeListOffset, as: TreeRecord.self)
        freeList = environment.latestVersion == version ? record : nil
    }

    /// The same pages with nothing verified yet, and with `freePages` out of bounds.
    init(_ other: VersionPages, excluding freePages: FreePages?) {
        version = other.version
        directory = other.directory
        nodes = other.nodes
        freeList = other.freeList
        pageSize = other.pageSize
        path = other.path
        map = other.map
        verified = other.verified.map { _ in VerifiedPlaces(in: other.map) }
        self.freePages = freePages
    }

    /// Finds the directory of a transaction that has changed nothing. LMDB has no call that tells where its map is.
    static func directory(of transaction: OpaquePointer, pageSize: Int, path: String) throws(DatabaseError) -> Page {
        let mainDatabase: MDB_dbi = 1
        var record = MDB_val()
        let code = Keyspace.meta.withName { name in
            var key = MDB_val(name)
            return mdb_get(transaction, mainDatabase, &key, &record)
        }
        guard code == 0 else { throw DatabaseError(code: code, action: "read", path: path) }
        // Nodes fill a page from its end, and these are few, so the end is found even if the page is not aligned.
        let alignment = min(pageSize, Int(getpagesize()))
        let end = record.mv_data + alignment - Int(bitPattern: record.mv_data) % alignment
        return Page(Bytes(start: end - pageSize, count: pageSize))
    }

    var pageCount: Int { map.count / pageSize }

    /// The number of pages that hold data, with the two meta pages and the directory.
    var usedPageCount: UInt64 {
        Keyspace.allCases.reduce(3) { $0 &+ record(of: $1).record.pageCount }
    }

    /// What the directory says of a keyspace, and where it says so.
    @inline(__always)
    func record(of keyspace: Keyspace) -> (record: TreeRecord, address: UnsafeRawPointer) {
        let node = nodes[keyspace.rawValue]
        return (directory.payload(node).loadUnaligned(as: TreeRecord.self), directory.address(ofNode: node))
    }

    /// A page that is known to be there.
    @inline(__always)
    func page(at number: UInt64) -> Page {
        Page(map[range: Int(number) * pageSize..<Int(number + 1) * pageSize])
    }

    /// A page that has not been looked at, or nil if no tree may lead to that number.
    func page(ifInUse number: UInt64) -> Page? {
        areInUse(number, count: 1) ? page(at: number) : nil
    }

    /// The stored value of a leaf's node that is known to be sound.
    @inline(__always)
    func value(_ index: Int, of leaf: Page) -> Bytes {
        guard leaf.isLong(index) else { return leaf.payload(index) }
        let first = page(at: leaf.payload(index).loadUnaligned(as: UInt64.self))
        return Bytes(start: first.start + Page.headerSize, count: leaf.valueSize(index))
    }

    /// How many pages of its own the value of a leaf's node has, or nil if they are not those of such a value.
    func overflowLength(_ index: Int, of leaf: Page) -> Int? {
        guard leaf.isLong(index) else { return 0 }
        let number = leaf.payload(index).loadUnaligned(as: UInt64.self)
        guard let first = page(ifInUse: number), first.number == number, first.kind == .overflow,
            Page.headerSize + leaf.valueSize(index) <= first.overflowLength * pageSize,
            areInUse(number, count: first.overflowLength)
        else { return nil }
        return first.overflowLength
    }

    @inline(__always)
    func isVerified(_ address: UnsafeRawPointer) -> Bool { verified?.contains(address) ?? true }

    func didVerify(_ address: UnsafeRawPointer) {
        verified?.insert(address)
    }

    func damage(_ fault: String) -> DatabaseError { .damaged(fault, path: path) }

    private func areInUse(_ first: UInt64, count: Int) -> Bool {
        guard first >= 2, first < pageCount, Int(first) + count <= pageCount else { return false }
        guard let freePages else { return true }
        return !(first..<first + UInt64(count)).contains(where: freePages.contains)
    }
}
