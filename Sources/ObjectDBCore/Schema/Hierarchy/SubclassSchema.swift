/// A subclass as the file records it.
package struct SubclassSchema: Equatable, Codable, Sendable {
    /// What the class column holds in its rows.
    package let id: SchemaID
    package var name: String
    package var superclass: String
}

extension ColumnSchema {
    /// The column that holds the id of each row's subclass, or null for the root. So opting in touches no root's row.
    package static let classColumnName: String = "$class"
}

extension TableSchema: ClassTree {
    package var parentage: [(name: String, superclass: String)] { subclasses?.map { ($0.name, $0.superclass) } ?? [] }

    /// The column of the property that a class declares or inherits under a stored name.
    package func column(_ name: String, inClass className: String) -> ColumnSchema? {
        names(of: name, inClass: className).lazy.compactMap { self[column: $0] }.first
    }
}

extension StoredSchema {
    /// The table that holds a class, be that its root or a subclass.
    package func table(holding className: String) -> TableSchema? {
        self[table: className] ?? tables.first { $0.hasSubclass(className) }
    }

    /// Gives the entity's table the subclasses that are new to the file, with their columns. It touches no row.
    mutating func addSubclasses(of entity: Entity) {
        for subclass in entity.subclasses where table(holding: subclass.name) == nil {
            guard let position = tables.firstIndex(where: { $0.name == entity.name }) else { return }
            addSubclass(subclass.name, of: subclass.superclass, toTableAt: position)
            for property in entity.properties where property.owner == subclass.name {
                let column = ColumnSchema(id: makeID(), for: property)
                tables[position].columns.append(column)
            }
        }
    }

    mutating func addSubclass(_ name: String, of superclass: String, toTableAt position: Int) {
        if tables[position][column: ColumnSchema.classColumnName] == nil {
            let type = ColumnType(.int, isOptional: true)
            let column = ColumnSchema(id: makeID(), name: ColumnSchema.classColumnName, type: type)
            tables[position].columns.append(column)
        }
        let subclass = SubclassSchema(id: makeID(), name: name, superclass: superclass)
        tables[position].subclasses = (tables[position].subclasses ?? []) + [subclass]
    }

    /// The classes of an entity that the file has in another table, or under another superclass, each as a sentence.
    func hierarchyDifferences(from entity: Entity) -> [String] {
        entity.classNames.compactMap { name in
            guard let table = table(holding: name) else { return nil }
            let (old, new) = (table.lineage(of: name).dropFirst().first, entity.lineage(of: name).dropFirst().first)
            guard old != new else { return nil }
            return new.map { "Class '\(name)' has become a subclass of '\($0)'." }
                ?? "Class '\(name)' has stopped being a subclass of '\(old ?? "")'."
        }
    }
}
