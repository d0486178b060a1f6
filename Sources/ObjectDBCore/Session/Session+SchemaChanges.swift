// The steps from which every change of schema is made. Each needs an open write, and keeps the data in step.

extension Session {
    /// Adds the classes that the file lacks, and makes the indexes and delete rules of all classes those of `model`.
    ///
    /// The classes that the file has must have the model's properties already.
    package func conform(to model: Model) throws(DatabaseError) {
        let conformed = schema.conformed(to: model)
        guard conformed != schema else { return }
        try changeSchema { $0 = conformed }
    }

    /// Removes every class. Ids are not used again, so whoever still has the file open can tell.
    func eraseEverything() throws(DatabaseError) {
        try changeSchema { $0.tables = [] }
        deleteAllRows(of: tables)
    }

    /// Edits the schema, deletes the data of what the edit removed, and builds the indexes that it added.
    ///
    /// An edit may add, remove and rename. It must not change the value type, shape or fill of a column, nor the
    /// columns or kind of an index: those take a new id. A table may be removed only once no link leads into it.
    package func changeSchema(_ edit: (inout StoredSchema) throws(DatabaseError) -> Void) throws(DatabaseError) {
        let old = schema.ids
        var edited = schema
        try edit(&edited)
        let removed = old.subtracting(edited.ids)
        store.flush()
        // A patch would keep the cells of a removed column.
        for table in tables where !removed.isDisjoint(with: table.columns.map(\.id)) { table.chunks.foldPatch() }
        try save(edited)
        for id in removed {
            for keyspace in Keyspace.allCases { store.deleteAll(under: StorageKey(id), in: keyspace) }
        }
        for table in tables {
            for index in table.indexes where !old.contains(index.schema.id) {
                for row in table.rows {
                    index.add(row)
                    didChange()
                }
            }
        }
    }
}

extension StoredSchema {
    fileprivate var ids: Set<SchemaID> {
        Set(tables.flatMap(\.ids))
    }

    /// This schema with the model's version, new classes, indexes, delete rules and inverses.
    package func conformed(to model: Model) -> StoredSchema {
        var schema = self
        schema.version = model.version
        for entity in model.entities {
            if schema[table: entity.name] == nil { schema.addTable(for: entity) }
            guard let position = schema.tables.firstIndex(where: { $0.name == entity.name }) else { continue }
            var table = schema.tables[position]
            for place in table.columns.indices {
                let property = entity[property: table.columns[place].name]
                table.columns[place].onDelete = property?.onDelete ?? .nullify
                table.columns[place].inverse = property?.inverse
            }
            let wanted = entity.indexes.map { index in
                let columns = index.columns.compactMap { table[column: $0]?.id }
                return table.indexes.first { $0.columns == columns && $0.kind == index.kind }
                    ?? IndexSchema(id: schema.makeID(), columns: columns, kind: index.kind)
            }
            table.indexes = wanted.sorted { $0.id < $1.id }
            schema.tables[position] = table
        }
        return schema
    }

    /// Adds a table with the entity's columns and no indexes.
    mutating func addTable(for entity: Entity) {
        var table = TableSchema(id: makeID(), name: entity.name, isEmbedded: entity.isEmbedded)
        table.columns = entity.properties.map { ColumnSchema(id: makeID(), name: $0.name, type: $0.type) }
        tables.append(table)
    }
}
