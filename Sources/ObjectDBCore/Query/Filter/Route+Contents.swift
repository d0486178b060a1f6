extension Route {
    /// Deeper than any constant can be. It keeps a long chain of embedded objects from overflowing the stack.
    private static let contentsDepthLimit: Int = 256

    /// A stored value with all that it owns: the members of an embedded object, or the elements of a nested collection.
    func contents(of value: Value, depth: Int = 0) -> NestedValue {
        guard meter.spend(on: value), depth < Self.contentsDepthLimit, let row = value.target,
            let table = catalog.table(row.table)
        else {
            return .value(value)
        }
        if table.isNestedCollection { return contents(of: table.columns[0], at: row.key, depth: depth) }
        guard table.isEmbedded else { return .value(value) }
        var members: [String: NestedValue] = [:]
        for column in table.columns { members[column.name] = contents(of: column, at: row.key, depth: depth) }
        return .object(className: table.schema.name, members: members)
    }

    private func contents(of column: Column, at row: RowKey, depth: Int) -> NestedValue {
        guard column.type.isCollection else { return contents(of: column.value(at: row), depth: depth + 1) }
        let stored = column.collection(at: row)
        guard meter.spend(stored.count) else { return .list([]) }
        if column.type.shape == .set { return .set(stored.elements) }
        let elements = stored.elements.map { contents(of: $0, depth: depth + 1) }
        guard column.type.shape == .map else { return .list(elements) }
        return .dictionary(Dictionary(zip(stored.keys, elements)) { first, _ in first })
    }
}
