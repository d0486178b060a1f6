import ObjectDBCore

/// Works out which of a plan's stages one store's file has to go through.
struct MigrationRoute {
    private typealias Stage = ObjectDBCore.MigrationStage

    /// The plan's versions, up to the container's.
    private(set) var releases: [Release] = []
    /// The plan's stages, by the places of their versions among `releases`.
    private var steps: [(from: Int, to: Int, stage: MigrationStage)] = []
    private(set) var target: Release
    /// Whether the program says which version it is. If not, the file keeps the one that it has.
    let isVersioned: Bool

    /// - Parameter others: The names of the classes that the container's other stores hold.
    init(
        to classes: [_ModelClass], of schema: Schema, leavingOut others: Set<String>,
        plan: (any SchemaMigrationPlan.Type)?
    ) throws {
        let schemas = plan?.schemas ?? []
        var versions: [SchemaVersion] = []
        for listed in schemas {
            let version = listed.declaredVersion?.stored ?? SchemaVersion((versions.last?.major ?? 0) + 1)
            guard versions.last.map({ $0 < version }) ?? true else {
                throw DatabaseError(
                    .migration, "A plan's schemas must be in ascending order of version, but '\(listed)' is not.")
            }
            versions.append(version)
        }
        let contents = schemas.map { Schema($0.models).classes }
        let last =
            versions.firstIndex { $0 == schema.declaredVersion?.stored }
            ?? contents.lastIndex { Set($0).isSubset(of: schema.classes) } ?? schemas.indices.last
        target = try Release(
            classes, version: schema.declaredVersion?.stored ?? last.map { versions[$0] } ?? SchemaVersion(0))
        isVersioned = schema.declaredVersion != nil || last != nil
        guard let last else { return }

        // A store that has none of the planned classes has nothing to do with the plan.
        guard contents[last].contains(where: { !others.contains($0.name) }) else { return }
        releases = try (0...last).map { place in
            try Release(contents[place].filter { !others.contains($0.name) }, version: versions[place])
        }
        for stage in plan?.stages ?? [] {
            guard let from = schemas.firstIndex(where: { $0 == stage.versions.from }),
                let to = schemas.firstIndex(where: { $0 == stage.versions.to }), from < to
            else {
                throw DatabaseError(
                    .migration,
                    "The stage from '\(stage.versions.from)' to '\(stage.versions.to)' must lead from one of the "
                        + "plan's schemas to a later one.")
            }
            if to <= last { steps.append((from, to, stage)) }
        }
    }

    /// The stages for a file, of which the last checks that every value can be read.
    func stages(for stored: StoredSchema, configuration: ModelConfiguration) throws
        -> (stages: [ObjectDBCore.MigrationStage], model: Model)
    {
        var target = target
        guard let version = stored.version else { return ([], target.model) }
        if !isVersioned { target.model.version = version }
        var stages = try changes(from: stored, at: version, to: target, configuration: configuration)
        guard !stages.isEmpty || !target.isChecked(in: stored) else { return ([], target.model) }
        var last = stages.popLast() ?? Stage(model: target.model)
        last.didMigrate = { [target, earlier = last.didMigrate] session in
            try earlier?(session)
            try target.checkValues(in: session)
        }
        return (stages + [last], target.model)
    }

    /// Whether any custom stage starts at or after one version, and before another.
    func runsCode(from first: SchemaVersion, to last: SchemaVersion) -> Bool {
        steps.contains { step in
            guard case .custom = step.stage else { return false }
            return (first..<max(first, last)).contains(releases[step.from].model.version)
        }
    }

    /// The error for a file that a later version of the program has written, if this is one.
    func backwardMigration(from version: SchemaVersion, at path: String) -> SwiftDataError? {
        guard isVersioned, version > target.model.version else { return nil }
        return SwiftDataError.backwardMigration.because(
            "'\(path)' has schema version \(version), which is later than this program's version \(target.model.version).",
            reason: .newerSchemaVersion)
    }

    private func changes(
        from stored: StoredSchema, at version: SchemaVersion, to target: Release, configuration: ModelConfiguration
    ) throws -> [Stage] {
        if let error = backwardMigration(from: version, at: configuration.url.path) { throw error }
        let fits = stored.differences(from: target.model).isEmpty
        guard !releases.isEmpty, !stored.tables.isEmpty, !fits || version != target.model.version else {
            let isReady =
                try fits && stored.newlyPaired(among: target.classes) == nil
                && Renames(for: target.classes, in: stored).properties.isEmpty
            return isReady ? [] : [target.stage()]
        }
        var place = try start(for: stored)
        // The first stage gives the file whatever classes and indexes of its own version it lacks.
        var stages = [releases[place].stage()]
        while place < releases.count - 1 {
            let step = steps.filter { $0.from == place }.min {
                $0.to < $1.to
            }
            let next = step?.to ?? place + 1
            stages.append(stage(step?.stage, from: releases[place], to: releases[next], configuration: configuration))
            place = next
        }
        if Set(releases[place].classes) != Set(target.classes) { stages.append(target.stage()) }
        return stages
    }

    /// The version that the file is at. Of several with its structure, that is the one it names, or else the first.
    private func start(for stored: StoredSchema) throws -> Int {
        let scores = releases.map { $0.likeness(to: stored) ?? -1 }
        if let best = scores.max(), best >= 0, let place = scores.firstIndex(of: best) { return place }
        if let place = releases.firstIndex(where: { $0.model.version == stored.version }) { return place }
        let differences = stored.differences(from: releases[0].model)
        throw SwiftDataError.unknownSchema.because(
            (["The file matches no version of the migration plan. Between it and the first version:"] + differences)
                .joined(separator: "\n- "))
    }

    private func stage(
        _ planned: MigrationStage?, from old: Release, to new: Release, configuration: ModelConfiguration
    ) -> Stage {
        var stage = new.stage(
            removing: old.classes.map(\.name).filter {
                target.model.entity(holding: $0) == nil && new.model.entity(holding: $0) == nil
            }
        )
        guard case .custom(_, _, let willMigrate, let didMigrate)? = planned else { return stage }
        let (rename, finish) = (stage.willMigrate, stage.didMigrate)
        stage.willMigrate = { session in
            if let willMigrate { try old.run(willMigrate, in: session, configuration: configuration) }
            try rename?(session)
        }
        stage.didMigrate = { session in
            try finish?(session)
            if let didMigrate { try new.run(didMigrate, in: session, configuration: configuration) }
        }
        return stage
    }
}
