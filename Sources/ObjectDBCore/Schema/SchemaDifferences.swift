extension TableSchema {
    /// The ways in which `entity` differs from this table that call for a migration, each as a sentence.
    ///
    /// Indexes, unique constraints, delete rules and the order of properties change without one.
    /// - Parameter ignoringRemovals: Whether columns that the entity lacks are harmless, as they are to a reader.
    @_optimize(size)
    package func differences(from entity: Entity, ignoringRemovals: Bool = false) -> [String] {
        var differences: [String] = []
        if isEmbedded != entity.isEmbedded {
            differences.append("Class '\(name)' has \(isEmbedded ? "stopped being" : "become") embedded.")
        }
        // A new subclass needs no migration, any more than a new class does.
        for property in entity.properties where property.owner.map(hasSubclass) ?? true {
            let place = property.name.qualified(by: property.owner == nil ? name : nil)
            guard let column = self[column: property.name] else {
                differences.append("Property '\(place)' has been added.")
                continue
            }
            if column.type != property.type {
                differences.append(
                    "Property '\(place)' has changed from \(column.type) to \(property.type).")
            }
        }
        for column in columns where !ignoringRemovals && entity.governs(column) && entity[property: column.name] == nil
        {
            let place = column.name.qualified(by: column.owner == nil ? name : nil)
            differences.append("Property '\(place)' has been removed.")
        }
        if primaryKey?.name != entity.primaryKey {
            let keys = [primaryKey?.name, entity.primaryKey].map { $0.map { "'\($0)'" } ?? "none" }
            differences.append("The primary key of '\(name)' has changed from \(keys[0]) to \(keys[1]).")
        }
        return differences
    }
}

extension StoredSchema {
    /// The differences of every class that both the file and `model` have. Either may have classes of its own.
    package func differences(from model: Model, ignoringRemovals: Bool = false) -> [String] {
        model.entities.flatMap {
            hierarchyDifferences(from: $0)
                + (self[table: $0.name]?.differences(from: $0, ignoringRemovals: ignoringRemovals) ?? [])
        }
    }
}
