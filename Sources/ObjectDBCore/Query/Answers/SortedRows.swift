/// A table's matching rows in order.
///
/// While only an end is read, it gathers only the rows that belong there, ties included, from an index or in one
/// pass over the leading column. The same sorter orders them either way, so an index cannot change the order.
final class SortedRows: Answer {
    private typealias End = LazySorter.End

    private static let smallestEnd: Int = 256
    /// Gathering an end is no longer worth it when it would be more than this part of the table.
    private static let endShare: Int = 32

    private let rows: TableRows
    private let ordering: Ordering
    private let rankers: [Ranker]
    /// The first rows, or all of them once `isComplete`.
    private(set) var front: LazySorter
    /// The last rows.
    private(set) var back: LazySorter
    private var isComplete: Bool = false

    init(_ rows: TableRows, by ordering: Ordering) {
        self.rows = rows
        self.ordering = ordering
        rankers = ordering.keys.map(Ranker.init)
        front = LazySorter([], isRanked: true, rankers: rankers, element: rows.link(to:))
        back = front
    }

    var count: Int { rows.count }

    /// The index that the ends are read from, unless another one leaves so few rows that sorting them is quicker.
    var orderedLookup: IndexLookup? {
        guard let column = rankers[0].scannedColumn, ordering.keys[0].collation == .bytes,
            let lookup = rows.planner.lookup(orderedBy: column)
        else { return nil }
        guard let plan = rows.plan, plan.onlyLookup?.tree !== lookup.tree else { return lookup }
        return plan.count > 4 * Self.smallestEnd ? lookup : nil
    }

    func element(at index: Int) -> Value? {
        if index >= front.items.count, !isComplete {
            // Whoever asks for the last element has counted first.
            if let count = rows.knownCount, index >= Self.smallestEnd, (count / 2..<count).contains(index),
                let row = row(fromBack: count - 1 - index)
            {
                return rows.link(to: row)
            }
            gatherFront(through: index)
        }
        return index < front.items.count ? rows.link(to: front.item(at: index).id) : nil
    }

    func snapshot() -> Matches.Iterator {
        if !isComplete { gatherFront(through: .max) }
        front.settle(from: .front, through: .max)
        return Matches.Iterator(rows: front.items, table: rows.table.id)
    }

    /// Nil if it is so far from the back that all the rows may as well be gathered.
    private func row(fromBack distance: Int) -> RowKey? {
        if distance >= back.items.count, let longer = gather(.back, through: distance) { back = longer.sorter }
        return distance < back.items.count ? back.item(at: back.items.count - 1 - distance).id : nil
    }

    private func gatherFront(through index: Int) {
        (front, isComplete) =
            gather(.front, through: index) ?? (sorter(of: allItems(), isRanked: rankers[0].scannedColumn != nil), true)
    }

    /// The rows at one end, at least as far as `distance` from it. Nil if that is no quicker than gathering them all.
    private func gather(_ end: End, through distance: Int) -> (sorter: LazySorter, isComplete: Bool)? {
        let limit = max(Self.smallestEnd, rows.table.count / Self.endShare)
        // A reader that has come this far will probably go on, so each part is much longer than the last.
        let wanted = distance < Self.smallestEnd ? Self.smallestEnd : 16 * min(distance, limit)
        guard let column = rankers[0].scannedColumn, wanted <= limit else { return nil }
        let indexed = items(wanted, at: end, fromIndexOn: column, visiting: 4 * limit)
        let items = indexed ?? items(wanted, at: end, byScanning: column)
        return (sorter(of: items, isRanked: indexed == nil), items.count < wanted)
    }

    private func sorter(of items: consuming [SortItem], isRanked: Bool) -> LazySorter {
        LazySorter(items, isRanked: isRanked, rankers: rankers, element: rows.link(to:))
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

    /// Every row whose first rank is among the `wanted` that are nearest to an end.
    private func items(_ wanted: Int, at end: End, byScanning column: Column) -> [SortItem] {
        let ranker = rankers[0]
        var items: [SortItem] = []
        // The highest ranks are the lowest once they are inverted.
        let inversion: UInt64 = end == .front ? 0 : .max
        var threshold: UInt64 = .max
        var capacity = 2 * wanted
        for chunk in rows.allChunks {
            ranker.forEachRank(of: chunk.slots, inChunk: chunk.number, of: column) { [threshold] item in
                if item.rank ^ inversion <= threshold { items.append(item) }
            }
            guard items.count >= capacity else { continue }
            threshold = Self.rank(at: end == .front ? wanted - 1 : items.count - wanted, among: items) ^ inversion
            items.removeAll { $0.rank ^ inversion > threshold }
            capacity = 2 * items.count
        }
        return items
    }

    private static func rank(at position: Int, among items: [SortItem]) -> UInt64 {
        var sorter = LazySorter(items, isRanked: true, rankers: []) { _ in .null }
        return sorter.item(at: position).rank
    }

    /// The `wanted` matches at an end of the index and all that might tie with them, unranked.
    /// Nil if no index serves, or if it would take more than `budget` entries.
    private func items(_ wanted: Int, at end: End, fromIndexOn column: Column, visiting budget: Int) -> [SortItem]? {
        guard let lookup = orderedLookup else { return nil }
        var found: [RowKey] = []
        var visited = 0
        var previous: (key: [UInt8], value: Value)?
        lookup.ranges.first?.scan(lookup.tree, reversed: ordering.keys[0].isAscending == (end == .back)) { entry in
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
