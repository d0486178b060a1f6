import ObjectDBCore

/// The classes of a Realm: those that were listed or found, and all that they link to or are stored with.
/// Equal lists share one instance.
final class ModelClasses: Sendable, Hashable {
    private static let known: Memoized<Set<ObjectIdentifier>?, ModelClasses> = Memoized()

    /// A server passes the same list for every request, and comparing it is far cheaper than hashing it.
    private static let latestListing: Guarded<(types: [ObjectBase.Type], classes: ModelClasses)?> = Guarded(nil)

    /// Sorted by name.
    let all: [ClassInfo]
    let byType: [ObjectIdentifier: ClassInfo]
    let byStoredName: [String: ClassInfo]
    private let entities: [Entity]

    private init(_ roots: [ObjectBase.Type]) throws(DatabaseError) {
        var classes: [ClassInfo] = []
        var seen: Set<ObjectIdentifier> = []
        var pending = roots
        while let type = pending.popLast() {
            guard seen.insert(ObjectIdentifier(type)).inserted else { continue }
            let info = try ClassInfo.reflecting(type)
            if info.properties.isEmpty, !info.isPolymorphic, try Self.isAbstract(type) { continue }
            try Self.check(info, against: classes)
            classes.append(info)
            pending += info.properties.compactMap(\.targetType) + info.lineage.dropFirst().map(\.type)
        }
        all = classes.sorted { $0.name < $1.name }
        byType = Dictionary(uniqueKeysWithValues: classes.map { (ObjectIdentifier($0.type), $0) })
        byStoredName = Dictionary(uniqueKeysWithValues: classes.map { ($0.storedName, $0) })
        entities = all.map(\.entity)
        try model(version: 0).validate()
    }

    static func listing(_ types: [ObjectBase.Type]) throws(DatabaseError) -> ModelClasses {
        if let latest = latestListing.withLock({ $0 }), latest.types.elementsEqual(types, by: ==) {
            return latest.classes
        }
        let classes = try known.value(for: Set(types.map(ObjectIdentifier.init))) { () throws(DatabaseError) in
            try ModelClasses(types)
        }
        latestListing.withLock { $0 = (types, classes) }
        return classes
    }

    /// Every top-level model class of the program that does not opt out.
    static func discovered() throws(DatabaseError) -> ModelClasses {
        try known.value(for: nil) { () throws(DatabaseError) in
            let builtIn = [ObjectBase.self, Object.self, EmbeddedObject.self, DynamicObject.self]
            let found = try LoadedClasses.models().filter(\.isTopLevel).map(\.type).filter { type in
                !builtIn.contains { $0 == type } && type.shouldIncludeInDefaultSchema() && !type._realmIgnoreClass()
            }
            return try ModelClasses(found)
        }
    }

    func model(version: UInt64) -> Model { Model(version: SchemaVersion(version), entities: entities) }

    func includes(_ other: ModelClasses) -> Bool {
        self === other || other.byType.keys.allSatisfy { byType[$0] != nil }
    }

    static func == (left: ModelClasses, right: ModelClasses) -> Bool { left === right }

    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }

    private static func isAbstract(_ type: ObjectBase.Type) throws(DatabaseError) -> Bool {
        try LoadedClasses.models().contains { _getSuperclass($0.type) == type }
    }

    private static func check(_ info: ClassInfo, against others: [ClassInfo]) throws(DatabaseError) {
        if let root = info.lineage.dropFirst().last, let type = info.type as? Object.Type {
            let hasOwnKey = type.primaryKey() != (root.type as? Object.Type)?.primaryKey()
            guard type.isPolymorphic(), !hasOwnKey else {
                throw DatabaseError(
                    .invalidSchema,
                    "The class '\(info.name)' is stored with '\(root.name)', so it cannot override "
                        + "\(hasOwnKey ? "primaryKey" : "isPolymorphic")().")
            }
        }
        if info.properties.isEmpty, !info.isPolymorphic {
            throw DatabaseError(
                .invalidSchema,
                "The class '\(info.name)' has no @Persisted property. Properties declared with `@objc dynamic` or a "
                    + "plain `let` cannot be stored on Linux: see docs/porting.md.")
        }
        if let twin = others.first(where: { $0.name == info.name || $0.storedName == info.storedName }) {
            throw DatabaseError(
                .invalidSchema,
                "The classes '\(String(reflecting: twin.type))' and '\(String(reflecting: info.type))' have the same "
                    + "name, so they cannot be in one schema. Rename one, or list only one in objectTypes.")
        }
    }
}
