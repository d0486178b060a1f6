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
            migrate: { migrator in
                try checkThatChangesAreLightweight(from: migrator.old)
                for property in classes.flatMap(\.properties) {
                    guard let old = formerName(of: property, in: migrator.old) else { continue }
                    try migrator.renameProperty(of: property.owner.name, from: old, to: property.name)
                }
                for name in removed { _ = try migrator.deleteData(of: name) }
            },
            didMigrate: { session in
                for property in classes.flatMap(\.relationships) {
                    guard let own = Self.column(of: property, in: session) else { continue }
                    try Relation(own, inverse: property.inverse.flatMap { Self.column(of: $0, in: session) })
                        .fillInverse()
                }
            })
    }

    /// Runs the program's code in the migration's write, with a context of this release's models.
    func run(_ code: (ModelContext) throws -> Void, in session: Session, configuration: ModelConfiguration) throws {
        session.use(model)
        let store = ModelStore(configuration, classes: classes, database: session.database, model: model)
        let contents: ModelContainer.Contents = .init(
            schema: Schema(classes.map(\.type)), migrationPlan: nil, stores: [store])
        let context = ModelContext(contents, container: nil, migration: session)
        defer { context.close() }
        try code(context)
        try context.save()
    }

    private static func column(of property: Property, in session: Session) -> Column? {
        session.table(storedAs: property.owner.name)?.column(storedAs: property.name)
    }

    private func formerName(of property: Property, in old: Session) -> String? {
        guard let name = property.originalName, Self.column(of: property, in: old) == nil,
            old.table(storedAs: property.owner.name)?.column(storedAs: name) != nil
        else { return nil }
        return name
    }

    private func checkThatChangesAreLightweight(from old: Session) throws(DatabaseError) {
        var faults: [String] = []
        for type in classes {
            guard let table = old.table(storedAs: type.name), table.count > 0 else { continue }
            for property in type.properties {
                guard let wanted = model[entity: type.name]?[property: property.name]?.type else { continue }
                let column = table.column(storedAs: formerName(of: property, in: old) ?? property.name)
                var before = column?.type
                before?.isOptional = wanted.isOptional
                if let column, before != wanted {
                    faults.append("'\(property.qualifiedName)' has changed from \(column.type) to \(wanted).")
                } else if !wanted.isOptional, property.codec.map({ $0.kind != .primitive }) == true,
                    type.makeDefault(at: property.slot) == nil,
                    column.map({ column in table.rows.contains { !column.cells.isPresent($0) } }) ?? true
                {
                    faults.append(
                        "'\(property.qualifiedName)' is required, but has no default for the objects that lack it.")
                }
            }
        }
        guard !faults.isEmpty else { return }
        throw DatabaseError(
            .migration,
            "These changes cannot be made automatically. Add a new property with a default, and fill it in a "
                + "custom stage:",
            list: faults)
    }
}

extension StoredSchema {
    /// A relationship that was stored without the inverse that it has now, so that the two may disagree.
    func newlyPaired(among classes: [_ModelClass]) -> Property? {
        classes.flatMap(\.relationships).first { property in
            guard let inverse = property.inverse,
                let column = self[table: property.owner.name]?[column: property.name]
            else { return false }
            return column.inverse != inverse.name
        }
    }
}

extension ModelContext {
    /// Cuts a stage's objects off from columns that the next stage may drop.
    fileprivate func close() {
        rollback()
        for view in openViews {
            for model in view.registry.models { model.state.leave() }
        }
        isClosed = true
    }
}
