/// The models of one release.
public protocol VersionedSchema: SendableMetatype {
    /// The types of the release. Those that they are related to are added.
    static var models: [any PersistentModel.Type] { get }
    /// The release's version. If it is left out, the schema's place in the migration plan stands for it.
    static var versionIdentifier: Schema.Version { get }
}

extension VersionedSchema {
    /// A placeholder, which says that the schema declares no version.
    public static var versionIdentifier: Schema.Version { undeclaredVersion }

    static var declaredVersion: Schema.Version? { versionIdentifier == undeclaredVersion ? nil : versionIdentifier }

    /// Not 0.0.0, which a program may declare.
    private static var undeclaredVersion: Schema.Version { Schema.Version(0, 0, .max) }
}

/// Every version of a schema, oldest first, and how to get from each to the next.
///
/// ```swift
/// enum Version1: VersionedSchema {
///     static var models: [any PersistentModel.Type] { [Trip.self] }
///
///     @Model final class Trip {
///         var name: String
///
///         init(name: String) { self.name = name }
///     }
/// }
///
/// enum Version2: VersionedSchema {
///     static var models: [any PersistentModel.Type] { [Trip.self] }
/// }
///
/// enum TripPlan: SchemaMigrationPlan {
///     static var schemas: [any VersionedSchema.Type] { [Version1.self, Version2.self] }
///     static var stages: [MigrationStage] { [.lightweight(fromVersion: Version1.self, toVersion: Version2.self)] }
/// }
///
/// let container = try ModelContainer(for: Trip.self, migrationPlan: TripPlan.self)
/// ```
public protocol SchemaMigrationPlan: SendableMetatype {
    /// The versions, oldest first.
    static var schemas: [any VersionedSchema.Type] { get }
    /// The steps between the versions. Neighbours that no stage joins are migrated as by a lightweight one.
    static var stages: [MigrationStage] { get }
}

/// The step from one version to a later one. All the stages that a file goes through are one transaction.
public enum MigrationStage: Sendable {
    /// Makes only the changes that need no code.
    case lightweight(fromVersion: any VersionedSchema.Type, toVersion: any VersionedSchema.Type)
    /// Runs code before and after the changes that need none.
    ///
    /// `willMigrate` gets a context of the old models, and `didMigrate` one of the new. Each is saved when it returns.
    case custom(
        fromVersion: any VersionedSchema.Type, toVersion: any VersionedSchema.Type,
        willMigrate: (@Sendable (ModelContext) throws -> Void)?, didMigrate: (@Sendable (ModelContext) throws -> Void)?)

    var versions: (from: any VersionedSchema.Type, to: any VersionedSchema.Type) {
        switch self {
        case .lightweight(let from, let to), .custom(let from, let to, _, _): (from, to)
        }
    }
}
