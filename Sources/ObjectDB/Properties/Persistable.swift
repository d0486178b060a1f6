import ObjectDBCore

/// A type that `@Persisted` can store. To store a type of your own, adopt ``PersistableEnum`` or ``CustomPersistable``.
public protocol _Persistable: SendableMetatype {
    /// The built-in type that this one is stored as.
    associatedtype PersistedType: _Persistable

    static var _type: _PropertyType { get }
    /// The value of a property that is declared without one.
    static func _makeDefault() -> Self?
    /// Nil if `datum` is not of exactly this type.
    static func _from(_ datum: _Datum) -> Self?
    /// Whether assigning to a property keeps the instance that it has, and calls `_replaceContents` on that.
    static var _isAssignedInPlace: Bool { get }
    func _replaceContents(with other: Self)
    var _datum: _Datum { get }
    static func _datum(at place: _ValuePlace) -> _Datum
    static func _clear(_ place: _ValuePlace)
    /// A quicker way to read a managed object's property than by a datum. Nil if there is none, or it declines.
    static func _read(_ position: Int, of object: ObjectBase) -> Self?
    /// The value as it is stored, for a type that offers a quicker way to write it than by a datum.
    var _word: Int64? { get }
}

extension _Persistable {
    @inlinable
    public static var _isAssignedInPlace: Bool { false }

    public func _replaceContents(with other: Self) {}

    @inlinable
    public static func _read(_ position: Int, of object: ObjectBase) -> Self? { nil }

    @inlinable
    public var _word: Int64? { nil }

    /// The value of an unmanaged object's property. A default is made at the first read, and then kept.
    @inlinable @inline(__always)
    static func valueOrDefault(in storage: inout Self?) -> Self? {
        if storage == nil { storage = _makeDefault() }
        return storage
    }

    /// Sets an unmanaged object's property.
    @inlinable @inline(__always)
    func assign(to storage: inout Self?) {
        if Self._isAssignedInPlace {
            Self.valueOrDefault(in: &storage)?._replaceContents(with: self)
        } else {
            storage = self
        }
    }

    /// Like `_from`, for a value that the program gave untyped: it converts numbers, and makes objects.
    static func converting(_ datum: _Datum) -> Self? {
        let type = _type
        guard type.column.shape == .single else { return _from(datum) }
        if let scalar = datum.scalar { return _from(_Datum(scalar.coerced(to: type.column.value))) }
        guard let objectType = type.objectType else { return _from(datum) }
        return datum.object.flatMap {
            Swift.type(of: $0) == objectType || $0.classInfo.lineage.contains { $0.type == objectType }
                ? _from(datum) : nil
        }
            ?? _from(_Datum(object: objectType.init(value: datum)))
    }
}

/// The name that RealmSwift's signatures have for it, which generic code in apps repeats.
public typealias _HasPersistedType = _Persistable

/// The constraint that generic code written for Realm puts on a value that it compares in a ``Query``.
public typealias _RealmSchemaDiscoverable = _Persistable

/// How a type is stored. It is public only for the compiler's sake.
public struct _PropertyType: Sendable {
    /// Its target is left out: `objectType` says it.
    var column: ColumnType
    var objectType: ObjectBase.Type?
    var isBacklinks: Bool = false
    /// Whether a custom type stands for the stored one. It need not be optional to be stored as an embedded object.
    var isCustom: Bool = false
    /// The Swift type of a collection's elements.
    var element: (any _Persistable.Type)?

    /// Whether the value, or each element, is of a custom type that is stored as an object.
    var isCustomObject: Bool { isCustom && objectType != nil }

    init(_ value: ValueType, objectType: ObjectBase.Type? = nil) {
        column = ColumnType(value, isOptional: value == .any)
        self.objectType = objectType
    }

    init(_ shape: ColumnType.Shape, of element: any _Persistable.Type) {
        self = element._type
        column.shape = shape
        self.element = element
    }
}

/// A type that can be an element of a `List`, a `MutableSet`, a `Map` or `Results`.
public protocol RealmCollectionValue: _Persistable, Hashable where PersistedType: RealmCollectionValue {}

/// A type whose optional can be stored too.
public protocol _PersistableInsideOptional: RealmCollectionValue where PersistedType: _PersistableInsideOptional {}

/// A type that `@Persisted(indexed:)` accepts.
public protocol _Indexable {}

/// A type that `@Persisted(primaryKey:)` accepts.
public protocol _PrimaryKey {}

/// A type that collections can be sorted by.
public protocol SortableType {}

/// A type that has a minimum and a maximum in a collection.
public protocol MinMaxType {}

/// A type that has a sum and an average in a collection.
public protocol AddableType {}

/// A type whose collections can be sorted by key path.
public protocol KeypathSortable {}

/// What `Optional` conforms to, for constraints that need to name what it wraps.
public protocol OptionalProtocol {
    /// The type of the value, where there is one.
    associatedtype Wrapped
}

extension Optional: OptionalProtocol {}
extension Optional: _Indexable where Wrapped: _Indexable {}
extension Optional: _PrimaryKey where Wrapped: _PrimaryKey {}
extension Optional: SortableType where Wrapped: SortableType {}
extension Optional: MinMaxType where Wrapped: MinMaxType {}
extension Optional: AddableType where Wrapped: AddableType {}
extension Optional: KeypathSortable where Wrapped: KeypathSortable {}
extension Optional: RealmCollectionValue where Wrapped: _PersistableInsideOptional {}

extension Optional: _Persistable where Wrapped: _PersistableInsideOptional {
    public typealias PersistedType = Wrapped.PersistedType?

    public static var _type: _PropertyType {
        var type = Wrapped._type
        type.column.isOptional = true
        return type
    }

    @inlinable
    public static func _makeDefault() -> Self? { .some(nil) }

    @inlinable
    public static func _from(_ datum: _Datum) -> Self? {
        if datum.isNull { return .some(nil) }
        if let value = Wrapped._from(datum) { return .some(value) }
        return holdsUnknownCase(datum) ? .some(nil) : nil
    }

    public var _datum: _Datum { self?._datum ?? _Datum(.null) }

    /// A stored value that an enum or a failable custom type has no case for reads as nil.
    @usableFromInline
    static func holdsUnknownCase(_ datum: _Datum) -> Bool {
        Wrapped.PersistedType._from(datum) != nil && Wrapped._type.objectType == nil
    }
}
