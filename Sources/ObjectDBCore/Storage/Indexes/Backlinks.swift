/// The reverse index of a column that holds links: for each target, the rows that link to it.
package final class Backlinks {
    package typealias Source = (row: RowKey, count: Int)

    package let tree: IndexTree
    private var key: IndexKey = IndexKey()
    private let relinkedRows: RowRecorder

    init(column: SchemaID, store: Store) {
        tree = IndexTree(id: column, store: store)
        relinkedRows = RowRecorder(.relinked(column: column), store: store)
    }

    /// The rows that link to `target`, in creation order, each with how many times it does.
    package func sources(of target: RowID) -> [Source] {
        var sources: [Source] = []
        tree.visitRows(under: key(for: target)) { row, count in
            sources.append((row, count))
            return true
        }
        return sources
    }

    /// Records a link, if `value` is one.
    func add(_ value: Value, from row: RowKey) {
        if let target = value.target { change(target, from: row, by: 1) }
    }

    func remove(_ value: Value, from row: RowKey) {
        if let target = value.target { change(target, from: row, by: -1) }
    }

    private func change(_ target: RowID, from row: RowKey, by count: Int16) {
        tree.change(key(for: target), row: row, by: count)
        relinkedRows.record(target.key, of: target.table)
    }

    private func key(for target: RowID) -> Bytes {
        key.reset()
        key.append(.link(target))
        return key.bytes
    }
}
