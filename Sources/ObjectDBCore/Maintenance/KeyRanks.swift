/// The place of each of a foreign table's objects among the others, which is the row that it gets.
///
/// Keys mostly follow each other, so only the first of each run is kept.
package struct KeyRanks {
    private var runs: [(key: UInt64, row: RowKey)] = []
    package private(set) var count: RowKey = 0
    private var last: UInt64?

    package init() {}

    /// - Returns: False if the key does not come after all the others, or is one that no object can have.
    package mutating func append(_ key: UInt64) -> Bool {
        guard key <= Int64.max, last.map({ $0 < key }) != false else { return false }
        if last.map({ $0 + 1 }) != key { runs.append((key, count)) }
        (last, count) = (key, count + 1)
        return true
    }

    package func row(of key: UInt64) -> RowKey? {
        let next = runs.indices.partitionPoint { runs[$0].key <= key }
        guard next > 0 else { return nil }
        let (run, end) = (runs[next - 1], next < runs.count ? runs[next].row : count)
        return key - run.key < end - run.row ? run.row + (key - run.key) : nil
    }
}
