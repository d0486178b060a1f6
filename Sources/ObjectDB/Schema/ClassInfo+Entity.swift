import ObjectDBCore

extension ClassInfo {
    /// The class as the engine needs to know it, without what it inherits from a class that it is stored with.
    var entity: Entity {
        // Comparing several instances tells a default such as `UUID()` from a constant.
        let samples = (0..<8).map { _ in type.init(_blank: ()) }
        let stored = zip(properties, slots).dropFirst(inheritedCount).filter { !$0.0.isBacklinks }.map {
            property, slot in
            Entity.Property(
                name: property.columnName, modelName: property.name, type: property.type,
                onDelete: property.options.contains(.cascade)
                    ? .cascade : property.options.contains(.deny) ? .deny : .nullify,
                defaultValue: defaultValue(of: property, in: slot, samples: samples),
                linksToValues: slot.valueType._type.isCustomObject)
        }
        let backlinks = properties.dropFirst(inheritedCount).filter(\.isBacklinks).map {
            Entity.Backlinks(name: $0.name, table: $0.type.target ?? "", column: $0.columnName)
        }
        var entity = Entity(
            name: storedName, modelName: name, isEmbedded: isEmbedded, properties: stored, indexes: indexes,
            backlinks: backlinks)
        entity.superclass = superclass?.storedName
        return entity
    }

    private var inheritedCount: Int { superclass?.properties.count ?? 0 }

    private var indexes: [Entity.Index] {
        var indexes = properties.compactMap { property in
            if property.options.contains(.primaryKey) { return Entity.Index([property.columnName], kind: .primaryKey) }
            if property.options.contains(.unique) { return Entity.Index([property.columnName], kind: .unique) }
            return property.options.contains(.indexed) ? Entity.Index([property.columnName]) : nil
        }
        indexes += properties.filter { $0.options.contains(.fullText) }.map {
            Entity.Index([$0.columnName], kind: .text)
        }
        // A name that is not a property's is passed on as it is, for the engine to report.
        if let key = (type as? Object.Type)?.primaryKey(), position(of: key) == nil {
            indexes.append(Entity.Index([key], kind: .primaryKey))
        }
        for (lists, kind) in [(type.uniqueConstraints(), IndexKind.unique), (type.compoundIndexes(), .plain)] {
            for names in lists {
                let index = Entity.Index(names.map(columnName), kind: kind)
                if !indexes.contains(index) { indexes.append(index) }
            }
        }
        return indexes
    }

    private func columnName(of name: String) -> String {
        position(of: name).flatMap { properties[$0].isBacklinks ? nil : properties[$0].columnName } ?? name
    }

    private func defaultValue(of property: PropertyInfo, in slot: PropertySlot, samples: [ObjectBase])
        -> Entity.Property.Default
    {
        let sample = slot.unmanagedDatum(in: samples[0])
        if property.type.isCollection, sample.elements?.isEmpty ?? sample.entries?.isEmpty ?? true {
            return .constant(.null)
        }
        guard sample.scalar != nil else {
            return .composite { [type] () throws(DatabaseError) in
                try Contents(slot.unmanagedDatum(in: type.init(_blank: ())))
            }
        }
        let values = samples.map { slot.unmanagedDatum(in: $0).scalar ?? .null }
        guard values.contains(where: { !$0.isIdentical(to: values[0]) }) else { return .constant(values[0]) }
        return .generated { [type] in slot.unmanagedDatum(in: type.init(_blank: ())).scalar ?? .null }
    }
}
