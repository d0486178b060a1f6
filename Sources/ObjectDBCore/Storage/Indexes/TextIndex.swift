/// The entries of an index of words: for each word, the rows that have it, as many times as they do.
///
/// It keeps no positions, so a phrase is confirmed in the text itself.
final class TextIndex {
    /// The first bytes of the keys that are not words.
    private enum Tag {
        /// Followed by a ``WordList/version``. Each change adds one to it, and nothing takes it away.
        static var version: UInt8 { 0 }
        /// Row 0, once for each word of every text.
        static var totalLength: UInt8 { 1 }
        /// Each row, once for each of its words.
        static var length: UInt8 { 2 }
    }

    private static let versionKey: [UInt8] = [Tag.version] + WordList.version

    private let tree: IndexTree
    private let cells: Cells
    private let words: WordList = WordList()

    init(tree: IndexTree, column: Column) {
        self.tree = tree
        cells = column.cells
    }

    /// Whether a build that finds other words in a text has written to it, so that its entries cannot be trusted.
    var isOutdated: Bool {
        var isOutdated = false
        scanBlocks(from: [Tag.version], to: [Tag.totalLength]) { block, range in
            isOutdated = Self.versionKey.withUnsafeBytes { key in range.contains { !block.hasKey(key, at: $0) } }
            return !isOutdated
        }
        return isOutdated
    }

    /// Whether an entry with this key records who has written to the index, and stands for no row.
    static func isVersion(_ key: Bytes) -> Bool { key.first == Tag.version }

    /// Enters the row's text as it now is, or with -1 takes it out.
    func change(_ row: RowKey, by sign: Int16) {
        guard cells.isPresent(row) else { return }
        Self.versionKey.withUnsafeBytes { tree.change($0, row: 0, by: 1) }
        forEachEntry(of: row) { key, row, count in
            var rest = count
            while rest > 0 {
                tree.change(key, row: row, by: sign * Int16(clamping: rest))
                rest -= Int(Int16.max)
            }
        }
    }

    /// Passes `body` what the row's text adds to the index. An entry may come several times.
    @inline(__always)
    func forEachEntry(of row: RowKey, _ body: (_ key: Bytes, RowKey, _ count: Int) -> Void) {
        guard let text = cells.bytes(at: row) else { return }
        words.load(text)
        withUnsafeBytes(of: Tag.totalLength) { body($0, 0, words.count) }
        withUnsafeBytes(of: Tag.length) { body($0, row, words.count) }
        for index in 0..<words.count { body(words.terminated(at: index), row, 1) }
    }

    private func scanBlocks(from lower: [UInt8], to upper: [UInt8], _ visit: (IndexBlock, Range<Int>) -> Bool) {
        lower.withUnsafeBytes { lower in
            upper.withUnsafeBytes { tree.scanBlocks(from: lower, to: $0, reversed: false, visit) }
        }
    }
}

extension TextIndex: Concordance {
    var totalLength: Int {
        var total = 0
        scanBlocks(from: [Tag.totalLength], to: [Tag.length]) { block, range in
            total += block.total(in: range)
            return true
        }
        return total
    }

    func postings(of term: SearchTerm) -> [Posting] {
        var postings: [Posting] = []
        // No word has the bytes 0, 1 or 255.
        scanBlocks(from: term.bytes + [0], to: term.bytes + [term.isPrefix ? 255 : 1]) { block, range in
            for index in range {
                postings.append(Posting(row: block.row(at: index), count: block.multiplicity(at: index)))
            }
            return true
        }
        guard term.isPrefix else { return postings }
        var merged: [Posting] = []
        for posting in postings.sorted(by: { $0.row < $1.row }) {
            if merged.last?.row == posting.row {
                merged[merged.count - 1].count += posting.count
            } else {
                merged.append(posting)
            }
        }
        return merged
    }

    /// - Complexity: A seek for each block that has some of the rows.
    func lengths(of rows: [RowKey]) -> [Int] {
        var lengths: [Int] = []
        lengths.reserveCapacity(rows.count)
        var lower = ByteBuffer()
        defer { lower.truncate() }
        withUnsafeBytes(of: Tag.length + 1) { upper in
            while case let done = lengths.count, done < rows.count {
                lower.truncate()
                lower.append(byte: Tag.length)
                lower.append(bigEndian: rows[done], length: IndexEntry.rowSize)
                tree.scanBlocks(from: lower.bytes, to: upper, reversed: false) { block, range in
                    for index in range where block.row(at: index) == rows[lengths.count] {
                        lengths.append(block.multiplicity(at: index))
                        if lengths.count == rows.count || rows[lengths.count] > block.row(at: range.upperBound - 1) {
                            break
                        }
                    }
                    return false
                }
                // Only a read that has met damage finds nothing.
                if lengths.count == done { lengths.append(0) }
            }
        }
        return lengths
    }
}
