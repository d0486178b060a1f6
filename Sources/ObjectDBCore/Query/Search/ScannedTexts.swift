/// What an index would say about a few terms, found by reading each text.
final class ScannedTexts: Concordance {
    private(set) var totalLength: Int = 0
    private let terms: [SearchTerm]
    /// One list for each term.
    private var found: [[Posting]]
    /// For the rows that have some term.
    private var lengthsByRow: [RowKey: Int] = [:]
    private let words: WordList = WordList()

    init(lookingFor terms: [SearchTerm]) {
        self.terms = terms
        found = terms.map { _ in [] }
    }

    /// Rows must be added in ascending order.
    func add(_ text: Bytes, of row: RowKey) {
        words.load(text)
        totalLength += words.count
        for (place, term) in terms.enumerated() {
            let count = (0..<words.count).count { term.matches(words[$0]) }
            guard count > 0 else { continue }
            found[place].append(Posting(row: row, count: count))
            lengthsByRow[row] = words.count
        }
    }

    func postings(of term: SearchTerm) -> [Posting] { terms.firstIndex(of: term).map { found[$0] } ?? [] }

    func lengths(of rows: [RowKey]) -> [Int] { rows.map { lengthsByRow[$0] ?? 0 } }
}
