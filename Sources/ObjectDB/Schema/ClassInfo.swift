import ObjectDBCore

/// What is known of a model class. Reflection runs once for each class, and its result is shared by all Realms.
final class ClassInfo: Sendable {
    private static let known: Memoized<ObjectIdentifier, ClassInfo> = Memoized()

    let type: ObjectBase.Type
    let name: String
    let storedName: String
    let isEmbedded: Bool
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
        type: ObjectBase.Type, name: String, storedName: String, isEmbedded: Bool, properties: [PropertyInfo],
        slots: [PropertySlot]
    ) {
        self.type = type
        self.name = name
        self.storedName = storedName
        self.isEmbedded = isEmbedded
        self.properties = properties
        self.slots = slots
        primaryKey = properties.firstIndex { $0.options.contains(.primaryKey) }
        positions = Dictionary(zip(properties.map(\.name), properties.indices)) { first, _ in first }
    }

    private convenience init(reflecting type: ObjectBase.Type) throws(DatabaseError) {
        let sample = type.init(_blank: ())
        let slots = try PropertySlot.slots(of: type)
        self.init(
            type: type, name: type.className(), storedName: type.storedName, isEmbedded: type is EmbeddedObject.Type,
            properties: slots.map { PropertyInfo(slot: $0, sample: sample) }, slots: slots)
    }

    /// Describes a table for dynamic objects.
    convenience init(describing table: Table) {
        let backlinks = (table.entity?.backlinks ?? []).map(\.name).sorted().compactMap { name -> PropertyInfo? in
            guard case .backlinks(let origin) = table.member(named: name) else { return nil }
            return PropertyInfo(name: name, backlinksOf: origin)
        }
        // The model's order, where there is one, is the one that arrays of values follow.
        let declared = table.entity?.properties.compactMap {
            table.column(storedAs: $0.name)
        }
        self.init(
            type: DynamicObject.self, name: table.name, storedName: table.schema.name, isEmbedded: table.isEmbedded,
            properties: (declared ?? table.columns).map(PropertyInfo.init) + backlinks, slots: [])
    }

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
