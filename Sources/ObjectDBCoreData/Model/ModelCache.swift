import ObjectDBCore

/// Reads the archived model that a store keeps in `Z_MODELCACHE`.
struct ModelCache {
    static let sizeLimit: Int = 16 << 20
    /// An archive can use one object many times, so its size alone is no bound.
    private static let nameLimit: Int = 200_000
    private static let nameSizeLimit: Int = 1024
    private static let externalFlag: Int64 = 4

    private let store: CoreDataStore
    private var nameCount: Int = 0

    static func read(_ root: ArchivedObject, of store: CoreDataStore) throws(DatabaseError) -> StoreModel {
        var cache = ModelCache(store: store)
        guard let archived = entities(in: root),
            archived.count <= StoreModel.entityLimit
        else { throw store.damage("its model has no list of entities") }
        let entities = try archived.map { entity throws(DatabaseError) in try cache.entity(entity) }
        guard let model = StoreModel(entities, isRecorded: true) else {
            throw store.damage("the entities of its model do not form hierarchies")
        }
        return model
    }

    /// Whether the app had classes of Core Data's kind, whose names SwiftData leaves out.
    static func namesClasses(_ root: ArchivedObject) -> Bool {
        entities(in: root)?.contains { ![nil, "NSManagedObject"].contains($0["NSClassNameForEntity"]?.string) } == true
    }

    private static func entities(in root: ArchivedObject) -> [ArchivedObject]? {
        (root["NSEntities"]?["values"] ?? root["NSEntities"])?.elements
    }

    private mutating func entity(_ archived: ArchivedObject) throws(DatabaseError) -> StoreEntity {
        let parent = archived["NSSuperentity"]
        var entity = StoreEntity(
            name: try name(archived["NSEntityName"]), superentity: try optionalName(parent?["NSEntityName"]))
        var seen = Set(try names(in: parent?["NSProperties"]?["NS.keys"]))
        let properties = archived["NSProperties"]
        for (name, property) in zip(try names(in: properties?["NS.keys"]), properties?.elements ?? []) {
            guard seen.insert(name).inserted, property["NSIsTransient"]?.isTrue != true,
                property.className != "NSFetchedPropertyDescription"
            else { continue }
            let qualified = PropertyName(entity.name, name)
            if property["NSDestinationEntity"] != nil {
                entity.relationships.append(try relationship(property, named: name))
            } else {
                entity.attributes.append(try attribute(property, named: name, in: qualified, depth: 0))
            }
        }
        // An archived dictionary has no order.
        entity.attributes.sort { $0.name < $1.name }
        entity.relationships.sort { $0.name < $1.name }
        for tuple in archived["NSUniqueTuples"]?.elements ?? [] { entity.uniqueTuples.append(try names(in: tuple)) }
        return entity
    }

    private mutating func attribute(
        _ archived: ArchivedObject, named name: String, in property: PropertyName, depth: Int
    )
        throws(DatabaseError) -> StoreAttribute
    {
        let code = archived["NSAttributeType"]?.integer ?? 0
        guard let kind = StoreAttribute.Kind(rawValue: code) else {
            throw store.unknown("\(property) has the attribute type \(code), which is not known")
        }
        guard depth < StoreModel.depthLimit else {
            throw store.unknown("\(property) nests more than \(StoreModel.depthLimit) deep")
        }
        guard depth == 0 || name != "_0" else {
            throw store.unknown("\(property) is an enum with associated values, whose layout is not known")
        }
        var attribute = StoreAttribute(name: name, kind: kind)
        attribute.formerName = try formerName(of: archived, named: name)
        attribute.isOptional = archived["NSIsOptional"]?.isTrue == true
        attribute.isExternal = (archived["NSFlagsKey"]?.integer ?? 0) & Self.externalFlag != 0
        let typeName = archived["NSAttributeValueClassName"]?.string ?? ""
        if kind.valueType == .data, ["Array<", "Set<", "Dictionary<", "Optional<"].contains(where: typeName.hasPrefix) {
            attribute.collectionType = typeName
        }
        for element in kind == .composite ? archived["NSCompositeElements"]?.elements ?? [] : [] {
            attribute.elements.append(
                try self.attribute(element, named: self.name(element["NSPropertyName"]), in: property, depth: depth + 1)
            )
        }
        return attribute
    }

    private mutating func relationship(_ archived: ArchivedObject, named name: String) throws(DatabaseError)
        -> StoreRelationship
    {
        var relationship = StoreRelationship(
            name: name, formerName: try formerName(of: archived, named: name),
            destination: try self.name(archived["NSDestinationEntity"]?["NSEntityName"]),
            inverse: try optionalName(archived["NSInverseRelationship"]?["NSPropertyName"]),
            isToMany: archived["NSMaxCount"]?.integer != 1)
        relationship.deleteRule = [2: .cascade, 3: .deny][archived["NSDeleteRule"]?.integer ?? 0] ?? .nullify
        return relationship
    }

    private mutating func formerName(of property: ArchivedObject, named name: String) throws(DatabaseError) -> String? {
        let former = try optionalName(property["NSRenamingIdentifier"])
        return former == name ? nil : former
    }

    /// The strings in a list, or the names of the properties in it.
    private mutating func names(in list: ArchivedObject?) throws(DatabaseError) -> [String] {
        try (list?.elements ?? []).map { element throws(DatabaseError) in try name(element["NSPropertyName"] ?? element)
        }
    }

    private mutating func optionalName(_ object: ArchivedObject?) throws(DatabaseError) -> String? {
        object == nil ? nil : try name(object)
    }

    private mutating func name(_ object: ArchivedObject?) throws(DatabaseError) -> String {
        nameCount += 1
        guard nameCount <= Self.nameLimit else { throw store.unknown("its model has over \(Self.nameLimit) names") }
        guard let name = object?.string, name.utf8.count <= Self.nameSizeLimit else {
            throw store.damage("a name in its model is missing")
        }
        return name
    }
}
