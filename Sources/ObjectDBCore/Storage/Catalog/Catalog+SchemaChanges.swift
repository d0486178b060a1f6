// The steps from which every change of schema is made. Each needs an open write, and keeps the data in step.

extension Catalog {
    /// Adds the classes that the file lacks, and gives all classes the indexes and delete rules of `model`.
    ///
    /// The classes that the file has must have the model's properties already.
    package func conform(to model: Model, otherRules: StoredSchema.OtherRules = .dropped) throws(DatabaseError) {
        let conformed = try schema(conformedTo: model, otherRules: otherRules)
        guard conformed != schema else { return }
        try changeSchema { $0 = conformed }
    }

    /// Has programs check again the columns that they have vouched for, before values go in that they may not read.
    package func withdrawReaders(of isWritten: (ColumnSchema) -> Bool) throws(DatabaseError) {
        var edited = schema
        for table in edited.tables.indices {
            for (place, column) in edited.tables[table].columns.enumerated() where isWritten(column) {
                edited.tables[table].columns[place].history?.reader = nil
            }
        }
        if edited != schema { try changeSchema { $0 = edited } }
    }

    /// The schema that ``conform(to:otherRules:)`` would leave. It needs no write.
    func schema(conformedTo model: Model, otherRules: StoredSchema.OtherRules) throws(DatabaseError) -> StoredSchema {
        var model = model
        // Readers of format 1 know no index of words. Searches do without one until the file has been upgraded.
        for position in model.entities.indices where store.encoding.format == .first {
            model.entities[position].indexes.removeAll { $0.kind == .text }
        }
        return try schema.conformed(to: model, otherRules: otherRules)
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
        var edited = schema
        try edit(&edited)
        try replaceSchema(with: edited)
    }

    /// Apart from its caller, which the optimizer copies for each closure.
    @inline(never)
    private func replaceSchema(with edited: StoredSchema) throws(DatabaseError) {
        let old = schema.ids
        let removed = old.subtracting(edited.ids)
        store.openWrite.flush()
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
                    store.didChange()
                }
            }
        }
    }

    private func save(_ edited: StoredSchema) throws(DatabaseError) {
        let write = store.openWrite
        write.claimFile()
        write.flush()
        // The stamp is stored only if this write is committed, and then that is its number.
        let stamp = if case .file(let writer) = write.target { writer.version } else { UInt64(0) }
        edited.storedForm.withUnsafeBytes { store.put($0, at: .schema, in: .meta) }
        withUnsafeBytes(of: stamp) { store.put($0, at: .schemaStamp, in: .meta) }
        if let failure = write.failure { throw failure }
        let keepsTables = Set(edited.tables.map(\.id)).isSuperset(of: schema.tables.map(\.id))
        write.level.changes.noteSchemaChange(keepsData: keepsTables && edited.version == schema.version)
        adopt(SchemaLayout(edited, stamp: stamp, model: model))
    }
}
