import Foundation

/// How well each row's text answers a search, by BM25. A row that lacks one of the terms scores zero.
struct Scores {
    /// BM25's usual k1 and b.
    private static var saturation: Double { 1.2 }
    private static var lengthWeight: Double { 0.75 }

    private var rows: [RowKey] = []
    private var scores: [Double] = []
    /// Where the next row is, if rows are asked for in order.
    private var next: Int = 0

    init() {}

    /// - Parameter rowCount: The number of all rows, with or without a text.
    init(for terms: [SearchTerm], in texts: some Concordance, rowCount: Int) {
        let found = texts.rows(withAllOf: terms)
        guard !found.rows.isEmpty else { return }
        rows = found.rows
        scores = Array(repeating: 0, count: rows.count)
        let lengths = texts.lengths(of: rows)
        let meanLength = Double(max(1, texts.totalLength)) / Double(max(1, rowCount))
        for postings in found.postings {
            // As one expression, this takes seconds to type-check.
            let rowsWith = Double(postings.count)
            let rowsWithout = Double(max(0, rowCount - postings.count))
            let odds = (rowsWithout + 0.5) / (rowsWith + 0.5)
            let rarity = log(1 + odds)
            postings.forEachMatch(in: rows) { place, count in
                let length = 1 - Self.lengthWeight + Self.lengthWeight * Double(lengths[place]) / meanLength
                scores[place] +=
                    rarity * Double(count) * (Self.saturation + 1) / (Double(count) + Self.saturation * length)
            }
        }
    }

    /// - Complexity: O(1) for the scored rows in ascending order, and otherwise O(log n).
    mutating func score(of row: RowKey) -> Double {
        if next >= rows.count || rows[next] != row { next = rows.indices.partitionPoint { rows[$0] < row } }
        guard next < rows.count, rows[next] == row else { return 0 }
        next += 1
        return scores[next - 1]
    }
}

extension Scores {
    /// The score of each of some values that are in no table, and are all that there is to compare them with.
    static func of(_ values: [Value?], for search: String) -> [Double] {
        let terms = SearchQuery(search).terms
        let texts = ScannedTexts(lookingFor: terms)
        for (place, value) in values.enumerated() { value?.withText { texts.add($0, of: RowKey(place)) } }
        var scores = Scores(for: terms, in: texts, rowCount: values.count)
        return values.indices.map { scores.score(of: RowKey($0)) }
    }
}
