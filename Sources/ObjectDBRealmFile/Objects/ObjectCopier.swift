import ObjectDBCore

/// Writes the objects of a Realm file into a session, a cluster at a time and in their order.
final class ObjectCopier {
    private struct Destination {
        let table: Table
        var ranks: KeyRanks = KeyRanks()
    }

    let reader: NodeReader
    let session: Session
    let format: UInt8
    private let tables: [RealmTable]
    /// By the keys of the file's tables.
    private var destinations: [UInt32: Destination] = [:]

    init(of file: RealmFile, into session: Session) throws(DatabaseError) {
        (reader, self.session, format, tables) = (NodeReader(file.file), session, file.format, file.tables)
        // A link may lead to a later object, so every object's row is worked out first.
        let scout = NodeReader(file.file)
        for (source, entity) in zip(tables, file.model?.entities ?? []) {
            guard let table = session.table(storedAs: entity.name) else {
                throw file.file.damage("a class has no name")
            }
            var destination = Destination(table: table)
            if source.kind != .asymmetric {
                try scout.forEachCluster(at: source.root) { cluster throws(DatabaseError) in
                    let areOrdered = cluster.keys.allSatisfy { destination.ranks.append($0) }
                    try scout.require(areOrdered, "the objects of '\(entity.name)' are out of order")
                }
            }
            destinations[source.key] = destination
        }
    }

    func run(progress: ProgressHandler?) throws(DatabaseError) {
        var counter = ProgressCounter(
            total: destinations.values.reduce(0) { $0 + Int($1.ranks.count) }, report: progress)
        for source in tables where source.kind != .asymmetric {
            guard let table = destinations[source.key]?.table else { continue }
            let choices = try source.columns.map { column throws(DatabaseError) in
                column.choices == 0
                    ? nil
                    : try reader.leaf(reader.node(at: column.choices), of: .string, isNullable: column.isNullable).cells
            }
            try reader.forEachCluster(at: source.root) { cluster throws(DatabaseError) in
                try copy(cluster, of: source, choices: choices, to: table)
                // A full disk shows here, and need not wait for the rest of the file.
                if let error = session.writeError { throw error }
                counter.advance(by: cluster.keys.count)
            }
        }
        deleteUnownedObjects()
    }

    /// What a cell is in the session, where its collections are rows of their own.
    /// - Parameter column: Whose links lead to its target, unless they say otherwise.
    /// - Parameter depth: How many collections are around it.
    func value(of cell: Cell, in column: RealmColumn, depth: Int = 0) throws(DatabaseError) -> Value {
        switch cell {
        case .value(let value): return value
        case .link(let table, let key):
            // Sync keeps negative keys for objects that it has yet to receive, and programs see nil.
            guard key >= 0 else { return .null }
            guard let target = destinations[table ?? column.target], let row = target.ranks.row(of: UInt64(key)),
                column.type == .mixed ? !target.table.isEmbedded : table ?? column.target == column.target
            else { throw reader.file.damage("'\(column.name)' links to an object that is not there") }
            return .link(RowID(table: target.table.id, key: row))
        case .list(let reference): return try nest(.nestedList, at: reference, in: column, depth: depth)
        case .dictionary(let reference): return try nest(.nestedDictionary, at: reference, in: column, depth: depth)
        }
    }

    private func copy(_ cluster: Cluster, of source: RealmTable, choices: [[Cell]?], to table: Table)
        throws(DatabaseError)
    {
        guard !cluster.keys.isEmpty else { return }
        let leaves = try zip(source.columns, choices).map { column, choices throws(DatabaseError) in
            let leaf = try leaf(of: column, at: cluster.leaf(ofSlot: column.slot), choices: choices)
            try reader.require(
                leaf.count == cluster.keys.count, "'\(column.name)' has not as many values as there are objects")
            return leaf
        }
        for index in cluster.keys.indices {
            let values = try zip(source.columns, leaves).map { column, leaf throws(DatabaseError) in
                column.shape == .single ? try value(of: leaf.cell(index), in: column) : .null
            }
            let row = try table.insert(values)
            for (position, column) in source.columns.enumerated() where column.shape != .single {
                guard case .list(let reference) = try leaves[position].cell(index), reference != 0 else { continue }
                try fill(table.columns[position].collection(at: row), from: reference, of: column)
            }
            try session.commitPartOfDraft()
        }
    }

    /// A column's leaf in a cluster. That of a collection has the reference to each object's as a `list`.
    private func leaf(of column: RealmColumn, at reference: Int64, choices: [Cell]?) throws(DatabaseError) -> Leaf {
        guard column.shape == .single else {
            let node = try reader.references(at: reference)
            return Leaf(count: node.count) { .list(node[$0]) }
        }
        let node = try reader.node(at: reference)
        if column.type == .link, node.unit == .bits {
            // Here keys are one higher, so that zero is nil.
            return Leaf(count: node.count) { .link(table: nil, key: node[$0] &- 1) }
        }
        guard column.type == .string, node.unit == .bits, !node.hasReferences else {
            return try reader.leaf(node, of: column.type, isNullable: column.isNullable)
        }
        return Leaf(count: node.count) { [reader] index throws(DatabaseError) in
            guard let choices, choices.indices.contains(Int(node[index])) else {
                throw reader.file.damage("a string of '\(column.name)' is missing")
            }
            return choices[Int(node[index])]
        }
    }

    /// No program can reach an embedded object that nothing links to.
    private func deleteUnownedObjects() {
        for table in session.classes where table.isEmbedded {
            let columns = table.incomingColumns.filter { $0.target === table }
            let unowned = table.rows.filter { row in columns.allSatisfy { $0.rows(linkingTo: row).isEmpty } }
            session.catalog.delete(unowned.map { RowID(table: table.id, key: $0) })
        }
    }
}
