extension Table {
    /// The rows that have `value` in a column with a unique index of its own. Nil if there is no such index.
    ///
    /// Unlike a query it leaves a write's pending entries unmerged, which matters to a loop that inserts in between.
    package func rows(withUnique name: String, equalTo value: Value) -> [RowKey]? {
        let index = indexes.first { $0.schema.kind.isUnique && $0.columns.count == 1 && $0.columns[0].name == name }
        return value.type == index?.columns[0].valueType ? index?.rows(with: [value]) : nil
    }

    /// The row that a new one with `values` would collide with under a unique constraint. It throws if there are two.
    /// - Parameter values: One for each of `columns`.
    /// - Parameter leaving: Rows that the write is going to delete, and that therefore do not count.
    package func row(collidingWith values: [Value], ignoring leaving: RowSet) throws(DatabaseError) -> RowKey? {
        var found: (row: RowKey, index: Index)?
        for index in indexes where index.schema.kind == .unique {
            let key = index.columns.map { column in values[columns.firstIndex { $0 === column } ?? 0] }
            guard !key.contains(where: \.isNull) else { continue }
            for row in index.rows(with: key) where !leaving.contains(RowID(table: id, key: row)) {
                if let found, found.row != row {
                    let rules = [found.index, index].map { $0.columns.map(\.name).joined(separator: ", ") }
                    throw DatabaseError(
                        .uniqueConstraint,
                        "A new '\(name)' matches one object by its unique '\(rules[0])' and another by its unique "
                            + "'\(rules[1])' (\(key.map(\.description).joined(separator: ", "))), so it can update "
                            + "neither.")
                }
                found = (row, index)
            }
        }
        return found?.row
    }
}
