/// An enum that can be stored as its raw value. A property declared without a value starts as the first case.
///
/// Reading a stored value that has no case gives nil from an optional property, and traps on a required one.
///
/// ```swift
/// enum Coat: String, PersistableEnum {
///     case smooth, wiry, curly
/// }
/// ```
public protocol PersistableEnum: _PersistableInsideOptional, RawRepresentable, CaseIterable, Comparable, MinMaxType,
    RealmEnum
where RawValue: Comparable, PersistedType == RawValue {}

extension PersistableEnum {
    /// Creates the first case.
    public init() {
        guard let first = Self.allCases.first else { trap("\(Self.self) has no cases, and so no default.") }
        self = first
    }

    public static var _type: _PropertyType { RawValue._type }

    public static func _makeDefault() -> Self? { allCases.first }

    @inlinable
    public static func _from(_ datum: _Datum) -> Self? { RawValue._from(datum).flatMap(Self.init(rawValue:)) }

    @inlinable
    public var _datum: _Datum { rawValue._datum }

    public static func < (left: Self, right: Self) -> Bool { left.rawValue < right.rawValue }
}

/// What ``CustomPersistable`` and ``FailableCustomPersistable`` share.
public protocol _CustomPersistable: _PersistableInsideOptional {
    // Restated so that it is inferred from `persistableValue`.
    associatedtype PersistedType

    /// The value to store.
    var persistableValue: PersistedType { get }
    static func _make(from persistedValue: PersistedType) -> Self?
}

extension _CustomPersistable {
    public static var _type: _PropertyType {
        var type = PersistedType._type
        type.isCustom = true
        return type
    }

    public static func _makeDefault() -> Self? { PersistedType._makeDefault().flatMap(_make) }

    public static func _from(_ datum: _Datum) -> Self? {
        datum.isNull && _type.objectType != nil ? _makeDefault() : PersistedType._from(datum).flatMap(_make)
    }

    public var _datum: _Datum {
        let stored = persistableValue._datum
        return stored.object == nil ? stored : stored.asCustom
    }
}

/// A type of your own that is stored as a built-in type, or as an embedded object.
///
/// Queries, sorts and indexes work on the stored value.
///
/// ```swift
/// struct Weight: CustomPersistable {
///     var grams: Int
///     var persistableValue: Int { grams }
///
///     init(persistedValue: Int) { grams = persistedValue }
/// }
/// ```
public protocol CustomPersistable: _CustomPersistable {
    /// Makes the value that a stored one stands for.
    init(persistedValue: PersistedType)
}

extension CustomPersistable {
    public static func _make(from persistedValue: PersistedType) -> Self? { Self(persistedValue: persistedValue) }
}

/// A ``CustomPersistable`` that not every stored value stands for.
///
/// Reading such a value gives nil from an optional property, and traps on a required one.
public protocol FailableCustomPersistable: _CustomPersistable {
    /// Makes the value that a stored one stands for, if there is one.
    init?(persistedValue: PersistedType)
}

extension FailableCustomPersistable {
    public static func _make(from persistedValue: PersistedType) -> Self? { Self(persistedValue: persistedValue) }
}
