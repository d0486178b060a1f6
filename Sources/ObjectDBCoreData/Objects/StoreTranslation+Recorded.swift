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
            let survey = try Survey(of: attribute, named: property, in: layout)
            let leaf = attribute.unwrapped
            var type = ColumnType(leaf.isCollection ? .string : leaf.kind.valueType)
            type.isOptional = attribute.isOptional || survey.hasNulls
            type.format = leaf.isCollection || leaf.kind == .composite ? .json : nil
            entity.properties.append(Entity.Property(name: attribute.name, type: type))
            entity.properties[entity.properties.count - 1].history = .init(formerName: attribute.formerName)
            names[property] = attribute.name
            converters[property] = { [isJSON = type.format == .json] field in
                guard isJSON, !field.isNull else { return field.onlyValue ?? .null }
                return .string(try survey.json(of: field, attribute, at: []))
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

/// What only an attribute's values tell about it.
private struct Survey {
    /// Whether it is nil in any object. Core Data does not hold a column to what the model says.
    private(set) var hasNulls: Bool = false
    /// The paths of the parts that are enums: every object has the name of one case in that case's column, or nothing.
    private var enums: Set<[String]> = []

    init(of attribute: StoreAttribute, named property: PropertyName, in layout: StoreLayout) throws(DatabaseError) {
        let rows = layout.numbers.rows(of: property.entity)
        var columns = (layout.columns[property] ?? []).map { $0?.quoted ?? "NULL" }[...]
        if !attribute.isOptional {
            let first =
                columns.isEmpty
                ? "NULL" : "max(" + (columns.map { "\($0) IS NOT NULL" } + ["0"]).joined(separator: ", ") + ")"
            hasNulls = try layout.store.database.hasRows(in: "\(rows) AND \(first) IS NOT 1")
        }
        try findEnums(in: attribute, at: [], columns: &columns, rows: rows, database: layout.store.database)
    }

    private mutating func findEnums(
        in part: StoreAttribute, at path: [String], columns: inout ArraySlice<String>, rows: String,
        database: any SQLDatabase
    ) throws(DatabaseError) {
        guard part.unwrapped.kind == .composite else {
            columns.removeFirst()
            return
        }
        if !part.elements.isEmpty, part.elements.allSatisfy({ $0.kind == .string }) {
            var isEnum = true
            let query = "SELECT DISTINCT \(columns.prefix(part.elements.count).joined(separator: ", ")) FROM \(rows)"
            // An enum has no more different rows than cases, and nil.
            try database.forEachRow(of: query + " LIMIT \(part.elements.count + 2)") { row in
                let filled = zip(part.elements, row).filter { $1 != .null }
                isEnum = isEnum && filled.count <= 1 && filled.allSatisfy { $0.name == $1.string }
            }
            if isEnum { enums.insert(path) }
        }
        for element in part.elements {
            try findEnums(in: element, at: path + [element.name], columns: &columns, rows: rows, database: database)
        }
    }

    /// What `Codable` would make of a field that is not nil.
    func json(of field: StoreField, _ part: StoreAttribute, at path: [String]) throws -> String {
        guard part.unwrapped.kind == .composite, case .parts(let parts) = field else {
            if part.unwrapped.isCollection, case .data(let blob)? = field.onlyValue {
                return try CollectionBlob.json(of: blob)
            }
            return try StoredJSON.text(of: field.onlyValue ?? .null)
        }
        let members = try zip(part.elements, parts.map(\.field)).filter { !$1.isNull }.sorted { $0.0.name < $1.0.name }
            .map { element, field in
                try StoredJSON.encode(element.name) + ":"
                    + (enums.contains(path) ? "{}" : json(of: field, element, at: path + [element.name]))
            }
        return "{\(members.joined(separator: ","))}"
    }
}
