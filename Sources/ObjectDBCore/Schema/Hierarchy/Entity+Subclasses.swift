extension Entity: ClassTree {
    /// A class whose objects are rows of its root's table.
    package struct Subclass: Sendable {
        /// Its name in the file.
        package var name: String
        /// The name that the program and its queries use.
        package var modelName: String
        /// The stored name of the class that it inherits from.
        package var superclass: String

        package init(name: String, modelName: String? = nil, superclass: String) {
            self.name = name
            self.modelName = modelName ?? name
            self.superclass = superclass
        }
    }

    package var parentage: [(name: String, superclass: String)] { subclasses.map { ($0.name, $0.superclass) } }

    /// The property that a class declares or inherits under a stored name.
    func property(_ name: String, inClass className: String) -> Property? {
        names(of: name, inClass: className).lazy.compactMap { self[property: $0] }.first
    }

    /// Whether the program has a say over a column. It has none over those of the subclasses that it lacks.
    func governs(_ column: ColumnSchema) -> Bool {
        column.owner.map(hasSubclass) ?? (column.name != ColumnSchema.classColumnName)
    }

    /// The roots among `classes`, each with its subclasses folded in. A class with no root is left as it is.
    static func folding(_ classes: [Entity]) -> [Entity] {
        guard classes.contains(where: { $0.superclass != nil }) else { return classes }
        var roots = classes.filter { $0.superclass == nil }
        var waiting = classes.filter { $0.superclass != nil }
        func root(for subclass: Entity) -> Int? {
            roots.firstIndex { $0.classNames.contains(subclass.superclass ?? "") }
        }
        while let next = waiting.firstIndex(where: { root(for: $0) != nil }), let place = root(for: waiting[next]) {
            roots[place].fold(waiting.remove(at: next))
        }
        return roots + waiting
    }

    private mutating func fold(_ subclass: Entity) {
        let owner = subclass.name
        subclasses.append(Subclass(name: owner, modelName: subclass.modelName, superclass: subclass.superclass ?? name))
        for var property in subclass.properties {
            property.name = property.name.qualified(by: owner)
            property.modelName = property.modelName.qualified(by: owner)
            property.owner = owner
            properties.append(property)
        }
        for var index in subclass.indexes {
            index.columns = index.columns.map { property($0, inClass: owner)?.name ?? $0 }
            if !indexes.contains(index) { indexes.append(index) }
        }
        for var named in subclass.backlinks {
            named.name = named.name.qualified(by: owner)
            named.owner = owner
            backlinks.append(named)
        }
    }
}

extension Model {
    /// The entity whose table holds a class, be that its root or a subclass.
    package func entity(holding className: String) -> Entity? {
        self[entity: className] ?? entities.first { $0.hasSubclass(className) }
    }

    /// What keeps an entity's subclasses from being stored.
    @_optimize(size)
    func hierarchyFaults(in entity: Entity) -> [String] {
        if let missing = entity.superclass {
            return ["'\(entity.modelName)' inherits from '\(missing)', which is not in the schema."]
        }
        var faults = entity.subclasses.filter { entity.lineage(of: $0.name).last != entity.name }.map {
            "'\($0.modelName)' does not inherit from '\(entity.modelName)'."
        }
        if entity.isEmbedded, !entity.subclasses.isEmpty {
            faults.append("'\(entity.modelName)' is embedded, and so cannot share its table with subclasses.")
        }
        if entity[property: ColumnSchema.classColumnName] != nil, !entity.subclasses.isEmpty {
            faults.append(
                "'\(entity.modelName)' has subclasses, which need the name '\(ColumnSchema.classColumnName)'.")
        }
        for property in entity.properties {
            guard let owner = property.owner else { continue }
            let names = entity.names(of: property.name.unqualified(by: owner), inClass: owner)
            if !entity.hasSubclass(owner) || names.first != property.name {
                faults.append("'\(property.modelName)' belongs to no subclass of '\(entity.modelName)'.")
            } else if !allowsHiddenProperties, names.dropFirst().contains(where: { entity[property: $0] != nil }) {
                faults.append("'\(property.modelName)' has the stored name of a property that it inherits.")
            } else if entity.indexes.contains(Entity.Index([property.name], kind: .primaryKey)) {
                faults.append(
                    "'\(property.modelName)' cannot be a primary key. Only '\(entity.modelName)' can have one.")
            }
        }
        return faults
    }
}
