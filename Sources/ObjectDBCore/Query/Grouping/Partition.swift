/// Which group each element of an answer is in. It takes four bytes for each, and is good as long as the answer is.
final class Partition {
    /// In the ascending order of their keys.
    let groups: [Grouping.Group]
    private let answer: any Answer
    /// For each element, the number of its key.
    private let numbers: [Int32]
    /// For each group, the number of its key.
    private let order: [Int]

    init(_ answer: any Answer, by key: Route) {
        var numbering = KeyNumbering()
        if let rows = answer as? TableRows, let column = key.directColumn {
            for chunk in rows.allChunks { numbering.add(chunk, of: column) }
        } else {
            for element in IteratorSequence(answer.snapshot()) {
                numbering.add(key.value(in: Scope(element: element)) ?? .null)
            }
        }
        let keys = numbering.keys
        var counts = Array(repeating: 0, count: keys.count)
        for number in numbering.numbers { counts[Int(number)] &+= 1 }
        self.answer = answer
        numbers = numbering.numbers
        order = keys.indices.sorted { keys[$0].compare(keys[$1]) < 0 }
        groups = order.map { Grouping.Group(key: keys[$0], count: counts[$0]) }
    }

    /// The aggregates of what a path leads to, for each group.
    func summaries(of route: Route) -> [Summary] {
        if let rows = answer as? TableRows, let column = route.directColumn, column.type.value.isStoredAsWord {
            let totals = totals(of: column, in: rows.allChunks)
            return order.map { Summary(totals[$0], of: column) }
        }
        var summaries = Array(repeating: Summary(of: route.type.value), count: groups.count)
        for (element, number) in zip(IteratorSequence(answer.snapshot()), numbers) {
            for value in route.values(in: Scope(element: element)) { summaries[Int(number)].add(value) }
        }
        return order.map { summaries[$0] }
    }

    private func totals(of column: Column, in chunks: [ChunkSlots]) -> [Summary.WordTotals] {
        var totals = Array(repeating: Summary.WordTotals(), count: groups.count)
        let (type, domain, numbers) = (column.type.value, WordScale(column).domain, numbers)
        var next = 0
        for rows in chunks {
            let chunk = column.cells.chunk(rows.number)
            rows.slots.forEachSlot { slot in
                if let word = chunk.word(at: slot), domain.contains(word) {
                    totals[Int(numbers[next])].add(word, of: type)
                }
                next &+= 1
            }
        }
        return totals
    }
}
