import ObjectDBCore

/// The changes of type and optionality on the way to a release. The engine makes those that lose nothing.
struct Conversions {
    private let release: Release
    private let migrator: Migrator

    init(to release: Release, by migrator: Migrator) {
        self.release = release
        self.migrator = migrator
    }

    /// Throws a list of the changes that cannot be made, and makes those that the engine cannot.
    func run() throws {
        var faults: [String] = []
        var wrapped: [Property] = []
        for type in release.classes {
            guard let old = migrator.old.catalog.storedClass(storedAs: type.name),
                old.ownRows.contains(where: { _ in true })
            else { continue }
            for property in type.properties {
                guard let wanted = release.model[property]?.type else { continue }
                let column = old.column(storedAs: property.name)
                if let column, let loss = loss(converting: column, of: old, to: wanted) {
                    faults.append("'\(property.qualifiedName)' has changed from \(column.type) to \(wanted)\(loss).")
                } else if !wanted.isOptional, property.codec.map({ $0.kind != .primitive }) == true,
                    type.makeDefault(at: property.slot) == nil,
                    column.map({ column in old.ownRows.contains { !column.cells.isPresent($0) } }) ?? true
                {
                    faults.append(
                        "'\(property.qualifiedName)' is required, but has no default for the objects that lack it.")
                } else if let column, wanted.format == .json, column.type.format != .json, !wrapped.contains(property) {
                    wrapped.append(property)
                }
            }
        }
        guard faults.isEmpty else {
            throw DatabaseError(
                .migration,
                "These changes cannot be made automatically. Add a new property with a default, and fill it in a "
                    + "custom stage:",
                list: faults)
        }
        for property in wrapped { try wrapInArray(property) }
    }

    /// Makes each value the only element of an array. The last check of the migration finds if the type is not one.
    private func wrapInArray(_ property: Property) throws {
        var outcome: Result<Void, any Error> = .success(())
        try migrator.enumerate(property.owner.name) { old, new, row in
            guard case .success = outcome, let new,
                let column = old?.storedClass(at: row).column(storedAs: property.name),
                column.type.format != .json, case let value = column.value(at: row), !value.isNull
            else { return }
            outcome = Result {
                try migrator.column(toSet: property.name, of: new, at: row)?.set(
                    .string("[\(StoredJSON.text(of: value))]"), at: row)
            }
        }
        try outcome.get()
    }

    /// The end of a sentence that says what would be lost, or nil if nothing would.
    private func loss(converting column: Column, of storedClass: StoredClass, to wanted: ColumnType) -> String? {
        let old = column.type
        guard
            (old.value, old.shape, old.target, old.format) != (wanted.value, wanted.shape, wanted.target, wanted.format)
        else { return nil }
        // A link may come to hold a superclass of what it held.
        let targets = old.target.map { release.model.entity(holding: $0)?.lineage(of: $0) ?? [$0] } ?? []
        let keepsTargets = wanted.target.map(targets.contains) ?? targets.isEmpty
        for row in storedClass.ownRows {
            let values = column.values(at: row).filter { !$0.isNull }
            guard let value = values.first else { continue }
            if !keepsTargets || old.format == .json { return "" }
            if values.count > 1, !wanted.isCollection { return ", but an object has \(values.count) of them" }
            if wanted.format != .json, value.converted(to: wanted.value) == nil {
                return ", which cannot hold \(value)"
            }
        }
        return nil
    }
}
