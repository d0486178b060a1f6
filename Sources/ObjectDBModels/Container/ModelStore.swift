import ObjectDBCore

/// One open file of a container, which all its contexts share.
final class ModelStore: Sendable {
    let configuration: ModelConfiguration
    let classes: [_ModelClass]
    /// Those of the classes that inherit from another.
    let subclasses: [_ModelClass]
    let database: Database
    let model: Model
    /// What ``PersistentIdentifier/storeIdentifier`` gives.
    let identifier: String
    let recentSaves: RecentSaves
    let aliases: Aliases = Aliases()
    private let classSet: Set<_ModelClass>
    /// The relationships that can lead to an object of each class, and the attributes that hold values in a form of the past.
    ///
    /// Neither changes, and nor do the properties.
    private nonisolated(unsafe) let incoming: ByClass<[Property]>
    private nonisolated(unsafe) let outdated: [Property]
    /// The result of checking the model against the file, so that later contexts need not do it again.
    private let layout: Guarded<SchemaLayout?> = Guarded(nil)

    /// Opens a file for each configuration, after checking that together they hold each of the schema's types once.
    static func open(_ configurations: [ModelConfiguration], for schema: Schema, plan: (any SchemaMigrationPlan.Type)?)
        throws -> [ModelStore]
    {
        try KeyPathLayout.checkRuntime()
        for type in schema.types where type != type._modelClass.type {
            throw SwiftDataError.loadIssueModelContainer.because(type._modelClass.refusal(of: type).description)
        }
        let claimed = configurations.flatMap { $0.schema?.classes ?? [] }
        let shares = configurations.map {
            $0.schema?.classes ?? schema.classes.filter { !claimed.contains($0) }
        }
        if let stray = claimed.first(where: { !schema.classes.contains($0) }) {
            throw SwiftDataError.configurationSchemaNotFoundInContainerSchema.because(
                "A configuration has '\(stray.name)', which is not in the container's schema.")
        }
        if let fault = fault(in: configurations, holding: shares, of: schema) {
            throw SwiftDataError.loadIssueModelContainer.because(fault)
        }
        return try zip(configurations, shares).map { configuration, classes in
            try SwiftDataError.translating(as: .loadIssueModelContainer) {
                let others = Set(schema.classes.filter { !classes.contains($0) }.map(\.name))
                let route = try MigrationRoute(to: classes, of: schema, leavingOut: others, plan: plan)
                return try ModelStore(configuration, classes: classes, route: route)
            }
        }
    }

    /// - Parameter outdated: The attributes whose types read some stored values as others.
    init(
        _ configuration: ModelConfiguration, classes: [_ModelClass], database: Database, model: Model,
        outdated: [Property]
    ) {
        (self.configuration, self.classes, self.database, self.model) = (configuration, classes, database, model)
        self.outdated = outdated
        classSet = Set(classes)
        subclasses = classes.filter { $0.superclass != nil }
        identifier = database.uuid.uuidString
        recentSaves = .of(database)
        let relationships = classes.flatMap(\.ownProperties).filter(\.isRelationship)
        incoming = classes.reduce(into: ByClass()) { incoming, type in
            let own = relationships.filter { type.isKind(of: $0.target) }
            if !own.isEmpty { incoming.add(own, for: type) }
        }
        // Every context holds a version, and most are idle, so the pages that each keeps are kept few.
        database.rebase(atLeastEvery: 8)
    }

    private convenience init(_ configuration: ModelConfiguration, classes: [_ModelClass], route: MigrationRoute) throws
    {
        let url = configuration.url
        let isInMemory = configuration.isStoredInMemoryOnly
        if !isInMemory, url.path.hasPrefix(URL.applicationSupportDirectory.path) {
            // Opening reports what is wrong, if this fails.
            try? FileManager.default.createDirectory(
                at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        }
        let isReadOnly = !configuration.allowsSave && !isInMemory && FileManager.default.fileExists(atPath: url.path)
        let database =
            isInMemory
            ? try Database.open(
                .memory(name: UUID().uuidString), creating: true,
                key: configuration.encryptionKey.map(EncryptionKey.init))
            : try route.openDatabase(of: configuration, isReadOnly: isReadOnly)
        let session = try Session(database: database)
        let model: Model
        if isReadOnly {
            model = try Model(classes, version: session.schema.version ?? SchemaVersion(0))
            if route.isVersioned, model.version < route.target.model.version,
                !session.schema.differences(from: model).isEmpty
            {
                throw SwiftDataError.loadIssueModelContainer.because(
                    "The file has yet to be migrated from version \(model.version). Open it once with allowsSave: true."
                )
            }
            try session.openForReading(model)
            let unfinished =
                try session.schema.newlyPaired(among: classes).map { "fill the inverse of '\($0.qualifiedName)'" }
                ?? Renames(for: classes, in: session.schema).properties.first.map { "rename '\($0.qualifiedName)'" }
            if let unfinished {
                throw SwiftDataError.loadIssueModelContainer.because(
                    "The file has yet to \(unfinished). Open it once with allowsSave: true.")
            }
        } else {
            model = try session.open { try route.stages(for: $0, configuration: configuration) }
            if !isInMemory { ProgramDirectory.current.remember(ifHolding: url) }
        }
        let outdated = try classes.flatMap(\.ownProperties).filter { attribute in
            isReadOnly
                ? try ValueCheck(of: attribute, in: session).findOutdatedValues()
                : session.schema.column(of: attribute)?.history?.hasOutdatedValues == true
        }
        self.init(configuration, classes: classes, database: database, model: model, outdated: outdated)
    }

    func relationships(to type: _ModelClass) -> [Property] { incoming[type] ?? [] }

    /// Whether an attribute's type reads some stored values as others, so that the engine cannot compare them.
    func hasOutdatedValues(in attribute: Property) -> Bool { outdated.contains(attribute) }

    func identify(_ identifier: ObjectIdValue, as type: _ModelClass) -> PersistentIdentifier {
        PersistentIdentifier(entityName: type.name, storeIdentifier: self.identifier, value: identifier)
    }

    func holds(_ type: _ModelClass) -> Bool { classSet.contains(type) }

    /// A session on the newest version. It throws if the file has been migrated since it was opened.
    func makeSession() throws(DatabaseError) -> Session {
        if let known = layout.withLock({ $0 }), let session = Session.reusing(known, on: database) { return session }
        let session = try Session(database: database)
        try session.openForReading(model)
        layout.withLock { [known = session.catalog.layout] in $0 = known }
        return session
    }

    func checkThatSavingIsAllowed() throws {
        guard !configuration.allowsSave else { return }
        throw SwiftDataError.storeAccessFailure.because(
            "The configuration '\(configuration.name)' cannot be changed, because it has allowsSave: false.")
    }

    private static func fault(
        in configurations: [ModelConfiguration], holding shares: [[_ModelClass]], of schema: Schema
    ) -> String? {
        for configuration in configurations {
            if let name = configuration.cloudKitContainerIdentifier {
                return "The CloudKit container '\(name)' cannot be used on Linux. Pass cloudKitDatabase: .none."
            }
            guard !configuration.isStoredInMemoryOnly else { continue }
            let url = configuration.url.standardizedFileURL
            guard url.isFileURL else { return "A store's URL must be a file URL, and '\(url)' is not." }
            if configurations.count(where: { !$0.isStoredInMemoryOnly && $0.url.standardizedFileURL == url }) > 1 {
                return "Two configurations use '\(url.path)'. Give each a name or a URL of its own."
            }
        }
        for property in schema.classes.flatMap(\.relationships)
        where shares.contains(where: { $0.contains(property.owner) != $0.contains(property.target) }) {
            return "The relationship '\(property.qualifiedName)' leads to another configuration's file. "
                + "Put '\(property.owner.name)' and '\(property.target.name)' in one configuration."
        }
        for type in schema.classes {
            let count = shares.count { $0.contains(type) }
            guard count != 1 else { continue }
            return
                "'\(type.name)' is in \(count) configurations, and must be in one. A configuration also has every type "
                + "that its types are related to, since a relationship cannot lead to another file."
        }
        return nil
    }
}
