extension Session {
    /// Builds the indexes of words that waited for the file to be upgraded, and builds outdated ones again.
    ///
    /// Searches give the same answers without them, so a failure does not stop the program.
    func renewTextIndexes(for model: Model) {
        guard model.entities.contains(where: { $0.indexes.contains { $0.kind == .text } }) else { return }
        do {
            guard try !outdatedTextIndexes().isEmpty || catalog.schema(conformedTo: model, otherRules: .kept) != schema
            else { return }
            try write {
                // Another process may have migrated the file while we waited for the lock.
                guard isCurrent(model) else { return }
                let outdated = try outdatedTextIndexes()
                try catalog.changeSchema { $0.replaceIndexes(outdated) }
                try catalog.conform(to: model, otherRules: .kept)
            }
        } catch {
            Log.write(
                .warn,
                "Searches of '\(database.file.path)' will scan, since its full-text indexes cannot be built: \(error)"
            )
        }
    }

    private func outdatedTextIndexes() throws -> [SchemaID] {
        try store.reading {
            try store.catchingDamage {
                let searchable = schema.tables.filter { $0.indexes.contains { $0.kind == .text } }
                let indexes: [Index] = searchable.flatMap { table($0.id)?.indexes ?? [] }
                return indexes.filter { $0.text?.isOutdated == true }.map(\.schema.id)
            }
        }
    }
}

extension StoredSchema {
    /// Gives indexes new ids, so that they are built afresh.
    fileprivate mutating func replaceIndexes(_ ids: [SchemaID]) {
        for position in tables.indices {
            for index in tables[position].indexes where ids.contains(index.id) {
                let successor = IndexSchema(id: makeID(), columns: index.columns, kind: index.kind)
                tables[position].indexes.removeAll { $0.id == index.id }
                tables[position].indexes.append(successor)
            }
        }
    }
}
