import ObjectDBCore

/// A collection of distinct objects or plain values, in no promised order, as a property of an object.
///
/// Members are told apart as queries tell them apart: strings by their bytes, and objects by their identity. Testing,
/// inserting or removing one member of a managed set costs O(log² n).
///
/// ```swift
/// final class Trainer: Object {
///     @Persisted var tricks: MutableSet<String>
/// }
///
/// let trainer = Trainer()
/// trainer.tricks.insert(objectsIn: ["sit", "stay", "sit"])
/// print(trainer.tricks.count)  // 2
/// ```
public final class MutableSet<Element: RealmCollectionValue>: RealmCollection {
    private(set) var managed: ManagedCollection?
    private var members: [Element] = []
    private var positions: [_Datum.Identity: Int] = [:]

    /// Creates an empty, unmanaged set.
    public init() {}

    init(managed: ManagedCollection) {
        self.managed = managed
    }

    public var _source: _CollectionSource<Element> { _CollectionSource(managed, or: members) }

    public subscript(position: Int) -> Element { _source[position] }

    /// Whether the value or the object is a member.
    public func contains(_ object: Element) -> Bool {
        (managed == nil ? positions[object._datum.identity] : index(of: object)) != nil
    }

    /// Adds a member, unless the set has it. A managed set adds an unmanaged object to its Realm.
    public func insert(_ object: Element) {
        if let managed {
            managed.edit { set, writer throws(DatabaseError) in try writer.put(object._datum, at: .member, in: set) }
        } else if !contains(object) {
            positions[object._datum.identity] = members.count
            members.append(object)
        }
    }

    /// Adds each of the members.
    public func insert<S: Sequence>(objectsIn objects: S) where S.Element == Element {
        for object in objects { insert(object) }
    }

    /// Takes out a member, if the set has it. An object stays in the Realm.
    public func remove(_ object: Element) {
        if let managed {
            managed.edit { set, _ in index(of: object).map { set.remove($0..<$0 + 1) } }
        } else if let position = positions.removeValue(forKey: object._datum.identity) {
            members.swapAt(position, members.count - 1)
            members.removeLast()
            if position < members.count { positions[members[position]._datum.identity] = position }
        }
    }

    /// Empties the set. To delete its objects as well, use `Realm.delete`.
    public func removeAll() {
        if !clearIfManaged() { (members, positions) = ([], [:]) }
    }

    /// Whether `other` has every member of this set.
    public func isSubset(of other: MutableSet) -> Bool { allSatisfy(other.contains) }

    /// Whether the sets have a member in common.
    public func intersects(_ other: MutableSet) -> Bool { contains(where: other.contains) }

    /// Adds the members of `other`.
    public func formUnion(_ other: MutableSet) { insert(objectsIn: other) }

    /// Takes out the members that `other` lacks.
    public func formIntersection(_ other: MutableSet) {
        for member in self where !other.contains(member) { remove(member) }
    }

    /// Takes out the members that `other` has.
    public func subtract(_ other: MutableSet) {
        for member in other { remove(member) }
    }

    /// Whether both are the same property of the same object or, if unmanaged, have the same members.
    public static func == (left: MutableSet, right: MutableSet) -> Bool {
        if let left = left.managed { return right.managed.map(left.isSame) ?? false }
        return right.managed == nil && left.count == right.count && left.isSubset(of: right)
    }
}

extension MutableSet: Hashable {
    /// Hashes nothing, since a set's members change and it can become managed.
    public func hash(into hasher: inout Hasher) {}

    /// Whether `object` is a collection of this type that `==` says is equal.
    public func isEqual(_ object: Any?) -> Bool { self == object as? Self }
}

extension MutableSet: OwnedCollection {
    var unmanagedDatums: [_Datum] { members.map(\._datum) }

    func becomeManaged(_ managed: ManagedCollection) {
        removeAll()
        self.managed = managed
    }
}

extension MutableSet: _Persistable {
    public typealias PersistedType = MutableSet

    public static var _type: _PropertyType { _PropertyType(.set, of: Element.self) }

    public static func _makeDefault() -> MutableSet? { MutableSet() }

    public static func _from(_ datum: _Datum) -> MutableSet? {
        if let managed = datum.managed, managed.stored?.column.type.shape == .set {
            return MutableSet(managed: managed)
        }
        return Element.converting(elementsOf: datum).map { elements in
            let set = MutableSet()
            set.insert(objectsIn: elements)
            return set
        }
    }

    public static func _read(_ position: Int, of object: ObjectBase) -> MutableSet? {
        object.keptCollection(at: position, orMake: MutableSet.init(managed:))
    }

    public static var _isAssignedInPlace: Bool { true }

    public func _replaceContents(with other: MutableSet) {
        guard other !== self, !assignIfManaged(other._datum) else { return }
        removeAll()
        insert(objectsIn: other)
    }

    public var _datum: _Datum { _Datum(collection: self) }
}

extension MutableSet: Decodable where Element: Decodable {
    public convenience init(from decoder: any Decoder) throws {
        self.init()
        insert(objectsIn: try [Element](from: decoder))
    }
}

extension MutableSet: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encodeElements(to: encoder) }
}
