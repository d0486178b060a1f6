// The edits that a migration makes to the classes of a schema. None needs a change to any row.

extension StoredSchema {
    /// A class of the entity's that is a subclass in another table, and the name of that table.
    func straySubclass(of entity: Entity) -> (name: String, root: String)? {
        for table in tables where table.name != entity.name {
            if let name = entity.classNames.first(where: table.hasSubclass) { return (name, table.name) }
        }
        return nil
    }

    /// Gives the subclasses in the entity's table the superclasses that they have in the model.
    mutating func arrangeSubclasses(of entity: Entity) {
        addSubclasses(of: entity)
        editSubclasses { subclass in
            subclass.superclass =
                entity.subclasses.first { $0.name == subclass.name }?.superclass ?? subclass.superclass
        }
    }

    /// Renames a root or a subclass, wherever its name is used.
    @_optimize(none)
    mutating func renameClass(_ oldName: String, to newName: String) {
        for position in tables.indices where tables[position].name == oldName { tables[position].name = newName }
        editSubclasses { subclass in
            if subclass.name == oldName { subclass.name = newName }
            if subclass.superclass == oldName { subclass.superclass = newName }
        }
        editColumns { column in
            if column.type.target == oldName {
                column.type.target = newName
                if let inverse = column.inverse, inverse != inverse.unqualified(by: oldName) {
                    column.inverse = inverse.unqualified(by: oldName).qualified(by: newName)
                }
            }
            guard column.owner == oldName else { return }
            column.name = column.name.unqualified(by: oldName).qualified(by: newName)
            column.owner = newName
        }
    }

    /// Removes a subclass that has no rows and no columns. Its superclass takes its place.
    @_optimize(none)
    mutating func removeSubclass(_ name: String) {
        guard let position = tables.firstIndex(where: { $0.hasSubclass(name) }) else { return }
        let superclass = tables[position].lineage(of: name)[1]
        editSubclasses { if $0.superclass == name { $0.superclass = superclass } }
        editColumns { if $0.type.target == name { $0.type.target = superclass } }
        tables[position].subclasses?.removeAll { $0.name == name }
        guard tables[position].parentage.isEmpty else { return }
        tables[position].subclasses = nil
        tables[position].columns.removeAll { $0.name == ColumnSchema.classColumnName }
    }

    private mutating func editSubclasses(_ edit: (inout SubclassSchema) -> Void) {
        for position in tables.indices {
            guard var subclasses = tables[position].subclasses else { continue }
            for place in subclasses.indices { edit(&subclasses[place]) }
            tables[position].subclasses = subclasses
        }
    }

    private mutating func editColumns(_ edit: (inout ColumnSchema) -> Void) {
        for position in tables.indices {
            for place in tables[position].columns.indices { edit(&tables[position].columns[place]) }
        }
    }
}
