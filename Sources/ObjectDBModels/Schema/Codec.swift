import ObjectDBCore

/// How an attribute's Swift type becomes a stored value, for code that does not know the type.
class AnyCodec {
    enum Kind {
        /// Stored as itself.
        case primitive
        /// Stored as its raw value, so that it keeps its equality but perhaps not its order.
        case rawValue
        /// Stored as JSON or by a transformer. That is slow and can fail, so it waits for the save.
        case encoded
    }

    let kind: Kind
    let columnType: ColumnType

    init(kind: Kind, columnType: ColumnType) {
        self.kind = kind
        self.columnType = columnType
    }

    /// The stored form of a value, or nil if it is of another type.
    func encode(any value: Any) throws -> Value? { nil }

    /// A zero, an empty collection or a first case, if the type has such a value.
    var emptyContents: Slot? { nil }

    /// The codec for `type`, which must be `Codable` unless it has a transformer.
    static func make<T>(for type: T.Type, transformer: (() -> ValueTransformer?)?) -> AnyCodec? {
        if let optional = type as? any AnyOptional.Type {
            func wrap<Inner>(_: Inner.Type) -> AnyCodec? {
                // Null can stand for only one of the nils of a nested optional.
                let inner = make(for: Inner.self, transformer: transformer)
                return (inner as? Codec<Inner>).map { optional.codec(wrapping: $0) }
            }
            return _openExistential(optional.wrappedType, do: wrap)
        }
        if let transformer { return Codec<T>.transformed(by: transformer) }
        if let primitive = type as? any Primitive.Type { return primitive.codec }
        return (type as? any RawRepresentable.Type)?.rawValueCodec ?? (type as? any Codable.Type)?.jsonCodec
    }
}

final class Codec<T>: AnyCodec {
    let encode: (T) throws -> Value
    /// Nil if the type cannot hold the value.
    let decode: (Value) throws -> T?

    init(
        _ kind: Kind, _ columnType: ColumnType, encode: @escaping (T) throws -> Value,
        decode: @escaping (Value) throws -> T?
    ) {
        self.encode = encode
        self.decode = decode
        super.init(kind: kind, columnType: columnType)
    }

    override func encode(any value: Any) throws -> Value? { try (value as? T).map(encode) }

    override var emptyContents: Slot? {
        if columnType.isOptional || kind != .encoded, (try? decode(columnType.zero)) != nil {
            return .value(columnType.zero)
        }
        if let collection = T.self as? any Emptiable.Type { return .object(collection.init()) }
        return (T.self as? any CaseIterable.Type)?.firstCase.map(Slot.object)
    }

    fileprivate static func transformed(by find: @escaping () -> ValueTransformer?) -> Codec {
        func transformer() throws -> ValueTransformer {
            if let found = find() { return found }
            throw SwiftDataError.modelValidationFailure.because(
                "its transformer is not registered. Call ValueTransformer.setValueTransformer(_:forName:) first")
        }
        return Codec(.encoded, ColumnType(.data)) { value in
            guard let data = try transformer().transformedValue(value) as? Data else {
                throw SwiftDataError.modelValidationFailure.because("its transformer did not return Data")
            }
            return .data(data)
        } decode: { stored in
            try Data(stored: stored).flatMap { try transformer().reverseTransformedValue($0) as? T }
        }
    }
}

/// A collection whose `init()` makes an empty one.
private protocol Emptiable {
    init()
}

extension Array: Emptiable {}
extension Set: Emptiable {}
extension Dictionary: Emptiable {}

extension CaseIterable {
    fileprivate static var firstCase: Any? { allCases.first }
}

extension Primitive {
    fileprivate static var codec: AnyCodec {
        // A URL has no order, and its text is only a raw value.
        Codec<Self>(
            self == URL.self ? .rawValue : .primitive, columnType, encode: { $0.stored }, decode: Self.init(stored:))
    }
}

extension RawRepresentable {
    fileprivate static var rawValueCodec: AnyCodec? {
        guard let raw = (RawValue.self as? any Primitive.Type)?.codec as? Codec<RawValue> else { return nil }
        return Codec<Self>(.rawValue, raw.columnType) { value in
            try raw.encode(value.rawValue)
        } decode: { stored in
            try raw.decode(stored).flatMap(Self.init(rawValue:))
        }
    }
}

extension Decodable where Self: Encodable {
    fileprivate static var jsonCodec: AnyCodec {
        var type = ColumnType(.string)
        type.format = .json
        return Codec<Self>(.encoded, type) { value in
            let encoder = JSONEncoder()
            encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
            encoder.nonConformingFloatEncodingStrategy = .convertToString(
                positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
            return .string(String(decoding: try encoder.encode(value), as: UTF8.self))
        } decode: { stored in
            let decoder = JSONDecoder()
            decoder.nonConformingFloatDecodingStrategy = .convertFromString(
                positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
            return try String(stored: stored).map { try decoder.decode(Self.self, from: Data($0.utf8)) }
        }
    }
}
