import ObjectDBCore

/// The open stores of a schema. Share it freely, and make a context wherever models are used.
///
/// ```swift
/// let configuration = ModelConfiguration(url: URL(filePath: "trips.store"))
/// let container = try ModelContainer(for: Trip.self, configurations: configuration)
/// let context = ModelContext(container)
/// ```
public final class ModelContainer: Sendable, Equatable {
    /// All that a context needs. The main context holds only this, since its container holds it.
    final class Contents: Sendable {
        let schema: Schema
        let migrationPlan: (any SchemaMigrationPlan.Type)?
        let stores: [ModelStore]
        @MainActor weak var mainContext: ModelContext?

        init(schema: Schema, migrationPlan: (any SchemaMigrationPlan.Type)?, stores: [ModelStore]) {
            (self.schema, self.migrationPlan, self.stores) = (schema, migrationPlan, stores)
        }
    }

    let contents: Contents
    @MainActor private var keptContext: ModelContext?

    init(_ contents: Contents) {
        self.contents = contents
    }

    /// Opens each store, and migrates it if it is old. A store that cannot be migrated is left as it was.
    /// - Throws: ``SwiftDataError``: `backwardMigration` if a file is of a later version, `unknownSchema` if it matches
    ///   no version of the plan, `configurationSchemaNotFoundInContainerSchema` if a configuration has a type that the
    ///   schema lacks, and `loadIssueModelContainer` for a faulty model, a file that cannot be opened or a migration
    ///   that would lose data. An error from a stage's own code passes through.
    public convenience init(
        for schema: Schema, migrationPlan: (any SchemaMigrationPlan.Type)? = nil, configurations: [ModelConfiguration]
    ) throws {
        let stores = try ModelStore.open(
            configurations.isEmpty ? [ModelConfiguration()] : configurations, for: schema, plan: migrationPlan)
        self.init(Contents(schema: schema, migrationPlan: migrationPlan, stores: stores))
    }

    /// Opens a store for each configuration listed or, with none, the default store.
    /// - Throws: What the initializer with an array of configurations throws.
    public convenience init(
        for schema: Schema, migrationPlan: (any SchemaMigrationPlan.Type)? = nil, configurations: ModelConfiguration...
    ) throws {
        try self.init(for: schema, migrationPlan: migrationPlan, configurations: configurations)
    }

    /// Opens stores for these types and those that they are related to.
    /// - Throws: What the initializer with an array of configurations throws.
    public convenience init(
        for types: any PersistentModel.Type..., migrationPlan: (any SchemaMigrationPlan.Type)? = nil,
        configurations: ModelConfiguration...
    ) throws {
        try self.init(for: Schema(types), migrationPlan: migrationPlan, configurations: configurations)
    }

    /// Opens stores for an array of types and those that they are related to.
    /// - Throws: What the initializer with an array of configurations throws.
    public convenience init(
        for types: [any PersistentModel.Type], migrationPlan: (any SchemaMigrationPlan.Type)? = nil,
        configurations: ModelConfiguration...
    ) throws {
        try self.init(for: Schema(types), migrationPlan: migrationPlan, configurations: configurations)
    }

    /// Opens a store for each configuration, in SwiftData's earliest spelling, with no label for them.
    /// - Throws: What the initializer with an array of configurations throws.
    public convenience init(
        for schema: Schema, migrationPlan: (any SchemaMigrationPlan.Type)? = nil, _ first: ModelConfiguration,
        _ others: ModelConfiguration...
    ) throws {
        try self.init(for: schema, migrationPlan: migrationPlan, configurations: [first] + others)
    }

    /// Opens stores for an array of types, in SwiftData's earliest spelling, with no label for the configurations.
    /// - Throws: What the initializer with an array of configurations throws.
    public convenience init(
        for types: [any PersistentModel.Type], migrationPlan: (any SchemaMigrationPlan.Type)? = nil,
        _ first: ModelConfiguration, _ others: ModelConfiguration...
    ) throws {
        try self.init(for: Schema(types), migrationPlan: migrationPlan, configurations: [first] + others)
    }

    /// The types that the container was opened with, and those that they are related to.
    public var schema: Schema { contents.schema }

    /// The plan that the container was opened with.
    public var migrationPlan: (any SchemaMigrationPlan.Type)? { contents.migrationPlan }

    /// The configuration of each store.
    public var configurations: Set<ModelConfiguration> { Set(contents.stores.map(\.configuration)) }

    /// The context of the main actor. It saves by itself.
    @MainActor public var mainContext: ModelContext {
        if let context = contents.mainContext { return context }
        let context = ModelContext(contents, container: nil)
        context.run(on: .main)
        context.autosaveEnabled = true
        (keptContext, contents.mainContext) = (context, context)
        return context
    }

    /// Reads the whole file of every store, to find whether any of it is not as it was written.
    ///
    /// A fetch or a save that meets damage throws, but a getter can only trap. Call this at launch to get an error
    /// instead. Other contexts and processes may go on saving.
    /// - Throws: ``SwiftDataError/storeAccessFailure`` with the reason `damaged`.
    /// - Complexity: O(size of the data)
    public func verifyIntegrity() throws {
        try SwiftDataError.translating {
            for store in contents.stores { try store.makeSession().verifyIntegrity() }
        }
    }

    /// Deletes every object of every store. The container stays usable.
    /// - Throws: ``SwiftDataError/storeAccessFailure`` if a store does not allow saving, or cannot be written.
    public func erase() throws {
        try SwiftDataError.translating {
            for store in contents.stores { try store.checkThatSavingIsAllowed() }
            for store in contents.stores {
                let session = try store.makeSession()
                try session.write { session.catalog.deleteAllRows(of: session.tables) }
                store.recentSaves.note(session.version)
            }
        }
    }

    /// Deletes every object of every store, as ``erase()`` does, but logs a failure instead of throwing it.
    public func deleteAllData() {
        do { try erase() } catch { Log.write(.error, "deleteAllData() failed: \(error)") }
    }

    public static func == (left: ModelContainer, right: ModelContainer) -> Bool { left.contents === right.contents }
}
