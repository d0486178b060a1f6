extension Concordance {
    /// The rows that have every term, in ascending order, and unless there are none the postings of each term.
    func rows(withAllOf terms: [SearchTerm]) -> (rows: [RowKey], postings: [[Posting]]) {
        var rows: [RowKey] = []
        var lists: [[Posting]] = []
        for term in terms where lists.isEmpty || !rows.isEmpty {
            let list = postings(of: term)
            rows = lists.isEmpty ? list.map(\.row) : list.filtering(rows, keepingMatches: true)
            lists.append(list)
        }
        return (rows, lists)
    }
}

extension [Posting] {
    /// Passes `body` the place among `rows`, which ascend, of each that has a posting, and the posting's count.
    @inline(__always)
    func forEachMatch(in rows: [RowKey], _ body: (_ place: Int, _ count: Int) -> Void) {
        var next = 0
        for place in rows.indices {
            while next < count, self[next].row < rows[place] { next += 1 }
            if next < count, self[next].row == rows[place] { body(place, self[next].count) }
        }
    }

    /// Those of `rows`, which ascend, that have a posting, or else those that have none.
    func filtering(_ rows: [RowKey], keepingMatches: Bool) -> [RowKey] {
        var isMatch = [Bool](repeating: false, count: rows.count)
        forEachMatch(in: rows) { place, _ in isMatch[place] = true }
        return rows.indices.compactMap { isMatch[$0] == keepingMatches ? rows[$0] : nil }
    }
}
