import ObjectDBCore

extension Model {
    /// The engine's description of the classes. It throws a list of what keeps them from being stored.
    init(_ classes: [_ModelClass], version: SchemaVersion) throws(DatabaseError) {
        let faults = classes.flatMap { $0.faults + $0.unstoredFaults }
        guard faults.isEmpty else { throw DatabaseError(.invalidSchema, "The model is not valid:", list: faults) }
        self.init(version: version, entities: classes.map(\.entity))
    }

    subscript(property: Property) -> Entity.Property? {
        self[entity: property.owner.root.name]?[property: property.columnName]
    }
}

extension _ModelClass {
    /// The default of an attribute, or nil if it has none.
    func makeDefault(at slot: Int) -> Value? {
        try? properties[slot].storedValue(of: makeBlank()._modelState.slots[slot])
    }

    fileprivate var unstoredFaults: [String] {
        properties.filter { $0.codec == nil && !$0.isRelationship }.compactMap { property in
            guard property.isEphemeral else {
                return
                    "'\(property.qualifiedName)' cannot be encoded off its actor. Mark \(property.valueType) nonisolated."
            }
            guard case .unloaded = makeBlank()._modelState.slots[property.slot] else { return nil }
            return "'\(property.qualifiedName)' is ephemeral, so it needs a default value."
        }
    }

    fileprivate var entity: Entity {
        let values = ownProperties.compactMap { property in
            property.codec.map {
                var value = Entity.Property(
                    name: property.name, type: $0.columnType, defaultValue: defaultValue(at: property.slot))
                value.history = property.history
                return value
            }
        }
        let links = ownProperties.filter(\.isRelationship).map { property in
            let type = ColumnType(
                .link, isOptional: !property.isToMany, shape: property.isToMany ? .list : .single,
                target: property.target.name)
            let rule = DeleteRule(rawValue: property.deleteRule.rawValue) ?? .nullify
            var link = Entity.Property(name: property.name, type: type, onDelete: rule)
            (link.inverse, link.history) = (property.inverse?.columnName, property.history)
            return link
        }
        var entity = Entity(name: name, properties: values + links, indexes: indexes)
        if let superclass { entity.superclass = superclass.name } else { entity.addGeneratedKey() }
        return entity
    }

    /// A default that differs between fresh objects, such as `UUID()`, is made anew for each existing row.
    private func defaultValue(at slot: Int) -> Entity.Property.Default {
        let samples = (0..<3).map { _ in makeDefault(at: slot) }
        return samples.allSatisfy { $0 == samples[0] }
            ? .constant(samples[0] ?? .null) : .generated { self.makeDefault(at: slot) ?? .null }
    }
}
