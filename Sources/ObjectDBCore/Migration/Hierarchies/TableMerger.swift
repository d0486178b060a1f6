/// Makes a class that has a table of its own a subclass in its root's table, with every object and every link.
///
/// It changes no property, so the migrator that runs next sees a file that has always had the hierarchy.
final class TableMerger {
    /// Starts the names of the table and the columns that are being replaced. No model can have such a name.
    private static let hiddenPrefix: String = "\0merged "

    private let session: Session
    private let meter: ProgressMeter
    private let source: Table
    private let className: String
    private let rootName: String
    /// The columns that take over from the source's, and from other tables' links to it, by the ids of those.
    private var successors: [SchemaID: SchemaID] = [:]
    /// The row that each of the source's has become.
    private var moved: [RowKey: RowID] = [:]
    /// The root's columns that neither the source nor a default has filled.
    private var blankColumns: Set<SchemaID> = []

    private init(merging source: Table, into rootName: String, in session: Session, meter: ProgressMeter) {
        self.session = session
        self.meter = meter
        self.source = source
        self.rootName = rootName
        className = source.schema.name
    }

    /// Merges every table that `model` has as a subclass. The session must be using that model.
    /// - Returns: For each class that has moved, the columns of its root in which its objects have only zeros.
    static func mergeTables(for model: Model, in session: Session, meter: ProgressMeter) throws(DatabaseError)
        -> [SchemaID: Set<SchemaID>]
    {
        var blanks: [SchemaID: Set<SchemaID>] = [:]
        for entity in model.entities {
            for subclass in entity.subclasses {
                guard let source = session.table(storedAs: subclass.name),
                    !session.schema.tables.contains(where: { $0.hasSubclass(entity.name) })
                else { continue }
                let merger = TableMerger(merging: source, into: entity.name, in: session, meter: meter)
                try merger.run()
                for member in session.catalog.storedClass(storedAs: subclass.name)?.family ?? [] {
                    blanks[member.id] = merger.blankColumns
                }
            }
        }
        return blanks
    }

    private func run() throws(DatabaseError) {
        let incoming = source.incomingColumns.filter { $0.table !== source }
        let widened = widenedSchema(redirecting: incoming.filter { $0.type.value == .link })
        try session.catalog.changeSchema { $0 = widened }
        guard let subclass = session.catalog.storedClass(storedAs: className) else { return }
        try copyRows(to: subclass)
        for column in source.columns where !column.type.isPlain { try copy(column, to: subclass.table) }
        for column in incoming {
            if column.type.value == .any { try redirect(column) } else { try copy(column, to: column.table) }
        }
        let narrowed = narrowedSchema()
        try session.catalog.changeSchema { $0 = narrowed }
    }

    // MARK: Schemas

    /// The schema with the subclass and its columns, beside the source under a hidden name.
    @_optimize(none)
    private func widenedSchema(redirecting links: [Column]) -> StoredSchema {
        var schema = session.schema
        let own = source.schema
        // Out of the way go all the source's names, and with them the targets of the links to it.
        for name in own.classNames { schema.renameClass(name, to: Self.hiddenPrefix + name) }
        if schema[table: rootName] == nil {
            let root = TableSchema(id: schema.makeID(), name: rootName, isEmbedded: false)
            schema.tables.append(root)
        }
        guard let root = schema.tables.firstIndex(where: { $0.name == rootName }) else { return schema }
        schema.tables[root].isEmbedded = false
        schema.addSubclass(className, of: rootName, toTableAt: root)
        schema.tables[root].subclasses? += own.subclasses ?? []
        for link in links {
            guard let table = schema.tables.firstIndex(where: { $0.id == link.table.id }),
                let place = schema.tables[table].columns.firstIndex(where: { $0.id == link.id })
            else { continue }
            schema.tables[table].columns[place].name = Self.hiddenPrefix + link.schema.name
            addSuccessor(of: link.schema, owner: link.schema.owner, toTableAt: table, in: &schema)
        }
        for column in own.columns where column.name != ColumnSchema.classColumnName {
            // What the root has too is inherited.
            if column.owner == nil, let shared = schema.tables[root][column: column.name], shared.type == column.type {
                successors[column.id] = shared.id
            } else {
                addSuccessor(of: column, owner: column.owner ?? className, toTableAt: root, in: &schema)
            }
        }
        return schema
    }

    @_optimize(none)
    private func addSuccessor(
        of column: ColumnSchema, owner: String?, toTableAt position: Int, in schema: inout StoredSchema
    ) {
        let successor = ColumnSchema(
            id: schema.makeID(), name: column.name.unqualified(by: column.owner).qualified(by: owner),
            type: column.type,
            onDelete: column.onDelete, inverse: column.inverse, history: column.history, owner: owner)
        schema.tables[position].columns.append(successor)
        successors[column.id] = successor.id
    }

    /// The schema without what has been replaced. Other programs' indexes of it go on to its successors.
    @_optimize(none)
    private func narrowedSchema() -> StoredSchema {
        var schema = session.schema
        schema.tables.removeAll { $0.id == source.id }
        for position in schema.tables.indices {
            var table = schema.tables[position]
            let arriving =
                table.name == rootName ? source.indexes.filter { $0.columns.contains { $0.schema.owner != nil } } : []
            table.columns.removeAll { successors[$0.id] != nil }
            table.indexes = (table.indexes + arriving.map(\.schema)).map { index in
                let columns = index.columns.map { successors[$0] ?? $0 }
                return columns == index.columns
                    ? index : IndexSchema(id: schema.makeID(), columns: columns, kind: index.kind)
            }
            schema.tables[position] = table
        }
        return schema
    }

    // MARK: Rows

    /// Adds the rows in their order, with their plain values.
    private func copyRows(to subclass: StoredClass) throws(DatabaseError) {
        let table = subclass.table
        let origins = table.columns.map { column in source.columns.first { successors[$0.id] == column.id } }
        let gained = subclass.columns.filter { !successors.values.contains($0.id) }
        let defaulted = gained.filter { table.entity?[property: $0.schema.name]?.type == $0.type }
        blankColumns = Set(gained.map(\.id)).subtracting(defaulted.map(\.id))
        let blankRow = subclass.blankRow
        try meter.visitRows(of: source) { row throws(DatabaseError) in
            let new = try table.insert(plainValues(at: row, from: origins, over: blankRow, in: table))
            moved[row] = RowID(table: table.id, key: new)
            for column in defaulted { try column.storeDefault(at: new) }
        }
    }

    private func plainValues(at row: RowKey, from origins: [Column?], over blankRow: [Value], in table: Table)
        -> [Value]
    {
        var values = blankRow
        for case (let position, let origin?) in origins.enumerated() where origin.type.isPlain {
            values[position] = origin.anyValue(at: row)
        }
        // The source's own subclasses keep their ids.
        let own = source.storedClass(at: row)
        if !own.isRoot, let position = table.hierarchy?.position { values[position] = own.mark }
        return values
    }

    private func translated(_ value: Value) -> Value {
        guard let link = value.target, link.table == source.id else { return value }
        return moved[link.key].map(Value.link) ?? value
    }

    /// Gives a column's links or collections to its successor in `table`. What they own changes hands.
    private func copy(_ column: Column, to table: Table) throws(DatabaseError) {
        guard let successor = table.columns.first(where: { $0.id == successors[column.id] }) else { return }
        try meter.visitRows(of: column.table) { row throws(DatabaseError) in
            guard column.cells.isPresent(row) || column.isCollection, column.applies(to: row) else { return }
            let new = column.table === source ? moved[row]?.key ?? row : row
            let values = column.values(at: row).map(translated)
            guard column.isCollection else { return try successor.set(values[0], at: new) }
            guard !values.isEmpty else { return }
            try successor.replaceElements(at: new, with: values, keys: column.collection(at: row).keys)
        }
    }

    /// Makes the links among values of type `any` lead to the new rows.
    private func redirect(_ column: Column) throws(DatabaseError) {
        let holders = moved.keys.flatMap { column.backlinks?.sources(of: RowID(table: source.id, key: $0)) ?? [] }
        for row in Set(holders.map(\.row)).sorted() {
            let values = column.values(at: row)
            switch column.type.shape {
            case .single: column.replace(values[0], with: translated(values[0]), at: row)
            case .set: try column.replaceElements(at: row, with: values.map(translated), keys: [])
            case .list, .map:
                for (position, value) in values.enumerated() where value.target?.table == source.id {
                    _ = column.collection(at: row).exchange(at: position, for: translated(value))
                }
                column.didChange(row)
            }
        }
    }
}
