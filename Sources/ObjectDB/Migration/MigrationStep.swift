import ObjectDBCore

/// The change that one release made to the schema.
///
/// With steps, skipping releases gives the same data as installing each.
///
/// ```swift
/// enum Version1 {
///     final class Dog: Object {
///         @Persisted(primaryKey: true) var name: String
///         @Persisted var years: Int
///     }
/// }
///
/// let configuration = Realm.Configuration(
///     schemaVersion: 2,
///     migrationSteps: [
///         MigrationStep(version: 1, objectTypes: [Version1.Dog.self]),
///         MigrationStep(version: 2, objectTypes: [Dog.self]) { migration, _ in
///             migration.renameProperty(onType: "Dog", from: "years", to: "age")
///         },
///     ])
/// ```
public struct MigrationStep: Sendable {
    /// The schema version that the step leads to.
    public let version: UInt64
    /// The model classes as that version had them. Nested classes can keep their names: `Version1.Folder`.
    public let objectTypes: [ObjectBase.Type]
    /// The step's code, which sees the file as the step before left it.
    ///
    /// It receives that step's version, or the file's if none ran.
    public let block: MigrationBlock?

    /// Creates a step. One that only adds or removes properties needs no block.
    public init(version: UInt64, objectTypes: [ObjectBase.Type], block: MigrationBlock? = nil) {
        self.version = version
        self.objectTypes = objectTypes
        self.block = block
    }
}

extension Migration {
    /// How far a migration has come.
    public struct Progress: Sendable {
        /// The schema version that the running step leads to.
        public let version: UInt64
        /// An estimate from zero to one that never falls. It is one only once the migration is committed.
        public let fractionCompleted: Double
    }
}

extension Realm {
    /// Migrates the configuration's file now, if it needs it, so that opening it later is quick.
    /// - Throws: ``Error``, as ``init(configuration:queue:)`` does.
    public static func performMigration(for configuration: Configuration = .defaultConfiguration) throws {
        _ = try Realm(configuration: configuration)
    }
}

extension Realm.Configuration {
    /// Opens `session` with the given classes and version, migrating the file as this configuration says.
    func open(_ session: Session, with setup: SharedFile.Setup, on file: SharedFile) throws {
        func code(_ block: MigrationBlock?, to classes: ModelClasses) -> ((Migrator) throws -> Void)? {
            guard let block else { return nil }
            return { block(try Migration($0, to: classes, on: file, configuration: self), $0.oldVersion.major) }
        }
        var plan = MigrationPlan(erasesInstead: deleteRealmIfMigrationNeeded)
        plan.stages = try migrationSteps.map { step in
            let classes: ModelClasses = try .listing(step.objectTypes)
            return MigrationStage(model: classes.model(version: step.version), migrate: code(step.block, to: classes))
        }
        if let report = migrationProgress {
            plan.progress = { report(.init(version: $0.version.major, fractionCompleted: $0.fractionCompleted)) }
        }
        try session.open(
            setup.classes.model(version: setup.schemaVersion), plan: plan,
            migrate: code(migrationBlock, to: setup.classes))
    }
}
