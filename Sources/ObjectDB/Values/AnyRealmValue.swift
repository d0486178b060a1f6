import Foundation
import ObjectDBCore

/// A value whose type is chosen value by value. It holds nil as `.none`, so it is never optional itself.
///
/// Lists and dictionaries nest up to 100 deep. Storing one copies it; one that is read from a managed object is live.
///
/// ```swift
/// final class Setting: Object {
///     @Persisted var value: AnyRealmValue
/// }
///
/// let setting = Setting()
/// setting.value = .fromArray([.int(1), .string("two")])
/// print(setting.value.listValue?[0].intValue ?? 0)
/// ```
public enum AnyRealmValue: Hashable {
    /// No value, which queries take for nil.
    case none
    /// An integer of 64 bits.
    case int(Int)
    /// A Boolean.
    case bool(Bool)
    /// A binary floating-point number of 32 bits.
    case float(Float)
    /// A binary floating-point number of 64 bits.
    case double(Double)
    /// Text.
    case string(String)
    /// Bytes.
    case data(Data)
    /// A point in time.
    case date(Date)
    /// A link to an object of any class that is not embedded.
    case object(Object)
    /// A twelve-byte identifier.
    case objectId(ObjectId)
    /// A decimal number.
    case decimal128(Decimal128)
    /// A sixteen-byte identifier.
    case uuid(UUID)
    /// A nested list, which ``fromArray(_:)`` makes.
    case list(List<AnyRealmValue>)
    /// A nested dictionary, which ``fromDictionary(_:)`` makes.
    case dictionary(Map<String, AnyRealmValue>)

    static let nestingLimit: Int = 100

    /// Creates `.none`.
    public init() { self = .none }

    /// An unmanaged `.list` of the values.
    public static func fromArray(_ array: [AnyRealmValue]) -> AnyRealmValue {
        let list: List<AnyRealmValue> = List()
        list.append(objectsIn: array)
        return .list(list)
    }

    /// An unmanaged `.dictionary` of the entries.
    public static func fromDictionary(_ dictionary: [String: AnyRealmValue]) -> AnyRealmValue {
        let map: Map<String, AnyRealmValue> = Map()
        for (key, value) in dictionary { map.updateValue(value, forKey: key) }
        return .dictionary(map)
    }

    /// The value of an `.int`, or nil for any other case.
    public var intValue: Int? { Int._from(_datum) }
    /// The value of a `.bool`, or nil for any other case.
    public var boolValue: Bool? { Bool._from(_datum) }
    /// The value of a `.float`, or nil for any other case.
    public var floatValue: Float? { Float._from(_datum) }
    /// The value of a `.double`, or nil for any other case.
    public var doubleValue: Double? { Double._from(_datum) }
    /// The value of a `.string`, or nil for any other case.
    public var stringValue: String? { String._from(_datum) }
    /// The value of a `.data`, or nil for any other case.
    public var dataValue: Data? { Data._from(_datum) }
    /// The value of a `.date`, or nil for any other case.
    public var dateValue: Date? { Date._from(_datum) }
    /// The value of an `.objectId`, or nil for any other case.
    public var objectIdValue: ObjectId? { ObjectId._from(_datum) }
    /// The value of a `.decimal128`, or nil for any other case.
    public var decimal128Value: Decimal128? { Decimal128._from(_datum) }
    /// The value of a `.uuid`, or nil for any other case.
    public var uuidValue: UUID? { UUID._from(_datum) }

    /// The value of a `.list`, or nil for any other case.
    public var listValue: List<AnyRealmValue>? {
        if case .list(let list) = self { list } else { nil }
    }

    /// The value of a `.dictionary`, or nil for any other case.
    public var dictionaryValue: Map<String, AnyRealmValue>? {
        if case .dictionary(let map) = self { map } else { nil }
    }

    /// The object, if the value is one of that class.
    public func object<T: Object>(_ objectType: T.Type) -> T? { _datum.object as? T }

    /// The object as a dynamic one, if the value is a managed object. It works for a class that the model lacks.
    public var dynamicObject: DynamicObject? { _datum.object?.handle?.accessor(dynamic: true) as? DynamicObject }
}

extension AnyRealmValue: RealmCollectionValue, SortableType, MinMaxType, AddableType {
    public typealias PersistedType = AnyRealmValue

    public static var _type: _PropertyType { _PropertyType(.any) }

    public static func _makeDefault() -> AnyRealmValue? { AnyRealmValue.none }

    public static func _from(_ datum: _Datum) -> AnyRealmValue? {
        switch datum.kind {
        case .scalar(let value): AnyRealmValue(scalar: value)
        case .object(let object), .custom(let object): (object as? Object).map(AnyRealmValue.object)
        case .unmanaged(let list as List<AnyRealmValue>): .list(list)
        case .unmanaged(let map as Map<String, AnyRealmValue>): .dictionary(map)
        default: Map._from(datum).map(AnyRealmValue.dictionary) ?? List._from(datum).map(AnyRealmValue.list)
        }
    }

    public var _datum: _Datum {
        switch self {
        case .none: _Datum(.null)
        case .int(let value): value._datum
        case .bool(let value): value._datum
        case .float(let value): value._datum
        case .double(let value): value._datum
        case .string(let value): value._datum
        case .data(let value): value._datum
        case .date(let value): value._datum
        case .object(let value): value._datum
        case .objectId(let value): value._datum
        case .decimal128(let value): value._datum
        case .uuid(let value): value._datum
        case .list(let value): value._datum
        case .dictionary(let value): value._datum
        }
    }

    private init(scalar: Value) {
        switch scalar {
        case .null, .link: self = .none
        case .int(let value): self = .int(Int(value))
        case .bool(let value): self = .bool(value)
        case .float(let value): self = .float(value)
        case .double(let value): self = .double(value)
        case .string(let value): self = .string(value)
        case .data(let value): self = .data(value)
        case .date(let value): self = .date(value)
        case .objectId(let value): self = .objectId(ObjectId(value))
        case .decimal(let value): self = .decimal128(Decimal128(value))
        case .uuid(let value): self = .uuid(value)
        }
    }
}
