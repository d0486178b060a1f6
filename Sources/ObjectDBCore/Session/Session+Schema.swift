// Keeps a session's tables and columns in step with the schema of the version that it is on.

extension Session {
    /// A schema, and the commit that made it. A file has no stamp until it has a schema.
    typealias StampedSchema = (schema: StoredSchema, stamp: UInt64?)

    /// The tables of the program's classes, without the built-in ones.
    package var classes: [Table] { tables.filter { !$0.isNestedCollection } }

    /// Starts to use `model`'s names, and to refuse versions whose schema no longer fits it.
    package func use(_ model: Model?) {
        self.model = model
        adopt((schema, schemaStamp))
    }

    /// Stores a changed schema in the open write. The caller sees to the data of whatever was added or removed.
    func save(_ schema: StoredSchema) throws(DatabaseError) {
        store.flush()
        if let failure = store.failure { throw failure }
        guard let writer = store.writer else { trap("The schema was changed outside a write.") }
        try writer.put(record: schema, at: .schema)
        withUnsafeBytes(of: writer.version) { store.put($0, at: .schemaStamp, in: .meta) }
        let keepsTables = Set(schema.tables.map(\.id)).isSuperset(of: self.schema.tables.map(\.id))
        store.changes.noteSchemaChange(keepsData: keepsTables && schema.version == self.schema.version)
        adopt((schema, writer.version))
        didChange()
    }

    /// The schema of `snapshot`, if it is not the one in use.
    func storedSchema(at snapshot: Transaction) throws(DatabaseError) -> StampedSchema? {
        let stamp = try StorageKey.schemaStamp.withBytes { key throws(DatabaseError) in
            var reader = try snapshot.get(key, in: .meta).map(ByteReader.init)
            return try reader?.read(raw: UInt64.self)
        }
        guard stamp != schemaStamp else { return nil }
        return (try snapshot.record(StoredSchema.self, at: .schema) ?? StoredSchema(), stamp)
    }

    /// Undoes the schema changes of a write that did not happen.
    func restoreSchema() {
        let stored = trappingOnDamage { () throws(DatabaseError) in try storedSchema(at: store.snapshot)
        }
        if let stored { adopt(stored) }
    }

    /// Someone else may add classes and indexes under a running program. Anything more would make it misread.
    func checkThatModelFits(_ changed: StoredSchema) throws(DatabaseError) {
        guard let model else { return }
        let keepsTables = model.entities.allSatisfy { entity in
            schema[table: entity.name].map { $0.id == changed[table: entity.name]?.id } ?? true
        }
        let isMigrated = changed.version != model.version
        guard isMigrated || !keepsTables || !changed.differences(from: model).isEmpty else { return }
        let change =
            isMigrated ? "migrated to schema version \(changed.version ?? model.version)" : "reset for another model"
        throw DatabaseError(
            .schemaMismatch,
            "The file was \(change) while this program had it open at version \(model.version). "
                + "Close it, and open it with the new model.")
    }

    func adopt(_ stamped: StampedSchema) {
        (schema, schemaStamp) = stamped
        let before = tableParts
        for table in tables { table.unlink() }
        tables = ([.nestedList, .nestedDictionary] + schema.tables).map { tableSchema in
            let table = tablesByID[tableSchema.id] ?? Table(schema: tableSchema, session: self)
            table.update(tableSchema)
            return table
        }
        tablesByID = Dictionary(tables.map { ($0.id, $0) }) { first, _ in first }
        let kept = Set(tableParts.map(ObjectIdentifier.init))
        retired += before.filter { !kept.contains(ObjectIdentifier($0)) }
        for table in tables {
            connectLinks(of: table)
            nameMembers(of: table)
        }
    }

    private var tableParts: [AnyObject] { tables + tables.flatMap(\.columns) + tables.flatMap(\.indexes) }

    private func connectLinks(of table: Table) {
        for column in table.columns where column.type.canHoldLinks {
            column.target = column.type.target.flatMap(table(storedAs:))
            let targets = column.target.map { [$0] } ?? tables.filter { !$0.isEmbedded || $0.isNestedCollection }
            for target in targets { target.incomingColumns.append(column) }
        }
    }

    private func nameMembers(of table: Table) {
        let entity = table.isNestedCollection ? nil : model?[entity: table.schema.name]
        table.name = entity?.modelName ?? table.name
        for column in table.columns {
            column.name = entity?[property: column.schema.name]?.modelName ?? column.name
            table.members[column.name] = .column(column)
        }
        for backlinks in entity?.backlinks ?? [] {
            let origin = self.table(storedAs: backlinks.table)?.column(storedAs: backlinks.column)
            table.members[backlinks.name] = origin.map(Table.Member.backlinks)
        }
    }
}

extension Table {
    func unlink() {
        incomingColumns.removeAll()
        members.removeAll()
    }
}
