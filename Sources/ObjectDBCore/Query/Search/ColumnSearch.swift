/// A search of one column. It keeps what it has found until the column or its table changes.
final class ColumnSearch {
    let column: Column
    let query: SearchQuery
    /// Whether each of the candidates is a match.
    let isExact: Bool
    private let store: Store
    private var knownCandidates: [RowKey]?
    private var scores: Scores = Scores()
    /// The store's `changeStamp` when each was last known to be right.
    private var stamps: (candidates: UInt64?, scores: UInt64?)

    init(_ column: Column, for query: SearchQuery) {
        self.column = column
        self.query = query
        isExact = !query.hasPhrases
        store = column.table.catalog.store
    }

    /// The column's index of words, whether or not it can be trusted.
    var index: Index? { column.table.indexes.first { $0.text != nil && $0.columns[0] === column } }

    /// Rows among which are all the matches, in ascending order. Nil if no index can tell.
    var candidates: [RowKey]? {
        if !isCurrent(stamps.candidates) { knownCandidates = findCandidates() }
        stamps.candidates = store.changeStamp
        return knownCandidates
    }

    /// Those of the candidates that are in a chunk.
    func candidates(inChunk number: Chunk.Number) -> SlotMask? {
        guard let rows = candidates else { return nil }
        var slots = SlotMask()
        var next = rows.indices.partitionPoint { Chunk.number(of: rows[$0]) < number }
        while next < rows.count, Chunk.number(of: rows[next]) == number {
            slots[Chunk.slot(of: rows[next])] = true
            next += 1
        }
        return slots
    }

    /// How well a row's text answers the search, by the standard of all the rows of its table.
    /// - Complexity: The first call reads the postings of the terms, or without an index every text.
    func score(of row: RowKey) -> Double {
        if !isCurrent(stamps.scores) { scores = makeScores() }
        stamps.scores = store.changeStamp
        return scores.score(of: row)
    }

    @inline(__always)
    private func isCurrent(_ stamp: UInt64?) -> Bool {
        guard let stamp else { return false }
        return stamp == store.changeStamp
            || max(store.resetStamp, column.changeStamp, column.table.changeStamp) <= stamp
    }

    private var trustedIndex: TextIndex? { index?.text.flatMap { $0.isOutdated ? nil : $0 } }

    private func findCandidates() -> [RowKey]? {
        guard !query.required.isEmpty, let index = trustedIndex else { return nil }
        var rows = index.rows(withAllOf: query.terms).rows
        for phrase in query.excluded where phrase.count == 1 && !rows.isEmpty {
            rows = index.postings(of: phrase[0]).filtering(rows, keepingMatches: false)
        }
        return rows
    }

    private func makeScores() -> Scores {
        let terms = query.terms
        guard !terms.isEmpty else { return Scores() }
        if let index = trustedIndex { return Scores(for: terms, in: index, rowCount: column.table.count) }
        let texts = ScannedTexts(lookingFor: terms)
        for row in column.table.rows {
            if let text = column.cells.bytes(at: row) { texts.add(text, of: row) }
        }
        return Scores(for: terms, in: texts, rowCount: column.table.count)
    }
}
