import Foundation
import ObjectDBCore

/// The signed integers. All are stored in 64 bits, so changing a property's width needs no migration.
public protocol _PersistableInteger: _PersistableInsideOptional, FixedWidthInteger, _Indexable, _PrimaryKey,
    SortableType, MinMaxType, AddableType
where PersistedType == Self {}

extension _PersistableInteger {
    public static var _type: _PropertyType { _PropertyType(.int) }

    @inlinable
    public static func _makeDefault() -> Self? { 0 }

    @inlinable
    public static func _from(_ datum: _Datum) -> Self? { datum.integer.flatMap(Self.init(exactly:)) }

    @inlinable
    public var _datum: _Datum { _Datum(integer: Int64(truncatingIfNeeded: self)) }

    @inlinable
    public static func _read(_ position: Int, of object: ObjectBase) -> Self? {
        object.readWord(position).flatMap(Self.init(exactly:))
    }

    @inlinable
    public var _word: Int64? { Int64(truncatingIfNeeded: self) }
}

extension _Datum {
    @usableFromInline
    init(integer: Int64) { self.init(.int(integer)) }

    @usableFromInline
    var integer: Int64? {
        if case .scalar(.int(let integer)) = kind { integer } else { nil }
    }
}

extension Int: _PersistableInteger {}
extension Int8: _PersistableInteger {}
extension Int16: _PersistableInteger {}
extension Int32: _PersistableInteger {}
extension Int64: _PersistableInteger {}

extension Bool: _PersistableInsideOptional, _Indexable, _PrimaryKey, SortableType {
    public typealias PersistedType = Bool

    public static var _type: _PropertyType { _PropertyType(.bool) }

    public static func _makeDefault() -> Bool? { false }

    public static func _from(_ datum: _Datum) -> Bool? {
        if case .scalar(.bool(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.bool(self)) }

    public static func _read(_ position: Int, of object: ObjectBase) -> Bool? {
        object.readWord(position).map { $0 != 0 }
    }

    public var _word: Int64? { self ? 1 : 0 }
}

extension Float: _PersistableInsideOptional, SortableType, MinMaxType, AddableType {
    public typealias PersistedType = Float

    public static var _type: _PropertyType { _PropertyType(.float) }

    public static func _makeDefault() -> Float? { 0 }

    public static func _from(_ datum: _Datum) -> Float? {
        if case .scalar(.float(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.float(self)) }
}

extension Double: _PersistableInsideOptional, SortableType, MinMaxType, AddableType {
    public typealias PersistedType = Double

    public static var _type: _PropertyType { _PropertyType(.double) }

    public static func _makeDefault() -> Double? { 0 }

    public static func _from(_ datum: _Datum) -> Double? {
        if case .scalar(.double(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.double(self)) }

    public static func _read(_ position: Int, of object: ObjectBase) -> Double? {
        object.readWord(position).map(Double.init(word:))
    }

    public var _word: Int64? { word }
}

extension Decimal128: _PersistableInsideOptional, SortableType, MinMaxType, AddableType {
    public typealias PersistedType = Decimal128

    public static var _type: _PropertyType { _PropertyType(.decimal) }

    public static func _makeDefault() -> Decimal128? { Decimal128() }

    public static func _from(_ datum: _Datum) -> Decimal128? {
        if case .scalar(.decimal(let value)) = datum.kind { Decimal128(value) } else { nil }
    }

    public var _datum: _Datum { _Datum(.decimal(storage)) }
}

extension String: _PersistableInsideOptional, _Indexable, _PrimaryKey, SortableType {
    public typealias PersistedType = String

    public static var _type: _PropertyType { _PropertyType(.string) }

    public static func _makeDefault() -> String? { "" }

    public static func _from(_ datum: _Datum) -> String? {
        if case .scalar(.string(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.string(self)) }

    public static func _read(_ position: Int, of object: ObjectBase) -> String? { object.shortcut.readString(position) }
}

extension Data: _PersistableInsideOptional, SortableType {
    public typealias PersistedType = Data

    public static var _type: _PropertyType { _PropertyType(.data) }

    public static func _makeDefault() -> Data? { Data() }

    public static func _from(_ datum: _Datum) -> Data? {
        if case .scalar(.data(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.data(self)) }
}

extension Date: _PersistableInsideOptional, _Indexable, SortableType, MinMaxType {
    public typealias PersistedType = Date

    public static var _type: _PropertyType { _PropertyType(.date) }

    public static func _makeDefault() -> Date? { Date() }

    public static func _from(_ datum: _Datum) -> Date? {
        if case .scalar(.date(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.date(self)) }
}

extension UUID: _PersistableInsideOptional, _Indexable, _PrimaryKey, SortableType {
    public typealias PersistedType = UUID

    public static var _type: _PropertyType { _PropertyType(.uuid) }

    public static func _makeDefault() -> UUID? { UUID() }

    public static func _from(_ datum: _Datum) -> UUID? {
        if case .scalar(.uuid(let value)) = datum.kind { value } else { nil }
    }

    public var _datum: _Datum { _Datum(.uuid(self)) }
}

extension ObjectId: _PersistableInsideOptional, _Indexable, _PrimaryKey, SortableType {
    public typealias PersistedType = ObjectId

    public static var _type: _PropertyType { _PropertyType(.objectId) }

    public static func _makeDefault() -> ObjectId? { generate() }

    public static func _from(_ datum: _Datum) -> ObjectId? {
        if case .scalar(.objectId(let value)) = datum.kind { ObjectId(value) } else { nil }
    }

    public var _datum: _Datum { _Datum(.objectId(storage)) }
}
