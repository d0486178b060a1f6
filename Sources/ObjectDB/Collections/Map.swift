import ObjectDBCore

/// A dictionary with string keys, as a property of an object. Its order is not promised.
///
/// Objects as values must be optional: when one is deleted its key stays, with nil. Keys may be any string, and are
/// compared by their bytes. Reading or changing one entry of a managed map costs O(log² n).
///
/// ```swift
/// final class Contest: Object {
///     @Persisted var scores: Map<String, Int>
/// }
///
/// let contest = Contest()
/// contest.scores["Rex"] = 9
/// for (name, score) in contest.scores { print(name, score) }
/// ```
public final class Map<Key: _MapKey, Value: RealmCollectionValue>: RealmKeyedCollection {
    /// A key and its value.
    public typealias Element = (key: Key, value: Value)
    private typealias StoredKey = ObjectDBCore.Value

    private(set) var managed: ManagedCollection?
    private var unmanaged: [StoredKey: Element] = [:]

    /// Creates an empty, unmanaged map.
    public init() {}

    init(managed: ManagedCollection) {
        self.managed = managed
    }

    /// The Realm that the map belongs to, or nil while it is unmanaged.
    public var realm: Realm? { managed.map { Realm($0.realm) } }

    /// Whether the object that the map belongs to is gone.
    public var isInvalidated: Bool { managed?.isInvalidated ?? false }

    /// The number of entries.
    public var count: Int { managed?.count ?? unmanaged.count }

    /// Whether there are no entries.
    public var isEmpty: Bool { count == 0 }

    /// The keys that there are now.
    /// - Complexity: O(*n*)
    public var keys: [Key] { managed?.keys.map(Key.init) ?? sortedEntries.map(\.key) }

    /// The values that there are now, in the order of ``keys``.
    /// - Complexity: O(*n*)
    public var values: [Value] { managed.map { Array(Results($0)) } ?? sortedEntries.map(\.value) }

    public var _values: AnyRealmCollection<Value> {
        if let managed { return AnyRealmCollection(Results(managed)) }
        let list: List<Value> = List()
        list.append(objectsIn: values)
        return AnyRealmCollection(list)
    }

    /// The value for a key. Assigning nil removes the key, so to store nil use ``updateValue(_:forKey:)``.
    public subscript(key: Key) -> Value? {
        get {
            guard let managed else {
                return unmanaged[.string(key._string)]?.value ?? unmanaged[.string("")]?.value.asStandIn
            }
            let position = managed.read { managed.stored?.position(ofKey: .string(key._string)) }
            return position.flatMap(managed.datum).map(managed.element(from:))
        }
        set {
            if let newValue { updateValue(newValue, forKey: key) } else { removeObject(for: key) }
        }
    }

    /// Stores `value`, even a nil one, under `key`. An embedded object that was there is deleted.
    public func updateValue(_ value: Value, forKey key: Key) {
        guard let managed else {
            unmanaged[.string(key._string)] = (key, value)
            return
        }
        managed.edit { map, writer throws(DatabaseError) in
            try writer.put(value._datum, at: .key(key._string), in: map)
        }
    }

    /// The subscript's setter, for a value of any type. It traps if the value does not suit the map.
    public func setValue(_ value: Any?, forKey key: String) {
        let datum = _Datum(optional: value)
        guard value != nil else { return removeObject(for: Key(_string: key)) }
        guard let converted = Value.converting(datum) else {
            trap("A map of \(Value.self) cannot hold \(datum.summary).")
        }
        updateValue(converted, forKey: Key(_string: key))
    }

    /// Adds the entries. Where the map has the key already, it stores what `combine` makes of the old and new values.
    /// - Throws: What `combine` throws. The entries before that one stay merged.
    public func merge<S: Sequence>(_ entries: S, uniquingKeysWith combine: (Value, Value) throws -> Value) rethrows
    where S.Element == Element {
        for (key, value) in entries { updateValue(try self[key].map { try combine($0, value) } ?? value, forKey: key) }
    }

    /// Takes out the entry for `key`, if there is one. Only an embedded object is deleted with it.
    public func removeObject(for key: Key) {
        guard let managed else {
            unmanaged[.string(key._string)] = nil
            return
        }
        managed.edit { map, _ in map.position(ofKey: .string(key._string)).map { map.remove($0..<$0 + 1) } }
    }

    /// Empties the map. To delete its objects instead, use `Realm.delete`.
    public func removeAll() {
        if !clearIfManaged() { unmanaged.removeAll() }
    }

    /// Goes through the entries that there are now.
    public func makeIterator() -> IndexingIterator<[Element]> {
        zip(keys, values).map { (key: $0, value: $1) }.makeIterator()
    }

    /// The entries, as a sequence of their own.
    public func asKeyValueSequence() -> [Element] { Array(self) }

    public var description: String { "\(Self.self) \(_datum.description(depth: 0))" }

    private var sortedEntries: [Element] { unmanaged.sorted { $0.key < $1.key }.map(\.value) }
}

extension Map: Hashable {
    /// Whether both are the same property of the same object or, if unmanaged, have equal entries.
    public static func == (left: Map, right: Map) -> Bool {
        if let left = left.managed { return right.managed.map(left.isSame) ?? false }
        return right.managed == nil && left.unmanaged.mapValues(\.value) == right.unmanaged.mapValues(\.value)
    }

    /// Hashes nothing, since a map's contents change and it can become managed.
    public func hash(into hasher: inout Hasher) {}

    /// Whether `object` is a collection of this type that `==` says is equal.
    public func isEqual(_ object: Any?) -> Bool { self == object as? Self }
}

extension Map: OwnedCollection {
    var unmanagedDatums: [_Datum] { sortedEntries.map(\.value._datum) }

    var unmanagedKeys: [String]? { sortedEntries.map(\.key._string) }

    func becomeManaged(_ managed: ManagedCollection) {
        self.managed = managed
        unmanaged = [:]
    }
}

extension Map: _Persistable {
    public typealias PersistedType = Map

    public static var _type: _PropertyType { _PropertyType(.map, of: Value.self) }

    public static func _makeDefault() -> Map? { Map() }

    public static func _from(_ datum: _Datum) -> Map? {
        if let managed = datum.managed { return managed.isMap ? Map(managed: managed) : nil }
        guard let entries = datum.isNull ? [] : datum.entries else { return nil }
        let map = Map()
        for entry in entries {
            guard let value = Value.converting(entry.value) else { return nil }
            map.updateValue(value, forKey: Key(_string: entry.key))
        }
        return map
    }

    public static func _read(_ position: Int, of object: ObjectBase) -> Map? {
        object.keptCollection(at: position, orMake: Map.init(managed:))
    }

    public static var _isAssignedInPlace: Bool { true }

    public func _replaceContents(with other: Map) {
        guard other !== self, !assignIfManaged(other._datum) else { return }
        removeAll()
        merge(other) { $1 }
    }

    public var _datum: _Datum { _Datum(collection: self) }
}

extension Map: Decodable where Key == String, Value: Decodable {
    public convenience init(from decoder: any Decoder) throws {
        self.init()
        merge(try [String: Value](from: decoder)) { $1 }
    }
}

extension Map: Encodable where Key == String, Value: Encodable {
    public func encode(to encoder: any Encoder) throws {
        // Wrapping each value brings the check for cycles, and a dictionary keeps encoders from respelling the keys.
        try Dictionary(map { ($0.key, Persisted($0.value)) }) { first, _ in first }.encode(to: encoder)
    }
}
