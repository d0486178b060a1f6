import ObjectDBCore

/// The classes that one store has at one version.
struct Release {
    let classes: [_ModelClass]
    var model: Model

    init(_ classes: [_ModelClass], version: SchemaVersion) throws(DatabaseError) {
        self.classes = classes
        model = try Model(classes, version: version)
    }

    /// How closely a file is like this release: nil if its properties differ, and otherwise higher for a closer match.
    func likeness(to stored: StoredSchema) -> Int? {
        let shared = model.entities.filter { stored[table: $0.name] != nil }
        guard !shared.isEmpty, stored.differences(from: model).isEmpty else { return nil }
        let hasSameClasses = shared.count == model.entities.count && shared.count == stored.tables.count
        let hasSameRules = (try? stored.conformed(to: model, otherRules: .dropped))?.tables == stored.tables
        return (stored.version == model.version ? 8 : 0) + (hasSameClasses ? 4 : 0)
            + (shared.count == model.entities.count ? 2 : 0) + (hasSameRules ? 1 : 0)
    }

    /// The engine's stage that leads here.
    /// - Parameter removed: The names of classes to delete with their objects.
    func stage(removing removed: [String] = []) -> ObjectDBCore.MigrationStage {
        ObjectDBCore.MigrationStage(
            model: model,
            willMigrate: { session in try Renames(for: classes, in: session.schema).apply(in: session) },
            migrate: { migrator in
                try Conversions(to: self, by: migrator).run()
                for name in removed { _ = try migrator.deleteData(of: name) }
            },
            didMigrate: { session in
                for property in storedProperties where property.isRelationship {
                    guard let own = Self.column(of: property, in: session) else { continue }
                    try Relation(own, inverse: property.inverse.flatMap { Self.column(of: $0, in: session) })
                        .fillInverse()
                }
                // A stage may write any value, so no earlier check holds.
                try record(
                    storedProperties.map { ($0, ColumnSchema.History(formerName: $0.originalName)) }, in: session)
            })
    }

    /// Whether the file records all that ``checkValues(in:)`` would.
    func isChecked(in stored: StoredSchema) -> Bool {
        storedProperties.allSatisfy { property in
            guard let column = stored.column(of: property) else { return true }
            guard let history = column.history else { return false }
            let reader = model[property]?.history?.reader
            return history.formerName == property.originalName ?? history.formerName
                && (reader == nil
                    ? property.codec?.isFallible != true || property.codec?.isAvailable() != true
                    : history.reader == reader)
        }
    }

    /// Throws unless the classes can read every value, and records that they can.
    func checkValues(in session: Session) throws {
        let histories = try storedProperties.map { property in
            var history = property.history
            history.formerName = history.formerName ?? session.schema.column(of: property)?.history?.formerName
            history.hasOutdatedValues = try ValueCheck(of: property, in: session).findOutdatedValues() ? true : nil
            return (property, history)
        }
        try record(histories, in: session)
    }

    /// Runs the program's code in the migration's write, with a context of this release's models.
    func run(_ code: (ModelContext) throws -> Void, in session: Session, configuration: ModelConfiguration) throws {
        session.use(model)
        let store = ModelStore(configuration, classes: classes, database: session.database, model: model, outdated: [])
        let contents: ModelContainer.Contents = .init(
            schema: Schema(classes.map(\.type)), migrationPlan: nil, stores: [store])
        let context = ModelContext(contents, container: nil, migration: session)
        defer { context.close() }
        try code(context)
        try context.save()
    }

    private static func column(of property: Property, in session: Session) -> Column? {
        session.table(storedAs: property.owner.root.name)?.column(storedAs: property.columnName)
    }

    private var storedProperties: [Property] {
        classes.flatMap(\.ownProperties).filter { $0.codec != nil || $0.isRelationship }
    }

    private func record(_ histories: [(Property, ColumnSchema.History)], in session: Session) throws(DatabaseError) {
        var schema = session.schema
        for (property, history) in histories { schema.editColumn(of: property) { $0.history = history } }
        if schema != session.schema { try session.catalog.changeSchema { $0 = schema } }
    }
}

extension StoredSchema {
    /// A relationship that was stored without the inverse that it has now, so that the two may disagree.
    func newlyPaired(among classes: [_ModelClass]) -> Property? {
        classes.flatMap(\.relationships).first { property in
            guard let inverse = property.inverse,
                let column = column(of: property)
            else { return false }
            return column.inverse != inverse.columnName
        }
    }
}

extension ModelContext {
    /// Cuts a stage's objects off from columns that the next stage may drop.
    ///
    /// Those that the program has kept become unmanaged, with all their values and all the objects that they reach.
    fileprivate func close() {
        rollback()
        lock.withLock {
            recentLists = RecentLists()
            for view in openViews { view.detachInstances() }
            isClosed = true
        }
    }
}

extension StoreView {
    fileprivate func detachInstances() {
        var waiting = usedClasses.flatMap { registry(of: $0).models }
        var found: [Linked] = []
        var seen: Set<ObjectIdentifier> = []
        while let model = waiting.popLast() {
            guard has(model), seen.insert(ObjectIdentifier(model)).inserted else { continue }
            let state = model._modelState
            for attribute in state.type.attributes { _ = state.contents(of: attribute) }
            let links = state.type.relationships.map(state.targets)
            found.append((model, links))
            waiting += links.joined()
        }
        for (model, links) in found {
            let state = model._modelState
            forget(state)
            (state.phase, state.view) = (.unmanaged, nil)
            for (property, targets) in zip(state.type.relationships, links) { state.hold(targets, in: property) }
        }
    }
}
