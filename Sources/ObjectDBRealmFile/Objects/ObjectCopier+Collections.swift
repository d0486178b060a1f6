import ObjectDBCore

extension ObjectCopier {
    /// How deeply Realm lets collections nest in a mixed value.
    private static let nestingLimit: Int = 100
    /// The first format in which a dictionary is two lists, and not a tree of clusters.
    private static let formatWithListedDictionaries: UInt8 = 23

    /// - Parameter column: The one that the collection is in, perhaps inside others.
    func fill(_ collection: StoredCollection, from reference: Int64, of column: RealmColumn, depth: Int = 0)
        throws(DatabaseError)
    {
        let shape = collection.column.type.shape
        guard shape != .map else {
            return try forEachEntry(at: reference, isNested: depth > 0) { key, cell throws(DatabaseError) in
                try collection.setValue(value(of: cell, in: column, depth: depth), forKey: key)
            }
        }
        let (type, isNullable) = depth > 0 ? (.mixed, true) : (column.type, column.isNullable)
        try forEachCell(at: reference, of: type, isNullable: isNullable) { cell throws(DatabaseError) in
            let value = try value(of: cell, in: column, depth: depth)
            // A list of objects leaves out those that sync has yet to receive.
            guard type != .link || !value.isNull else { return }
            try shape == .set ? collection.insert(member: value) : collection.append(value)
        }
    }

    /// Makes a collection inside a mixed value.
    func nest(_ kind: TableSchema, at reference: Int64, in column: RealmColumn, depth: Int) throws(DatabaseError)
        -> Value
    {
        guard depth < Self.nestingLimit, column.type == .mixed, let table = session.table(kind.id) else {
            throw reader.file.damage("'\(column.name)' has collections nested too deeply")
        }
        let row = try table.insert([.null])
        if reference != 0 {
            try fill(table.columns[0].collection(at: row), from: reference, of: column, depth: depth + 1)
        }
        return .link(RowID(table: table.id, key: row))
    }

    private func forEachCell(
        at reference: Int64, of type: RealmType, isNullable: Bool, _ visit: (Cell) throws(DatabaseError) -> Void
    ) throws(DatabaseError) {
        try reader.forEachLeaf(at: reference) { node throws(DatabaseError) in
            try reader.leaf(node, of: type, isNullable: isNullable)
        } _: { leaf throws(DatabaseError) in
            for index in 0..<leaf.count { try visit(leaf.cell(index)) }
        }
    }

    /// A dictionary's values are mixed ones, whatever its column says.
    private func forEachEntry(
        at reference: Int64, isNested: Bool, _ visit: (String, Cell) throws(DatabaseError) -> Void
    )
        throws(DatabaseError)
    {
        var keys: ArraySlice<Cell> = []
        func pair(_ cell: Cell) throws(DatabaseError) {
            guard case .value(.string(let key))? = keys.popFirst() else {
                throw reader.file.damage("a dictionary lacks a key")
            }
            try visit(key, cell)
        }
        if isNested || format >= Self.formatWithListedDictionaries {
            let lists = try reader.references(at: reference)
            try forEachCell(at: lists[0], of: .string, isNullable: false) { keys.append($0) }
            try forEachCell(at: lists[1], of: .mixed, isNullable: true, pair)
        } else {
            try reader.forEachCluster(at: reference) { cluster throws(DatabaseError) in
                keys += try reader.leaf(reader.node(at: cluster.leaf(ofSlot: 0)), of: .string, isNullable: false).cells
                for cell in try reader.mixedValues(reader.node(at: cluster.leaf(ofSlot: 1))).cells { try pair(cell) }
            }
        }
        try reader.require(keys.isEmpty, "a dictionary lacks a value")
    }
}
