import ObjectDBCore

/// Makes a property of an ``Object`` or an ``EmbeddedObject`` a stored one.
///
/// An unmanaged object keeps the value in memory. A managed one reads it from the database each time, without copying
/// the rest of the object, and can set it only inside a write.
///
/// A property declared without a value starts as zero, false, empty or nil; a `Date` as the time of its first read; and
/// a `UUID` or an `ObjectId` as a new one.
@propertyWrapper
public struct Persisted<Value: _Persistable> {
    /// It must stay first: `PropertySlot` finds it there.
    @usableFromInline var header: _PropertyHeader
    /// The value of an unmanaged object. Nil until it is first set or read.
    @usableFromInline var value: Value?

    @inlinable
    init(_ value: Value?, options: PropertyOptions = []) {
        header = _PropertyHeader(options: options)
        self.value = value
    }

    @inlinable
    public init() { self.init(nil) }

    @inlinable
    public init(wrappedValue: Value) { self.init(wrappedValue) }

    /// - Parameter unique: Whether a write that leaves two objects with one value fails. Any number may have nil.
    public init(unique: Bool) { self.init(nil, options: unique ? .unique : []) }

    public init(wrappedValue: Value, unique: Bool) { self.init(wrappedValue, options: unique ? .unique : []) }

    /// - Parameter onDelete: What deleting this object does to the objects that this link or collection leads to.
    public init(onDelete: ObjectDeleteRule) { self.init(nil, options: onDelete.option) }

    public init(wrappedValue: Value, onDelete: ObjectDeleteRule) { self.init(wrappedValue, options: onDelete.option) }

    @available(*, unavailable, message: "@Persisted works only on properties of an Object or an EmbeddedObject")
    public var wrappedValue: Value {
        get { fatalError() }
        set { fatalError() }
    }

    // Inlining lets the compiler turn the key paths into plain loads, which makes a read ten times faster.
    @inlinable
    public static subscript<Owner: ObjectBase>(
        _enclosingInstance object: Owner,
        wrapped wrappedPath: ReferenceWritableKeyPath<Owner, Value>,
        storage storagePath: ReferenceWritableKeyPath<Owner, Persisted>
    ) -> Value {
        @inline(__always) get {
            let index: Int = Int(object[keyPath: storagePath].header.index)
            if index >= 0 {
                if let value: Value = Value._read(index, of: object) { return value }
                return Value._from(object.read(index)) ?? object.substitute(forUnreadable: index)
            }
            if let value: Value = object[keyPath: storagePath].value { return value }
            return Value.valueOrDefault(in: &object[keyPath: storagePath].value)
                ?? object.trapForMissingDefault(of: Value.self)
        }
        @inline(__always) set {
            let index: Int = Int(object[keyPath: storagePath].header.index)
            guard index >= 0 else { return newValue.assign(to: &object[keyPath: storagePath].value) }
            if let word: Int64 = newValue._word, object.write(word: word, to: index) { return }
            object.write(newValue._datum, to: index)
        }
    }
}

extension Persisted where Value.PersistedType: _Indexable {
    /// - Parameter indexed: Whether to keep an index, which speeds up equality, ranges, prefixes and sorts.
    @inlinable
    public init(indexed: Bool) { self.init(nil, options: indexed ? .indexed : []) }

    @inlinable
    public init(wrappedValue: Value, indexed: Bool) { self.init(wrappedValue, options: indexed ? .indexed : []) }
}

extension Persisted where Value.PersistedType: _PrimaryKey {
    /// - Parameter primaryKey: Whether the value identifies the object. It cannot change once the object is added.
    @inlinable
    public init(primaryKey: Bool) { self.init(nil, options: primaryKey ? .primaryKey : []) }

    @inlinable
    public init(wrappedValue: Value, primaryKey: Bool) {
        self.init(wrappedValue, options: primaryKey ? .primaryKey : [])
    }
}

extension Persisted {
    /// - Parameter originProperty: The property of the other class that links to this one.
    public init<Origin>(originProperty: String) where Value == LinkingObjects<Origin> {
        self.init(LinkingObjects(fromType: Origin.self, property: originProperty))
    }
}

/// What deleting an object does to the objects that one of its properties links to.
public enum ObjectDeleteRule: Sendable {
    /// They stay. This is what happens without a rule.
    case nullify
    /// They are deleted too.
    case cascade
    /// The write fails, unless they were unlinked before or are deleted by its end.
    case deny

    fileprivate var option: PropertyOptions {
        switch self {
        case .nullify: []
        case .cascade: .cascade
        case .deny: .deny
        }
    }
}

/// The part of a `Persisted` that does not depend on its type.
@usableFromInline
struct _PropertyHeader {
    /// The object that holds the wrapper, if it is managed or has ``GeneratedDefaults``. Only encoding needs it.
    @usableFromInline var owner: Unmanaged<ObjectBase>?
    /// The property's place in its class, or a negative number while the object is unmanaged.
    @usableFromInline var index: Int32 = -1
    @usableFromInline let options: PropertyOptions

    @inlinable
    init(options: PropertyOptions) {
        self.options = options
    }
}

@usableFromInline
struct PropertyOptions: OptionSet, Sendable {
    @usableFromInline let rawValue: UInt8

    @inlinable
    init(rawValue: UInt8) {
        self.rawValue = rawValue
    }

    @inlinable static var indexed: PropertyOptions { PropertyOptions(rawValue: 1) }
    @inlinable static var primaryKey: PropertyOptions { PropertyOptions(rawValue: 2) }
    static var unique: PropertyOptions { PropertyOptions(rawValue: 4) }
    static var cascade: PropertyOptions { PropertyOptions(rawValue: 8) }
    static var deny: PropertyOptions { PropertyOptions(rawValue: 16) }
}
