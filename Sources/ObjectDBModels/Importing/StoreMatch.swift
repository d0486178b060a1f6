#if CoreDataImport
    internal import ObjectDBCoreData
    import ObjectDBCore

    /// A store of SwiftData's, read as one release of a program's classes.
    ///
    /// Each of the store's properties must be one of theirs. They may have more, which get their defaults.
    struct StoreMatch {
        private(set) var translation: StoreTranslation
        /// What the classes have gained or changed since the store was written.
        private(set) var changes: [String] = []
        let release: Release
        let layout: StoreLayout
        /// The store's properties, and those of the classes that they are.
        private(set) var pairs: [PropertyName: Property] = [:]

        init(_ store: CoreDataStore, as release: Release) throws(DatabaseError) {
            let written =
                if let recorded = store.recordedModel { recorded } else {
                    try ModelInference.model(of: store, from: Self.entities(of: release, for: store))
                }
            layout = try StoreLayout(of: store, writtenWith: written)
            (self.release, translation) = (release, StoreTranslation(layout))
            translation.model = release.model
            for entity in written.entities where !release.classes.contains(where: { $0.name == entity.name }) {
                guard try !layout.hasObjects(of: entity.name) else {
                    throw store.mismatch("it has objects of '\(entity.name)', and the model has no such class")
                }
                changes.append("'\(entity.name)' has been removed.")
            }
            for type in release.classes {
                if let entity = written[type.name] {
                    try match(type, to: entity)
                } else {
                    changes.append("'\(type.name)' is new.")
                }
            }
            // The file is to vouch for no value until the first opening has looked at them all.
            for entity in release.model.entities.indices {
                for place in release.model.entities[entity].properties.indices {
                    translation.model?.entities[entity].properties[place].history?.reader = nil
                }
            }
        }

        private mutating func match(_ type: _ModelClass, to entity: StoreEntity) throws(DatabaseError) {
            let store = layout.store
            guard entity.superentity == type.superclass?.name else {
                throw store.mismatch("'\(type.name)' has another superclass there")
            }
            let properties = type.ownProperties.filter { $0.codec != nil || $0.isRelationship }
            let written =
                entity.attributes.map { ($0.name, $0.formerName) }
                + entity.relationships.map { ($0.name, $0.formerName) }
            var unmatched = properties
            translation.requiredLinks += properties.filter(\.isRequiredToOne).map { PropertyName(type.name, $0.name) }
            for (name, _) in written {
                // A model goes on declaring a former name, perhaps when another property has it.
                let renamed = unmatched.firstIndex { property in
                    property.originalName == name && !written.contains { $0 == (property.name, name) }
                }
                let stored = PropertyName(entity.name, name)
                guard let place = renamed ?? unmatched.firstIndex(where: { $0.name == name }) else {
                    throw store.mismatch(
                        "no property of the model claims \(stored), in the column Z\(name.uppercased())")
                }
                let property = unmatched.remove(at: place)
                (translation.names[stored], pairs[stored]) = (property.name, property)
                do {
                    let isExact =
                        if let attribute = entity.attributes.first(where: { $0.name == name }) {
                            try match(property, to: attribute, named: stored)
                        } else {
                            try Self.match(property, to: entity.relationships.first { $0.name == name })
                        }
                    if !isExact || property.name != name { changes.append("'\(property.qualifiedName)' has changed.") }
                } catch {
                    throw store.mismatch("\(stored) cannot be read: \(error)")
                }
            }
            for property in unmatched {
                let needsValue =
                    !property.isRelationship && !property.isOptional && type.makeDefault(at: property.slot) == nil
                if needsValue, try layout.hasObjects(of: entity.name) {
                    throw store.mismatch("it has no column for '\(property.qualifiedName)', which has no default")
                }
                changes.append("'\(property.qualifiedName)' is new.")
            }
        }

        /// - Returns: Whether the attribute has not changed.
        private mutating func match(_ property: Property, to attribute: StoreAttribute, named name: PropertyName)
            throws(Misfit) -> Bool
        {
            guard let codec = property.codec else { throw Misfit("it is a relationship in the model") }
            let form = try ValueForm(of: property.valueType, codec: codec)
            let isChecked = codec.isFallible && codec.isAvailable()
            translation.converters[name] = { field in
                let value = try form.stored(field, codec: codec) {
                    try? property.owner.makeDefault(at: property.slot).flatMap(codec.decode(any:))
                }
                guard !value.isNull else {
                    guard let filling = property.isOptional ? .null : property.owner.makeDefault(at: property.slot)
                    else {
                        throw Misfit("it is nil, but the property is not optional and has no default")
                    }
                    return filling
                }
                if isChecked { _ = try property.read(value) }
                return value
            }
            return try form.isExactly(attribute)
        }

        /// - Returns: Whether the relationship has not changed.
        private static func match(_ property: Property, to relationship: StoreRelationship?) throws(Misfit) -> Bool {
            guard let relationship, property.isRelationship, property.target.name == relationship.destination,
                property.isToMany || !relationship.isToMany
            else {
                let kind = relationship?.isToMany == true ? "to-many" : "to-one"
                throw Misfit(
                    "it is a \(kind) relationship to '\(relationship?.destination ?? "")' there, but not in the model")
            }
            return property.isToMany == relationship.isToMany
        }

        /// What SwiftData would make of the classes.
        private static func entities(of release: Release, for store: CoreDataStore) throws(DatabaseError)
            -> [StoreEntity]
        {
            try release.classes.map { type throws(DatabaseError) in
                var entity = StoreEntity(name: type.name, superentity: type.superclass?.name)
                for property in type.ownProperties where property.isRelationship {
                    entity.relationships.append(
                        StoreRelationship(
                            name: property.name, formerName: property.originalName, destination: property.target.name,
                            inverse: property.inverse?.name, isToMany: property.isToMany))
                }
                for property in type.ownProperties where property.codec != nil {
                    do {
                        var attribute = try ValueForm(of: property.valueType, codec: property.codec).attribute(
                            named: property.name)
                        (attribute.formerName, attribute.isExternal) = (
                            property.originalName, property.hasExternalStorage
                        )
                        entity.attributes.append(attribute)
                    } catch {
                        throw store.mismatch("'\(property.qualifiedName)' cannot be read: \(error)")
                    }
                }
                return entity
            }
        }
    }
#endif
