import ObjectDBCore

/// Makes a property of an ``Object`` or an ``EmbeddedObject`` a stored one.
///
/// An unmanaged object keeps the value in memory. A managed one reads it from the database each time, without copying
/// the rest of the object, and can set it only inside a write.
///
/// A property declared without a value starts as zero, false, empty or nil; a `Date` as the time of its first read; and
/// a `UUID` or an `ObjectId` as a new one.
///
/// ```swift
/// final class Visit: Object {
///     @Persisted(primaryKey: true) var id: ObjectId
///     @Persisted(indexed: true) var date: Date
///     @Persisted(unique: true) var receipt: String?
///     @Persisted(fullText: true) var notes: String
///     @Persisted(onDelete: .deny) var dog: Dog?
///     @Persisted var minutes = 15
/// }
/// ```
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

    /// Starts the property with its type's default.
    @inlinable
    public init() { self.init(nil) }

    /// Starts the property with the value that it is declared with.
    @inlinable
    public init(wrappedValue: Value) { self.init(wrappedValue) }

    /// Declares a unique property: a write that leaves two objects with one value fails. Any number may have nil.
    public init(unique: Bool) { self.init(nil, options: unique ? .unique : []) }

    /// Declares a unique property that starts with a value.
    public init(wrappedValue: Value, unique: Bool) { self.init(wrappedValue, options: unique ? .unique : []) }

    /// Declares a link or a collection with a rule for what deleting this object does to those that it leads to.
    public init(onDelete: ObjectDeleteRule) { self.init(nil, options: onDelete.option) }

    /// Declares a link or a collection that has a delete rule and starts with a value.
    public init(wrappedValue: Value, onDelete: ObjectDeleteRule) { self.init(wrappedValue, options: onDelete.option) }

    /// A wrapper must declare it, but every access goes through the subscript, which has the object.
    @available(*, unavailable, message: "@Persisted works only on properties of an Object or an EmbeddedObject")
    public var wrappedValue: Value {
        get { fatalError() }
        set { fatalError() }
    }

    /// The getter and setter of the property.
    ///
    /// Inlining lets the compiler turn the key paths into plain loads, which makes a read ten times faster.
    @inlinable
    public static subscript<Owner: ObjectBase>(
        _enclosingInstance object: Owner,
        wrapped wrappedPath: ReferenceWritableKeyPath<Owner, Value>,
        storage storagePath: ReferenceWritableKeyPath<Owner, Persisted>
    ) -> Value {
        @inline(__always) get {
            let index = Int(object[keyPath: storagePath].header.index)
            if index >= 0 {
                if let value = Value._read(index, of: object) { return value }
                return Value._from(object.read(index)) ?? object.substitute(forUnreadable: index)
            }
            if let value = object[keyPath: storagePath].value { return value }
            return Value.valueOrDefault(in: &object[keyPath: storagePath].value)
                ?? object.trapForMissingDefault(of: Value.self)
        }
        @inline(__always) set {
            let index = Int(object[keyPath: storagePath].header.index)
            guard index >= 0 else { return newValue.assign(to: &object[keyPath: storagePath].value) }
            if let word = newValue._word, object.write(word: word, to: index) { return }
            object.write(newValue._datum, to: index)
        }
    }
}

extension Persisted where Value.PersistedType: _Indexable {
    /// Declares a property with an index, which speeds up equality, ranges, prefixes and sorts.
    @inlinable
    public init(indexed: Bool) { self.init(nil, options: indexed ? .indexed : []) }

    /// Declares an indexed property that starts with a value.
    @inlinable
    public init(wrappedValue: Value, indexed: Bool) { self.init(wrappedValue, options: indexed ? .indexed : []) }
}

extension Persisted where Value.PersistedType: _QueryString {
    /// Declares a string that is searched by its words.
    /// - Parameter fullText: Whether to keep an index of the words, for ``RealmCollection/search(_:for:)``.
    /// - Parameter indexed: Whether to keep an ordinary index as well.
    public init(fullText: Bool, indexed: Bool = false) {
        self.init(nil, options: [fullText ? .fullText : [], indexed ? .indexed : []])
    }

    /// Declares a string that is searched by its words, and starts with a value.
    public init(wrappedValue: Value, fullText: Bool, indexed: Bool = false) {
        self.init(fullText: fullText, indexed: indexed)
        value = wrappedValue
    }
}

extension Persisted where Value.PersistedType: _PrimaryKey {
    /// Declares the property that identifies the object. It cannot change once the object is added.
    @inlinable
    public init(primaryKey: Bool) { self.init(nil, options: primaryKey ? .primaryKey : []) }

    /// Declares a primary key that starts with a value.
    @inlinable
    public init(wrappedValue: Value, primaryKey: Bool) {
        self.init(wrappedValue, options: primaryKey ? .primaryKey : [])
    }
}

extension Persisted {
    /// Declares backlinks, by the name of the other class's property that links to this class.
    public init<Origin>(originProperty: String) where Value == LinkingObjects<Origin> {
        self.init(LinkingObjects(fromType: Origin.self, property: originProperty))
    }
}
