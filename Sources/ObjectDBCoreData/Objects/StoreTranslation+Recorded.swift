import ObjectDBCore

extension StoreTranslation {
    /// Opens a store to be converted by the model that it records, into the form that a `ModelContainer` keeps.
    ///
    /// That model does not name Swift's types, so a struct becomes JSON with the names of its fields.
    package static func open(_ file: ForeignFile) throws(DatabaseError) -> (any ForeignStore)? {
        guard let store = try CoreDataStore(file) else { return nil }
        guard let recorded = store.recordedModel else {
            throw store.unknown("it is too old to record its model. Open it with a ModelContainer that has its classes")
        }
        var translation = StoreTranslation(try StoreLayout(of: store, writtenWith: recorded))
        let entities = try recorded.entities.sorted { $0.name < $1.name }.map { entity throws(DatabaseError) in
            try translation.add(entity)
        }
        translation.model = Model(version: store.version ?? SchemaVersion(0), entities: entities)
        return translation
    }

    private mutating func add(_ source: StoreEntity) throws(DatabaseError) -> Entity {
        var entity = Entity(name: source.name, properties: [])
        entity.superclass = source.superentity
        if source.superentity == nil { entity.addGeneratedKey() }
        for attribute in source.attributes {
            let property = PropertyName(source.name, attribute.name)
            let survey = try EnumSurvey(of: attribute, named: property, in: layout)
            let leaf = attribute.unwrapped
            let isJSON = leaf.collectionType != nil || leaf.kind == .composite
            var type = ColumnType(isJSON ? .string : leaf.kind.valueType, isOptional: attribute.isOptional)
            type.format = isJSON ? .json : nil
            if !type.isOptional, !survey.isStruct(attribute, at: []) {
                type.isOptional = try layout.hasNulls(in: property)
            }
            entity.properties.append(Entity.Property(name: attribute.name, type: type))
            entity.properties[entity.properties.count - 1].history = .init(formerName: attribute.formerName)
            names[property] = attribute.name
            converters[property] = { field in
                try isJSON
                    ? survey.json(of: field, attribute, at: []).map(Value.string) ?? .null : field.onlyValue ?? .null
            }
        }
        for relationship in source.relationships {
            names[PropertyName(source.name, relationship.name)] = relationship.name
            entity.properties.append(link(for: relationship))
        }
        entity.indexes += source.uniqueTuples.map { Entity.Index($0, kind: .unique) }
        return entity
    }

    private func link(for relationship: StoreRelationship) -> Entity.Property {
        let type = ColumnType(
            .link, isOptional: !relationship.isToMany, shape: relationship.isToMany ? .list : .single,
            target: relationship.destination)
        var link = Entity.Property(name: relationship.name, type: type, onDelete: relationship.deleteRule)
        link.history = ColumnSchema.History(formerName: relationship.formerName)
        link.inverse = layout.model.inverse(of: relationship).map { owner, inverse in
            inverse.name.qualified(by: layout.model[owner]?.superentity == nil ? nil : owner)
        }
        return link
    }
}
