/// A word of a ``WordList``, or the beginning of any number of them.
struct SearchTerm: Hashable {
    let bytes: [UInt8]
    var isPrefix: Bool = false

    @inline(__always)
    func matches(_ word: Bytes) -> Bool {
        (isPrefix || word.count == bytes.count) && bytes.withUnsafeBytes(word.hasPrefix)
    }
}

/// A row whose text has a term, and how many times it does.
struct Posting {
    let row: RowKey
    var count: Int
}

/// Says where words occur in the texts of some rows.
protocol Concordance {
    /// The number of words in all the texts.
    var totalLength: Int { get }
    /// The rows that have the term, in ascending order.
    func postings(of term: SearchTerm) -> [Posting]
    /// The number of words in the text of each of `rows`, which ascend.
    func lengths(of rows: [RowKey]) -> [Int]
}
