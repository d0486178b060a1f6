extension Session {
    /// Makes the file fit `model`, and starts to use it. It takes the write lock only if something must change.
    ///
    /// An older file goes through the plan's stages, and then through one that leads to `model` itself. If anything
    /// throws, the file stays as it was.
    /// - Parameter migrate: The program's code for that last stage.
    package func open(
        _ model: Model, plan: MigrationPlan = MigrationPlan(), migrate: ((Migrator) throws -> Void)? = nil
    ) throws {
        try model.validate()
        try plan.validate(leadingTo: model)
        use(nil)
        try open(with: model) { otherRules in
            guard
                try isOutdated(for: model, plan: plan)
                    || catalog.schema(conformedTo: model, otherRules: otherRules) != schema
            else { return }
            let meter = ProgressMeter(report: plan.progress)
            try write {
                // Another process may have done the work while we waited for the lock.
                if try isOutdated(for: model, plan: plan) {
                    if plan.erasesInstead {
                        try catalog.eraseEverything()
                    } else {
                        try run(plan.stages, then: MigrationStage(model: model, migrate: migrate), meter: meter)
                    }
                }
                use(model)
                try catalog.conform(to: model, otherRules: otherRules)
                try declareFeatures()
            }
            meter.finish()
        }
        use(model)
    }

    /// Makes the file fit a model, for a program that picks the stages by the file's structure as well as its version.
    /// - Parameter stages: Gives the stages for a file with that schema, none if it needs no migration, and the model
    ///   that the file is to end with. It is asked again once the write lock is held.
    /// - Returns: That model.
    package func open(choosing stages: (StoredSchema) throws -> (stages: [MigrationStage], model: Model)) throws
        -> Model
    {
        use(nil)
        var route = try stages(schema)
        try route.model.validate()
        try open(with: route.model) { otherRules in
            guard
                try !route.stages.isEmpty || catalog.schema(conformedTo: route.model, otherRules: otherRules) != schema
            else { return }
            try write {
                route = try stages(schema)
                // A route that leaves the version and the properties alone does not stop other programs.
                let isInPlace = isCurrent(route.model)
                for stage in route.stages {
                    try stage.model.validate()
                    try stage.run(
                        in: self, meter: ProgressMeter(report: nil), otherRules: isInPlace ? otherRules : .dropped)
                }
                use(route.model)
                try catalog.conform(to: route.model, otherRules: otherRules)
                try declareFeatures()
            }
        }
        use(route.model)
        return route.model
    }

    /// Starts to use `model` without changing the file. Classes that the file lacks read as empty.
    package func openForReading(_ model: Model) throws(DatabaseError) {
        try model.validate()
        if let stored = schema.version, stored != model.version {
            throw DatabaseError(
                stored > model.version ? .newerSchemaVersion : .migration,
                "The file has schema version \(stored), and cannot be opened read-only with version \(model.version).")
        }
        try checkDifferences(schema.differences(from: model, ignoringRemovals: true), at: model.version)
        var assumed = schema
        for entity in model.entities where schema[table: entity.name] == nil {
            assumed = try assumed.conformed(to: Model(version: model.version, entities: [entity]), otherRules: .kept)
        }
        for entity in model.entities { assumed.addSubclasses(of: entity) }
        catalog.adopt(SchemaLayout(assumed, stamp: catalog.layout.stamp, model: model))
    }

    private func open(with model: Model, _ update: (StoredSchema.OtherRules) throws -> Void) throws {
        let kept = try? catalog.schema(conformedTo: model, otherRules: .kept)
        let wantsToDrop = try isCurrent(model) && kept != catalog.schema(conformedTo: model, otherRules: .dropped)
        let isFirst = try database.admitOpener(wantsToDrop: wantsToDrop) { otherRules in
            try refresh()
            try update(otherRules)
        }
        // This comes last, so that a program that fails to open the file leaves it to its previous release.
        guard isFirst else { return }
        do {
            try upgradeFormatIfAlone()
        } catch {
            // The old format serves as well, and a program must be able to start on a full disk.
            Log.write(.warn, "The file keeps its format, since the upgrade failed. \(error.message)")
        }
        renewTextIndexes(for: model)
    }

    /// Whether the file has the model's version and properties.
    func isCurrent(_ model: Model) -> Bool {
        model.version == schema.version && schema.differences(from: model).isEmpty
    }

    private func run(_ planned: [MigrationStage], then last: MigrationStage, meter: ProgressMeter) throws {
        var stages = planned.filter { stage in
            schema.version.map { $0 < stage.model.version } ?? false
        }
        if stages.last?.model.version != last.model.version || last.migrate != nil { stages.append(last) }
        for (position, stage) in stages.enumerated() {
            let rows = tables.reduce(0) { $0 + $1.count }
            meter.beginStage(position, of: stages.count, leadingTo: stage.model.version, rows: rows)
            try stage.run(in: self, meter: meter)
        }
        try checkDifferences(schema.differences(from: last.model), at: last.model.version)
    }

    /// Whether the file must be migrated or erased. It throws if the file does not fit and neither would help.
    private func isOutdated(for model: Model, plan: MigrationPlan) throws(DatabaseError) -> Bool {
        guard let stored = schema.version else { return false }
        if plan.erasesInstead { return stored != model.version || !schema.differences(from: model).isEmpty }
        guard stored <= model.version else {
            throw DatabaseError(
                .newerSchemaVersion,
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
