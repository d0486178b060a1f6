/// A table's matching rows in order.
///
/// While only the front is read, it gathers only the rows that belong there, ties included, from an index or in one
/// pass over the leading column. The same sorter orders them either way, so an index cannot change the order.
final class SortedRows: Answer {
    private static let smallestFront: Int = 256
    /// A front is no longer worth it when it would be more than this part of the table.
    private static let frontShare: Int = 32

    private let rows: TableRows
    private let ordering: Ordering
    private let rankers: [Ranker]
    private var sorter: LazySorter
    private var isComplete: Bool = false

    init(_ rows: TableRows, by ordering: Ordering) {
        self.rows = rows
        self.ordering = ordering
        rankers = ordering.keys.map(Ranker.init)
        sorter = LazySorter([], isRanked: true, rankers: rankers, element: rows.link(to:))
    }

    var count: Int { rows.count }

    /// The index that the front is read from, unless another one leaves so few rows that sorting them is quicker.
    var orderedLookup: IndexLookup? {
        guard let column = rankers[0].scannedColumn,
            let lookup = rows.planner.lookup(orderedBy: column)
        else { return nil }
        guard let (other, count) = rows.plan, other.tree !== lookup.tree else { return lookup }
        return count > 4 * Self.smallestFront ? lookup : nil
    }

    func element(at index: Int) -> Value? {
        if index >= sorter.items.count, !isComplete { gather(through: index) }
        guard index < sorter.items.count else { return nil }
        sorter.settle(through: index)
        return rows.link(to: sorter.items[index].id)
    }

    func snapshot() -> Matches.Iterator {
        if !isComplete { gather(through: .max) }
        sorter.settle(through: .max)
        return Matches.Iterator(rows: sorter.items, table: rows.table.id)
    }

    private func gather(through index: Int) {
        let limit = max(Self.smallestFront, rows.table.count / Self.frontShare)
        // A reader that has come this far will probably go on, so each front is much longer than the last.
        let wanted = index < Self.smallestFront ? Self.smallestFront : 16 * min(index, limit)
        var items: [SortItem] = []
        var isRanked = true
        if let column = rankers[0].scannedColumn, wanted <= limit {
            let indexed = front(wanted, fromIndexOn: column, visiting: 4 * limit)
            isRanked = indexed == nil
            items = indexed ?? front(wanted, byScanning: column)
            isComplete = items.count < wanted
        } else {
            isRanked = rankers[0].scannedColumn != nil
            items = allItems()
            isComplete = true
        }
        sorter = LazySorter(items, isRanked: isRanked, rankers: rankers, element: rows.link(to:))
    }

    private func allItems() -> [SortItem] {
        let chunks = rows.allChunks
        let ranker = rankers[0]
        var items: [SortItem] = []
        items.reserveCapacity(rows.count)
        for chunk in chunks {
            if let column = ranker.scannedColumn {
                ranker.forEachRank(of: chunk.slots, inChunk: chunk.number, of: column) { items.append($0) }
            } else {
                chunk.slots.forEachSlot { items.append(SortItem(rank: 0, id: Chunk.row(chunk.number, slot: $0))) }
            }
        }
        return items
    }

    /// Every row whose first rank is among the `wanted` lowest.
    private func front(_ wanted: Int, byScanning column: Column) -> [SortItem] {
        let ranker = rankers[0]
        var items: [SortItem] = []
        var threshold: UInt64 = .max
        var capacity = 2 * wanted
        for chunk in rows.allChunks {
            ranker.forEachRank(of: chunk.slots, inChunk: chunk.number, of: column) { [threshold] item in
                if item.rank <= threshold { items.append(item) }
            }
            guard items.count >= capacity else { continue }
            threshold = Self.rank(at: wanted - 1, among: items)
            items.removeAll { $0.rank > threshold }
            capacity = 2 * items.count
        }
        return items
    }

    private static func rank(at position: Int, among items: [SortItem]) -> UInt64 {
        var sorter = LazySorter(items, isRanked: true, rankers: []) { _ in .null }
        sorter.settle(through: position)
        return sorter.items[position].rank
    }

    /// The first `wanted` matches in the index and all that might tie with them, unranked.
    /// Nil if no index serves, or if it would take more than `budget` entries.
    private func front(_ wanted: Int, fromIndexOn column: Column, visiting budget: Int) -> [SortItem]? {
        guard let lookup = orderedLookup else { return nil }
        var found: [RowKey] = []
        var visited = 0
        var previous: (key: [UInt8], value: Value)?
        lookup.ranges.first?.scan(lookup.tree, reversed: !ordering.keys[0].isAscending) { entry in
            // Rows under one cut key are in no order, and one value of a compound index has many keys.
            if let (key, value) = previous, !key.elementsEqual(entry.key), column.value(at: entry.row) != value {
                return false
            }
            if rows.passes(entry.row) { found.append(entry.row) }
            if found.count >= wanted { previous = (Array(entry.key), column.value(at: entry.row)) }
            visited += 1
            return visited <= budget
        }
        return visited <= budget ? found.sorted().map { SortItem(rank: 0, id: $0) } : nil
    }
}
