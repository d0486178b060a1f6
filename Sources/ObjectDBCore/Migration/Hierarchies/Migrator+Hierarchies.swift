// What a migration does when classes change their places in a hierarchy, or properties change their classes.

extension Migrator {
    /// Throws if the model has a subclass of the file's in another table.
    /// - Parameter awaitingRenames: Whether to let pass what a new name for the root would explain.
    func checkThatSubclassesStay(awaitingRenames: Bool) throws(DatabaseError) {
        for entity in model.entities {
            guard let (name, root) = new.schema.straySubclass(of: entity) else { continue }
            let mayBeRenamed = model.entity(holding: root) == nil && new.schema.table(holding: entity.name) == nil
            guard !awaitingRenames || !mayBeRenamed else { continue }
            let advice =
                mayBeRenamed
                ? "If '\(root)' has a new name, call renameType."
                : "Copy its objects to a class of another name, and delete its data."
            throw DatabaseError(
                .migration, "Class '\(name)' is stored as a subclass of '\(root)', and cannot stop being one. \(advice)"
            )
        }
    }

    /// Gives each object the values of the properties that it now has from another class, or else their defaults.
    func moveProperties() throws(DatabaseError) {
        guard !exchange(&hasMovedProperties, with: true) else { return }
        for present in new.catalog.storedClasses where present.table.hierarchy != nil {
            guard let entity = entity(of: present.table), let former = formerClasses[present.id] else { continue }
            for column in present.columns where entity[property: column.schema.name] != nil {
                let name = column.schema.name.unqualified(by: column.schema.owner)
                let origin = former.columns.last { $0.name.unqualified(by: $0.owner) == name }
                // A class that the program lacks keeps to itself what it declares.
                if let origin, entity.classNames.contains(present.storedName) || entity.governs(origin),
                    let source = present.table.columns.first(where: { $0.id == origin.id })
                {
                    guard source !== column, source !== notes(on: column).predecessor else { continue }
                    try move(source, to: column, at: present.ownRows)
                } else if !former.lineage.contains(column.declaringClass.id) {
                    for row in present.ownRows where !column.cells.isPresent(row) { try column.storeDefault(at: row) }
                }
            }
        }
    }

    /// Copies values to a column of another class. The source gives up what it owns when it is dropped or cleared.
    func move(_ source: Column, to column: Column, at rows: some Sequence<RowKey>) throws(DatabaseError) {
        for row in rows where column.applies(to: row) {
            let contents = source.contents(at: row)
            // The default stands in for nil.
            if case .value(.null) = contents, !column.type.isOptional, !column.isCollection { continue }
            guard try column.store(contents, at: row, makingObjects: false) else {
                throw DatabaseError(
                    .migration,
                    "'\(source.qualifiedName)' has become '\(column.qualifiedName)' of type \(column.type), which "
                        + "cannot hold \(contents). Use a migration step for each change.")
            }
            notes(on: column).unconverted.remove(RowID(table: column.table.id, key: row))
        }
    }

    /// Clears what objects had from classes that they no longer inherit from, and checks the links to them.
    func finishMovingClasses() throws(DatabaseError) {
        for present in new.catalog.storedClasses {
            guard let former = formerClasses[present.id] else { continue }
            let left = former.lineage.compactMap(present.table.storedClass).filter { !present.isKind(of: $0) }
            for column in present.table.columns where left.contains(column.declaringClass) {
                for row in present.ownRows { column.clear(row) }
                mayHaveOrphans = mayHaveOrphans || column.type.canHoldLinks
            }
            for column in present.table.incomingColumns where column.targetClass.map(left.contains) == true {
                guard present.ownRows.contains(where: { !column.rows(linkingTo: $0).isEmpty }) else { continue }
                throw DatabaseError(
                    .migration,
                    "'\(column.qualifiedName)' links to an object of class '\(present.name)', which no longer inherits "
                        + "from '\(column.type.target ?? "")'. Remove the link in the migration.")
            }
        }
    }

    /// Gives the subclasses that the model lacks their delete rules back, since this program can delete their objects.
    func restoreRulesOfUnknownSubclasses() throws(DatabaseError) {
        for former in formerClasses.values.flatMap(\.columns) where former.owner != nil && former.onDelete != .nullify {
            guard let column = tables.flatMap(\.columns).first(where: { $0.id == former.id }),
                entity(of: column.table)?.governs(column.schema) != true, column.schema.onDelete != former.onDelete
            else { continue }
            try edit(column) { $0.onDelete = former.onDelete }
        }
    }

    /// Removes the subclasses whose data was deleted, with their columns and the links that could lead only to them.
    func dropSubclasses() throws(DatabaseError) {
        let leaving = new.catalog.storedClasses.filter { droppedSubclasses.contains($0.id) }
        guard !leaving.isEmpty else { return }
        try drop(
            tables.flatMap(\.columns).filter {
                leaving.contains($0.declaringClass) || $0.targetClass?.family.allSatisfy(leaving.contains) == true
            })
        let names = leaving.map(\.storedName)
        try new.catalog.changeSchema { schema in
            for name in names { schema.removeSubclass(name) }
        }
    }

    /// Gives a subclass's objects to the class of another name in the same table. It touches no row.
    /// - Returns: What stands in the way, if anything does.
    func rename(_ subclass: StoredClass, to name: String) throws(DatabaseError) -> String? {
        let oldName = subclass.storedName
        let replaced = new.catalog.storedClass(storedAs: name)
        if let replaced {
            guard replaced.table === subclass.table, !replaced.isRoot else {
                return "it is a subclass of '\(subclass.table.name)', and '\(name)' is not"
            }
            let occupants = hasMovedProperties ? replaced.family : [replaced]
            guard occupants.allSatisfy({ !$0.ownRows.contains { _ in true } }) else {
                return "'\(name)' has objects of its own. Call renameType first"
            }
            try drop(subclass.table.columns.filter { $0.declaringClass == replaced })
        }
        try restoreLinks(retargetedFrom: oldName, to: name)
        try new.catalog.changeSchema { schema in
            for position in schema.tables.indices {
                schema.tables[position].subclasses?.removeAll { $0.id == replaced?.id }
            }
            schema.renameClass(oldName, to: name)
        }
        try addModel()
        return nil
    }
}

extension Column {
    /// Empties a row's value or collection, and deletes nothing that it owns.
    fileprivate func clear(_ row: RowKey) {
        guard isCollection else { return replace(value(at: row), with: .null, at: row) }
        for value in values(at: row) { backlinks?.remove(value, from: row) }
        collections.erase(row)
        didChange(row)
    }
}
