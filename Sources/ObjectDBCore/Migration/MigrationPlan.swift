/// How an old file is to reach a model. However many stages it goes through, it does so in one transaction.
package struct MigrationPlan {
    /// In ascending order of version. A file goes through those whose versions are above its own.
    package var stages: [MigrationStage]
    /// Whether to empty a file that does not fit the model, and so never to migrate.
    package var erasesInstead: Bool
    package var progress: ((MigrationProgress) -> Void)?

    package init(
        stages: [MigrationStage] = [], erasesInstead: Bool = false, progress: ((MigrationProgress) -> Void)? = nil
    ) {
        self.stages = stages
        self.erasesInstead = erasesInstead
        self.progress = progress
    }

    /// Runs whether or not the file is old, so that a faulty plan shows on the programmer's machine.
    func validate(leadingTo model: Model) throws(DatabaseError) {
        let versions = stages.map(\.model.version)
        for (earlier, later) in zip(versions, versions.dropFirst()) where earlier >= later {
            throw DatabaseError(
                .migration, "Migration steps must be in ascending order, but version \(later) follows \(earlier).")
        }
        if let last = versions.last, last > model.version {
            throw DatabaseError(
                .migration, "A migration step leads to version \(last), beyond the schema version \(model.version).")
        }
        for stage in stages { try stage.model.validate() }
    }
}

/// The change from whatever schema the file has to one version's model, with the program's code around it.
package struct MigrationStage {
    package var model: Model
    /// Runs on the schema that the stage starts from.
    package var willMigrate: ((Session) throws -> Void)?
    /// Runs while the file has the properties of both schemas, and can read the objects as they were.
    package var migrate: ((Migrator) throws -> Void)?
    /// Runs on `model`'s schema, before its keys and constraints are checked.
    package var didMigrate: ((Session) throws -> Void)?

    package init(
        model: Model, willMigrate: ((Session) throws -> Void)? = nil, migrate: ((Migrator) throws -> Void)? = nil,
        didMigrate: ((Session) throws -> Void)? = nil
    ) {
        self.model = model
        self.willMigrate = willMigrate
        self.migrate = migrate
        self.didMigrate = didMigrate
    }

    func run(in session: Session, meter: ProgressMeter, otherRules: StoredSchema.OtherRules = .dropped) throws {
        let write = session.store.openWrite
        write.defersPrimaryKeys = true
        defer { write.defersPrimaryKeys = false }
        try willMigrate?(session)
        if otherRules == .kept, session.schema.differences(from: model).isEmpty {
            // With no property to change, only a migrator's dropping of rules is left out.
            session.use(model)
            try session.catalog.conform(to: model, otherRules: .kept)
        } else {
            try Migrator.run(to: model, in: session, meter: meter, migrate)
        }
        try didMigrate?(session)
        // Checking at every stage makes a jump fail wherever upgrading one version at a time would.
        try session.checkConstraints()
    }
}
