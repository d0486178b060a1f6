/// The pages that LMDB's list says a version does not use.
///
/// They hold old copies of its pages, whose checksums are right. So only this shows that a damaged page number has come
/// to lead to one.
struct FreePages {
    /// The flags that say how a tree's keys are compared, and those of this tree, whose keys are integers.
    private static let orderFlags: (all: UInt16, expected: UInt16) = (0x7e, 0x08)

    /// How many pages are neither in use nor free, which wastes them and does no other harm.
    private(set) var lostCount: UInt64 = 0
    private var bits: [UInt64]
    private var count: UInt64 = 0
    private var lastCommit: UInt64 = 0

    /// Reads the list, and throws unless it is safe to write by. Nil if the version is no longer the newest.
    init?(of pages: VersionPages) throws(DatabaseError) {
        guard let list = pages.freeList else { return nil }
        bits = Array(repeating: 0, count: pages.pageCount / 64 + 1)
        guard list.flags & Self.orderFlags.all == Self.orderFlags.expected, list.height < 32 else {
            throw pages.freeListError
        }
        if !list.isEmpty { try read(list.root, height: Int(list.height), in: pages) }
        let counted = pages.usedPageCount &+ list.pageCount &+ count
        guard counted <= pages.pageCount else { throw pages.freeListError }
        lostCount = UInt64(pages.pageCount) - counted
    }

    func contains(_ page: UInt64) -> Bool { bits[Int(page / 64)] & 1 << (page % 64) != 0 }

    private mutating func read(_ number: UInt64, height: Int, in pages: VersionPages) throws(DatabaseError) {
        guard let page = pages.page(ifInUse: number),
            page.isWellFormed(as: height > 1 ? .branch : .leaf, number: number)
        else { throw pages.freeListError }
        for index in 0..<page.nodeCount {
            if height > 1 {
                try read(page.child(index), height: height - 1, in: pages)
            } else {
                try readRecord(index, of: page, in: pages)
            }
        }
    }

    /// A record is under the number of a commit. It is a count, and then that many page numbers in descending order.
    private mutating func readRecord(_ index: Int, of leaf: Page, in pages: VersionPages) throws(DatabaseError) {
        guard leaf.key(index).count == 8, pages.overflowLength(index, of: leaf) != nil, leaf.valueSize(index) >= 8
        else { throw pages.freeListError }
        let commit = leaf.key(index).loadUnaligned(as: UInt64.self)
        let record = pages.value(index, of: leaf)
        let length = record.loadUnaligned(as: UInt64.self)
        guard commit > lastCommit, commit <= pages.version, length < record.count / 8 else { throw pages.freeListError }
        lastCommit = commit
        count += length
        var previous = UInt64(pages.pageCount)
        for offset in stride(from: 8, through: 8 * Int(length), by: 8) {
            let page = record.loadUnaligned(fromByteOffset: offset, as: UInt64.self)
            guard page >= 2, page < previous, !contains(page) else { throw pages.freeListError }
            bits[Int(page / 64)] |= 1 << (page % 64)
            previous = page
        }
    }
}

extension VersionPages {
    fileprivate var freeListError: DatabaseError { damage("its list of free pages is not as it was written") }
}
