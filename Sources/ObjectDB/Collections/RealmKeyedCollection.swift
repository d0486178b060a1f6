/// A type that can be the key of a ``Map``. Only `String` is.
public protocol _MapKey: Hashable, SendableMetatype {
    init(_string: String)
    var _string: String { get }
}

extension String: _MapKey {
    public init(_string: String) { self = _string }

    public var _string: String { self }
}

/// A collection of values by key that belongs to a Realm. ``Map`` is the only one.
public protocol RealmKeyedCollection: Sequence, ThreadConfined, CustomStringConvertible, _ObservableCollection
where Element == (key: Key, value: Value), _Change == RealmMapChange<Self>, _Observed == Value {
    /// The type of the keys, which is always `String`.
    associatedtype Key: _MapKey
    /// The type of the values. An object's must be optional.
    associatedtype Value: RealmCollectionValue

    /// The number of entries.
    var count: Int { get }
    /// The keys that there are now.
    var keys: [Key] { get }
    /// The values that there are now, in the order of ``keys``.
    var values: [Value] { get }
    /// The value for a key. Assigning nil removes the key.
    subscript(key: Key) -> Value? { get set }
    /// Stores `value`, even a nil one, under `key`.
    func updateValue(_ value: Value, forKey key: Key)
    /// Stores a value of any type under `key`, or removes the key if it is nil.
    func setValue(_ value: Any?, forKey key: String)
    /// Takes out the entry for `key`, if there is one.
    func removeObject(for key: Key)
    /// Takes out every entry.
    func removeAll()
    /// The values, as a collection that can be queried.
    var _values: AnyRealmCollection<Value> { get }
}
