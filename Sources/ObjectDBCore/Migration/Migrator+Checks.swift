// The checks that stand between the program's code and the dropping of columns.

extension Migrator {
    @_optimize(none)
    func checkThatNothingIsLost() throws(DatabaseError) {
        var faults = unknownClasses.sorted { $0.key < $1.key }.compactMap(fault(withUnknownClass:use:))
        for table in tables where !notes(on: table).isDropped {
            guard let entity = entity(of: table) else {
                if notes(on: table).wasRenamed || !notes(on: table).formerNames.isEmpty {
                    faults.append("A rename ends in class '\(table.name)', which is not in the model.")
                }
                continue
            }
            faults += renameFaults(in: table, of: entity)
            faults += table.columns.compactMap(fault(in:))
        }
        guard faults.isEmpty else {
            throw DatabaseError(
                .migration, "The migration to version \(model.version) would lose data, and was not made:", list: faults
            )
        }
    }

    /// A class may be unknown because the file is older than it. It is a fault when it looks like a typing error.
    private func fault(withUnknownClass name: String, use: UnknownClassUse) -> String? {
        switch use {
        case .altered:
            return "A property of class '\(name)' is renamed, but neither the file nor the model has that class."
        case .enumerated:
            let meant = tables.first {
                $0.name.difference(from: name).count <= 2 && lostProperty(of: $0) != nil
            }
            guard let meant, let lost = lostProperty(of: meant) else { return nil }
            return "Class '\(name)' is enumerated, but does not exist, and '\(lost.qualifiedName)' would be dropped. "
                + "Check the spelling, or \(Self.advice(toDiscard: lost.name, of: meant))."
        case .renamed:
            guard let target = storedClass(named: name)?.table else {
                return "Class '\(name)' is renamed to '\(formerClassNames[name] ?? "")', which is not in the model."
            }
            guard old.table(target.id) == nil,
                let left = tables.first(where: { entity(of: $0) == nil && $0.count > 0 })
            else { return nil }
            return "Class '\(name)' is renamed, but is not in the file, and the objects of '\(left.name)' would be "
                + "left behind. Check the spelling, or call deleteData(forType: \"\(left.name)\")."
        }
    }

    private func renameFaults(in table: Table, of entity: Entity) -> [String] {
        let history = notes(on: table)
        var faults = Set(history.formerNames.values).subtracting(history.discarded).sorted()
            .filter { entity[property: $0] == nil }
            .map { name in
                "A property is renamed to '\(table.name).\(name)', which is not in the model. Check the spelling, or "
                    + "\(Self.advice(toDiscard: name, of: table))."
            }
        // With no objects to enumerate, the program had no chance to set the name.
        guard table.count > 0 || !history.wasEnumerated else { return faults }
        if let missing = history.missingSource, let lost = lostProperty(of: table) {
            faults.append(
                "'\(table.name).\(missing)' is renamed, but is not in the file, and '\(lost.qualifiedName)' would be "
                    + "dropped. Check the spelling, or \(Self.advice(toDiscard: lost.name, of: table)).")
        }
        return faults
    }

    @_optimize(none)
    private func fault(in column: Column) -> String? {
        let notes = notes(on: column)
        let advice = Self.advice(toDiscard: column.name, of: column.table)
        let stored = notes.predecessor.map(self.notes(on:)) ?? notes
        if let original = stored.original, !stored.isHeld,
            notes.predecessor != nil || original.type.isOptional && !column.type.isOptional
        {
            return "'\(column.table.name).\(original.name)' cannot be renamed to '\(column.name)', since its type "
                + "would change from \(original.type) to \(column.type). Copy the values, or use a migration step for "
                + "each change."
        }
        guard !self.notes(on: column.table).discarded.contains(column.schema.name) else { return nil }
        if notes.isHeld, notes.original == nil {
            return "'\(column.qualifiedName)' is set, but is not in the file or the model, and no rename claims it. "
                + "Check the spelling, or \(advice)."
        }
        // A collection is changed in place, and never set.
        let unset = notes.unconverted.members.first { row in
            column.table.contains(row.key) && !notes.written.contains(row)
                && (!column.type.isCollection || column.collection(at: row.key).count == 0)
        }
        guard let unset, let predecessor = notes.predecessor else { return nil }
        return "'\(column.qualifiedName)' has changed from \(predecessor.type) to \(column.type), which cannot hold "
            + "\(predecessor.contents(at: unset.key)). Set it on every such object, or \(advice)."
    }

    /// A stored property that the class is about to lose without the program having said so.
    private func lostProperty(of table: Table) -> Column? {
        guard let entity = entity(of: table), let before = old.table(table.id) else { return nil }
        return table.columns.first { column in
            before.column(storedAs: column.schema.name)?.id == column.id && entity.governs(column.schema)
                && entity[property: column.schema.name] == nil
                && !notes(on: table).discarded.contains(column.schema.name)
        }
    }

    private static func advice(toDiscard name: String, of table: Table) -> String {
        let column = table.column(storedAs: name)
        let (type, property) = (column?.declaringClass.name ?? table.name, column?.propertyName ?? name)
        return "call discardProperty(onType: \"\(type)\", named: \"\(property)\")"
    }
}
