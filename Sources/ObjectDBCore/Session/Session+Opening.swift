extension Session {
    /// Makes the file fit `model`, and starts to use it. It takes the write lock only if something must change.
    ///
    /// - Parameter migrate: Called inside the write when the file has an older version. It must leave the classes that
    ///   the file has with the model's properties. If it throws, the file stays as it was.
    package func open(_ model: Model, migrate: (_ oldVersion: SchemaVersion) throws -> Void) throws {
        try model.validate()
        if try needsMigration(to: model) || schema.conformed(to: model) != schema {
            try write {
                // Another process may have done the work while we waited for the lock.
                if try needsMigration(to: model), let oldVersion: SchemaVersion = schema.version {
                    try migrate(oldVersion)
                }
                use(model)
                try conform(to: model)
            }
        }
        use(model)
    }

    /// Starts to use `model` without changing the file. Classes that the file lacks read as empty.
    package func openForReading(_ model: Model) throws(DatabaseError) {
        try model.validate()
        if let stored: SchemaVersion = schema.version, stored != model.version {
            throw DatabaseError(
                .schemaVersion,
                "The file has schema version \(stored), and cannot be opened read-only with version \(model.version).")
        }
        try checkDifferences(schema.differences(from: model, ignoringRemovals: true), at: model.version)
        var assumed: StoredSchema = schema
        for entity in model.entities where schema[table: entity.name] == nil {
            assumed = assumed.conformed(to: Model(version: model.version, entities: [entity]))
        }
        self.model = model
        adopt((assumed, schemaStamp))
    }

    private func needsMigration(to model: Model) throws(DatabaseError) -> Bool {
        guard let stored: SchemaVersion = schema.version else { return false }
        guard stored <= model.version else {
            throw DatabaseError(
                .schemaVersion,
                "The file has schema version \(stored), which is newer than this program's version \(model.version).")
        }
        if stored == model.version { try checkDifferences(schema.differences(from: model), at: stored) }
        return stored < model.version
    }

    private func checkDifferences(_ differences: [String], at version: SchemaVersion) throws(DatabaseError) {
        guard !differences.isEmpty else { return }
        throw DatabaseError(
            .schemaMismatch,
            "The model differs from the file, but both have schema version \(version). Raise the version to migrate.",
            list: differences)
    }
}
