import ObjectDBCore

/// What is known of a model class. Reflection runs once for each class, and its result is shared by all Realms.
final class ClassInfo: Sendable {
    private static let known: Memoized<ObjectIdentifier, ClassInfo> = Memoized()

    let type: ObjectBase.Type
    let name: String
    let storedName: String
    let isEmbedded: Bool
    /// The class that it inherits from, if the two are stored together.
    let superclass: ClassInfo?
    /// In the order of their declarations, backlinks included.
    let properties: [PropertyInfo]
    /// One for each property, or none for a dynamic class.
    let slots: [PropertySlot]
    let primaryKey: Int?
    private let positions: [String: Int]

    /// The class's description, for a caller that cannot throw. It traps if the class cannot be reflected.
    static func of(_ type: ObjectBase.Type) -> ClassInfo {
        do { return try reflecting(type) } catch { trap(error.message) }
    }

    static func reflecting(_ type: ObjectBase.Type) throws(DatabaseError) -> ClassInfo {
        try known.value(for: ObjectIdentifier(type)) { () throws(DatabaseError) in try ClassInfo(reflecting: type) }
    }

    private init(
        type: ObjectBase.Type, name: String, storedName: String, isEmbedded: Bool, superclass: ClassInfo?,
        properties: [PropertyInfo], slots: [PropertySlot]
    ) {
        self.type = type
        self.name = name
        self.storedName = storedName
        self.isEmbedded = isEmbedded
        self.superclass = superclass
        self.properties = properties
        self.slots = slots
        primaryKey = properties.firstIndex { $0.options.contains(.primaryKey) }
        positions = Dictionary(zip(properties.map(\.name), properties.indices)) { first, _ in first }
    }

    private convenience init(reflecting type: ObjectBase.Type) throws(DatabaseError) {
        let sample = type.init(_blank: ())
        let slots = try PropertySlot.slots(of: type)
        var superclass: ClassInfo?
        if let parent = _getSuperclass(type) as? Object.Type, parent.isPolymorphic() {
            superclass = try Self.reflecting(parent)
        }
        // An inherited property is stored as the class that declares it says.
        let inherited = superclass?.properties ?? []
        let own = slots.dropFirst(inherited.count).map { PropertyInfo(slot: $0, sample: sample) }
        self.init(
            type: type, name: type.className(), storedName: type.storedName, isEmbedded: type is EmbeddedObject.Type,
            superclass: superclass, properties: inherited + own, slots: slots)
    }

    /// Describes a stored class for dynamic objects.
    convenience init(describing storedClass: StoredClass) {
        let table = storedClass.table
        let names = (table.entity?.backlinks ?? []).map { $0.name.unqualified(by: $0.owner) }
        let backlinks = Set(names).sorted().compactMap { name -> PropertyInfo? in
            guard case .backlinks(let origin) = storedClass.member(named: name) else { return nil }
            return PropertyInfo(name: name, backlinksOf: origin)
        }
        // The model's order, where there is one, is the one that arrays of values follow.
        var columns = storedClass.columns
        if let entity = table.entity {
            let declared = entity.properties.compactMap { table.column(storedAs: $0.name) }.filter(storedClass.has)
            let isKnown = entity.classNames.contains(storedClass.storedName)
            columns = declared + columns.filter { !isKnown && $0.schema.owner.map(entity.hasSubclass) == false }
        }
        self.init(
            type: DynamicObject.self, name: storedClass.name, storedName: storedClass.storedName,
            isEmbedded: table.isEmbedded, superclass: storedClass.superclass.map(ClassInfo.init(describing:)),
            properties: columns.map(PropertyInfo.init) + backlinks, slots: [])
    }

    /// Whether objects of its subclasses can stand for its own.
    var isPolymorphic: Bool { superclass != nil || (type as? Object.Type)?.isPolymorphic() == true }

    /// The class, and those that it inherits from and is stored with, up to their root.
    var lineage: [ClassInfo] { Array(sequence(first: self, next: \.superclass)) }

    func position(of name: String) -> Int? { positions[name] }

    /// Like `position(of:)`, for a name that the program must have right.
    func requirePosition(of name: String) -> Int {
        guard let position = positions[name] else {
            trap("'\(self.name)' has no property '\(name)'. Its properties are \(properties.map(\.name)).")
        }
        return position
    }

    func qualifiedName(of position: Int) -> String { "'\(name).\(properties[position].name)'" }

    /// Refuses an untyped value, or an element of one, that would trap when read back as an `Int8` or an enum.
    func checkThatItReads(_ datum: _Datum, at position: Int) throws(DatabaseError) {
        guard let narrow = properties[position].narrowType else { return }
        let type = properties[position].type
        for element in type.isCollection ? datum.elements ?? datum.entries?.map(\.value) ?? [] : [datum] {
            guard let value = element.scalar, narrow._from(_Datum(value.coerced(to: type.value))) == nil
            else { continue }
            throw DatabaseError(
                .invalidValue,
                "\(qualifiedName(of: position)) is of type \(slots[position].valueType), and cannot hold \(value).")
        }
    }
}

extension ObjectBase {
    static var storedName: String { _realmObjectName() ?? className() }

    static func columnName(of property: String) -> String { propertiesMapping()[property] ?? property }
}
