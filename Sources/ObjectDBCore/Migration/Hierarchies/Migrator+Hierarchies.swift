// What a migration does when classes change their places in a hierarchy, or properties change their classes.

extension Migrator {
    /// Throws if the model has a subclass of the file's in another table.
    /// - Parameter awaitingRenames: Whether to let pass what a new name for the root would explain.
    @_optimize(none)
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
    ///
    /// A class that is renamed later in the migration joins the model only then, and so this may have to run again.
    @_optimize(size)
    func moveProperties() throws(DatabaseError) {
        guard exchange(&hasPropertiesToMove, with: false) else { return }
        for present in new.catalog.storedClasses where present.table.hierarchy != nil {
            guard let entity = entity(of: present.table), let former = formerClasses[present.id] else { continue }
            var done = moves[present.id] ?? []
            for column in present.columns where entity[property: column.schema.name] != nil {
                let source = source(of: column, for: present, thatWas: former, in: entity)
                guard done.insert(PropertyMove(column: column.id, source: source?.id)).inserted else { continue }
                if let source {
                    guard source !== column, source !== notes(on: column).predecessor else { continue }
                    try move(source, to: column, at: present.ownRows)
                } else if !former.lineage.contains(column.declaringClass.id) {
                    for row in present.ownRows where !column.cells.isPresent(row) { try column.storeDefault(at: row) }
                }
            }
            moves[present.id] = done
        }
    }

    /// The column in which a class's objects have had their values of a property, if they have had any.
    private func source(of column: Column, for present: StoredClass, thatWas former: FormerClass, in entity: Entity)
        -> Column?
    {
        // A rename says where values go, whatever the names suggest.
        func isRenamed(_ column: Column) -> Bool { notes(on: column).original != nil && present.has(column) }
        if isRenamed(column), former.columns.contains(where: { $0.id == column.id }) { return column }
        let name = column.schema.name.unqualified(by: column.schema.owner)
        guard let origin = former.columns.last(where: { $0.name.unqualified(by: $0.owner) == name }),
            let source = present.table.columns.first(where: { $0.id == origin.id }), !isRenamed(source)
        else { return nil }
        // A class that the program lacks keeps to itself what only such classes declare.
        let isKept = !entity.classNames.contains(present.storedName) && !entity.governs(source.schema)
        return isKept && present.has(source) ? nil : source
    }

    /// Copies values to a column of another class. The source gives up what it owns when it is dropped or cleared.
    func move(_ source: Column, to column: Column, at rows: some Sequence<RowKey>) throws(DatabaseError) {
        // A later rename may keep the source, and the two must not share an embedded object.
        mayHaveOrphans = mayHaveOrphans || source.hasOwnedObjects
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
    @_optimize(size)
    func finishMovingClasses() throws(DatabaseError) {
        for present in new.catalog.storedClasses {
            guard let former = formerClasses[present.id] else { continue }
            // While it waited for its new name, a class may have inherited from yet others.
            let filled = present.table.columns.filter { column in
                moves[present.id]?.contains { $0.column == column.id } == true
            }
            let ancestors = Set(former.lineage + filled.map(\.declaringClass.id)).sorted()
            let left = ancestors.compactMap(present.table.storedClass).filter { !present.isKind(of: $0) }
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

    /// Removes the subclasses whose data was deleted, with their columns and the links that could lead only to them.
    @_optimize(none)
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
    @_optimize(none)
    func rename(_ subclass: StoredClass, to name: String) throws(DatabaseError) -> String? {
        let oldName = subclass.storedName
        let replaced = new.catalog.storedClass(storedAs: name)
        if let replaced {
            guard replaced.table === subclass.table, !replaced.isRoot else {
                return "it is a subclass of '\(subclass.table.name)', and '\(name)' is not"
            }
            let occupants = moves.isEmpty ? [replaced] : replaced.family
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
