internal import CLMDB
import Glibc

/// A view of the pages of one keyspace in one version, for what LMDB has no call for. It lasts as long as that read.
struct PageTree {
    /// A branch or a leaf. Its accessors throw rather than read outside it.
    struct Page {
        private static let headerSize: Int = 16
        private static let nodeHeaderSize: Int = 8

        let bytes: Bytes

        var nodeCount: Int {
            max(0, Int(bytes.loadUnaligned(fromByteOffset: 12, as: UInt16.self)) - Self.headerSize) / 2
        }

        /// The page that a node of a branch leads to.
        func child(_ index: Int) throws(DatabaseError) -> UInt64 {
            var node = try reader(ofNode: index)
            return try node.read(raw: UInt64.self) & 0xffff_ffff_ffff
        }

        /// A node of a leaf: its key, and all its bytes. For a long value, those have the number of its first page.
        func entry(_ index: Int) throws(DatabaseError) -> (key: Bytes, node: Bytes) {
            var node = try reader(ofNode: index)
            var whole = node
            let size = Int(try node.read(raw: UInt32.self))
            let isLong = try node.read(raw: UInt16.self) & 1 != 0
            let key = try node.read(Int(node.read(raw: UInt16.self)))
            return (key, try whole.read(Self.nodeHeaderSize + key.count + (isLong ? 8 : size)))
        }

        private func reader(ofNode index: Int) throws(DatabaseError) -> ByteReader {
            var offsets = ByteReader(bytes)
            _ = try offsets.read(Self.headerSize + 2 * index)
            var node = ByteReader(bytes)
            _ = try node.read(Int(offsets.read(raw: UInt16.self)))
            return node
        }
    }

    /// The number of levels, which is zero for an empty keyspace.
    let height: Int
    let root: UInt64
    private let map: UnsafeRawPointer
    private let extent: Environment.Extent

    /// Nil for a file whose pages are larger than the system's, and so cannot be told by their addresses.
    init?(of keyspace: Keyspace, in reader: Transaction) throws(DatabaseError) {
        extent = reader.environment.extent
        guard extent.pageSize <= getpagesize() else { return nil }
        let mainDatabase: MDB_dbi = 1
        var name = Array(keyspace.name.utf8)
        var record = MDB_val()
        let code = name.withUnsafeMutableBytes { name in
            var key = MDB_val(mv_size: name.count, mv_data: name.baseAddress)
            return reader.lock.withLock { mdb_get(reader.handle, mainDatabase, &key, &record) }
        }
        guard try reader.found(code, "read"), record.mv_size == 48 else {
            throw reader.damage("it lacks its \(keyspace)")
        }
        height = Int(record.mv_data.loadUnaligned(fromByteOffset: 6, as: UInt16.self))
        root = record.mv_data.loadUnaligned(fromByteOffset: 40, as: UInt64.self)
        // Each page begins with its own number.
        let page = UnsafeRawPointer(record.mv_data) - Int(bitPattern: record.mv_data) % extent.pageSize
        let number = page.load(as: UInt64.self)
        guard number < extent.size / extent.pageSize else { throw reader.damage("a page has the wrong number") }
        map = page - Int(number) * extent.pageSize
    }

    func page(_ number: UInt64) throws(DatabaseError) -> Page {
        guard number < extent.size / extent.pageSize else { throw .damaged("a page lies past its end") }
        return Page(bytes: Bytes(start: map + Int(number) * extent.pageSize, count: extent.pageSize))
    }
}
