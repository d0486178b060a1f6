/// Decides whether a file is a whole ObjectDB database before LMDB is let near it.
///
/// LMDB would leave a lock file beside a foreign file, and dies of SIGBUS on a truncated one. So this reads LMDB's
/// pages by itself, with plain reads.
struct FileInspection {
    private let file: DataFile
    private let meta: MetaPage
    private let pageCount: UInt64

    static func verify(_ file: DataFile) throws(DatabaseError) {
        while true {
            let metas = try metas(of: file)
            do {
                let meta = try newest(of: metas, in: file)
                let pageCount = UInt64(try file.size / meta.pageSize)
                return try FileInspection(file: file, meta: meta, pageCount: pageCount).verify()
            } catch {
                // A writer may have reused the pages while we read them.
                if try self.metas(of: file) == metas { throw error }
            }
        }
    }

    private func verify() throws(DatabaseError) {
        if meta.lastPage >= pageCount, try !missingPagesAreFree() { throw Self.truncated(file) }
        let root = try page(meta.mainRoot) ?? []
        if root.count == meta.pageSize, meta.mainFlags == 0, root.withUnsafeBytes({ isDirectory(Page($0)) }) { return }
        let isOurs = root.firstRange(of: Keyspace.namePrefix.utf8) != nil
        // A sound page begins with its own number, and an LMDB file that holds nothing has no root.
        guard !isOurs, meta.mainRoot == .max || root.number(at: 0) == meta.mainRoot else {
            throw DatabaseError(.damaged, "Cannot open '\(file.path)': it is damaged. Restore it from a backup.")
        }
        throw Self.foreign(file, "it is another program's LMDB file")
    }

    /// Whether a page describes all the keyspaces. LMDB searches it before anything else can be verified.
    private func isDirectory(_ page: Page) -> Bool {
        guard page.isWellFormed(as: .leaf, number: meta.mainRoot, nodeFlags: Page.treeFlag...Page.treeFlag),
            page.isOrdered(within: KeyBounds())
        else { return false }
        let names = (0..<page.nodeCount).filter { page.valueSize($0) == MemoryLayout<TreeRecord>.size }.map(page.key)
        return Keyspace.allCases.allSatisfy { keyspace in names.contains { $0.elementsEqual(keyspace.name.utf8) } }
    }

    private static func metas(of file: DataFile) throws(DatabaseError) -> [MetaPage] {
        let start = try file.read(at: 0, count: 32)
        guard start.number(at: 16) == MetaPage.magic else {
            // The pages of LMDB 1.0 have a longer header.
            guard start.number(at: 24) == MetaPage.magic else { throw foreign(file, describe(start)) }
            throw DatabaseError(
                .unsupportedFormat,
                "Cannot open '\(file.path)': it was written by LMDB 1.0 or later, and ObjectDB uses the format of LMDB "
                    + "0.9. Export the data with the program that wrote it.")
        }
        guard let first = try MetaPage(of: file, at: 0), let second = try MetaPage(of: file, at: first.pageSize) else {
            throw truncated(file)
        }
        return [first, second]
    }

    /// Commits take the two pages in turn. If the numbers say otherwise, LMDB might go back a commit without a word.
    private static func newest(of metas: [MetaPage], in file: DataFile) throws(DatabaseError) -> MetaPage {
        let place = metas[1].transaction > metas[0].transaction ? 1 : 0
        let newest = metas[place]
        let older = metas[1 - place]
        let isInTurn = newest.transaction - older.transaction == 1 && newest.transaction % 2 == place
        guard newest.pageSize == older.pageSize, isInTurn || newest.mainRoot == .max else { throw truncated(file) }
        return newest
    }

    /// A healthy file may end before its last page, when the pages past the end were freed before they were written.
    @_optimize(size)
    private func missingPagesAreFree() throws(DatabaseError) -> Bool {
        var free: Set<UInt64> = []
        var visited: Set<UInt64> = []
        var pending = [meta.freeListRoot]
        while let number = pending.popLast() {
            guard visited.insert(number).inserted, let page = try page(number) else { return false }
            let isBranch = page.number(at: 10, as: UInt16.self) & 1 != 0
            for slot in stride(from: Page.headerSize, to: Int(page.number(at: 12, as: UInt16.self)), by: 2) {
                let node = Int(page.number(at: slot, as: UInt16.self))
                if isBranch {
                    pending.append(page.number(at: node) & 0xffff_ffff_ffff)
                } else {
                    let pages = try freePages(inNode: node, of: page)
                    free.formUnion(pages.filter { $0 >= pageCount && $0 <= meta.lastPage })
                }
            }
        }
        return UInt64(free.count) == meta.lastPage - pageCount + 1
    }

    /// A record of the free list is a count and then that many page numbers, in its node or on overflow pages.
    private func freePages(inNode node: Int, of page: [UInt8]) throws(DatabaseError) -> [UInt64] {
        let size = min(Int(page.number(at: node, as: UInt32.self)), try file.size)
        let start = node + 8 + Int(page.number(at: node + 6, as: UInt16.self))
        var record = Array(page.dropFirst(start).prefix(size))
        if page.number(at: node + 4, as: UInt16.self) & 1 != 0 {
            let overflow = min(page.number(at: start), pageCount)
            record = try file.read(at: Int(overflow) * meta.pageSize + Page.headerSize, count: size)
        }
        let count = Int(min(record.number(at: 0, as: UInt64.self), UInt64(record.count / 8)))
        return (0..<count).map { record.number(at: 8 + 8 * $0) }
    }

    private func page(_ number: UInt64) throws(DatabaseError) -> [UInt8]? {
        try number < pageCount ? file.read(at: Int(number) * meta.pageSize, count: meta.pageSize) : nil
    }

    private static func describe(_ start: [UInt8]) -> String {
        if start.isEmpty { return "it is empty" }
        let remedy = "and load that into a file made by your program with `objectdb import FILE DATA --class CLASS`"
        if start.starts(with: "SQLite format 3".utf8) {
            return
                "it is a SQLite database. Convert a store of SwiftData or Core Data with `objectdb import NEW FILE`. Of any "
                + "other, save each table as CSV or JSON (`sqlite3 -json`), \(remedy)"
        }
        if start.dropFirst(16).starts(with: "T-DB".utf8) {
            return "it is in Realm's own file format. Convert it with `objectdb import NEW FILE`"
        }
        return "it is not a database"
    }

    private static func foreign(_ file: DataFile, _ cause: String) -> DatabaseError {
        DatabaseError(.notADatabase, "Cannot open '\(file.path)' as an ObjectDB file: \(cause).")
    }

    private static func truncated(_ file: DataFile) -> DatabaseError {
        DatabaseError(
            .damaged,
            "Cannot open '\(file.path)': it is truncated or its header is damaged. Restore it from a backup.")
    }
}
