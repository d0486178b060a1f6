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

    /// Gives a value that the type can read in place of one that it cannot, or null for an unknown case.
    ///
    /// Its second argument makes the property's default. It throws the cause if nothing can stand in.
    typealias Mender = (Value, @escaping () -> Value?) throws -> Value

    let kind: Kind
    let columnType: ColumnType
    /// The full name of the Swift type.
    let typeName: String
    /// Whether no code of the program's has a say in how a value is stored.
    let isStandard: Bool
    /// Whether whatever is encoded can be decoded. Even Foundation's types have values for which that fails.
    let alwaysReadsBack: Bool
    /// Whether the column can hold values that the type cannot.
    var isFallible: Bool
    var mend: Mender?
    /// False while the codec cannot be used, because its transformer is not registered.
    var isAvailable: () -> Bool = { true }

    init(kind: Kind, columnType: ColumnType, type: Any.Type) {
        self.kind = kind
        self.columnType = columnType
        typeName = String(reflecting: type)
        isFallible = kind != .primitive
        isStandard =
            (kind != .encoded || columnType.format == .json)
            && typeName.split { "<>, ".contains($0) }.allSatisfy {
                $0.hasPrefix("Swift.") || $0.hasPrefix("FoundationEssentials.")
            }
        alwaysReadsBack = isStandard && (kind != .encoded || !typeName.contains("FoundationEssentials."))
    }

    /// The stored form of a value, or nil if it is of another type.
    func encode(any value: Any) throws -> Value? { nil }

    /// Nil if the type cannot hold the value.
    func decode(any stored: Value) throws -> Any? { nil }

    /// Whether storing `new` would say no more than storing `old`.
    func isEquivalent(_ new: Any, to old: Any) -> Bool {
        func isEqual<Compared: Equatable>(_ value: Compared) -> Bool { value == old as? Compared }
        let isEqual = (new as? any Equatable).map { isEqual($0) }
        // A program's `==` may ignore some of what is stored, so it is believed only when it finds a difference.
        guard isEqual != false else { return false }
        if isStandard, isEqual == true, typeName.contains("Swift.Set<") { return true }
        guard let left = try? encode(any: new), let right = try? encode(any: old) else { return false }
        return left.isIdentical(to: right)
    }

    /// The stored form of ``emptyContents``.
    var emptyValue: Value? {
        switch emptyContents {
        case .value(let value): value
        case .object(let object): try? encode(any: object)
        default: nil
        }
    }

    /// The stored forms of the type's cases, if it can list them, and of its empty value.
    var cases: [Value] { [] }

    /// A zero, an empty collection or a first case, if the type has such a value.
    var emptyContents: Slot? { nil }

    /// The codec for `type`, which must be `Codable` unless it has a transformer.
    static func make<T>(for type: T.Type, transformer: ((Any.Type) -> ValueTransformer?)?) -> AnyCodec? {
        if let optional = type as? any AnyOptional.Type {
            func wrap<Inner>(_: Inner.Type) -> AnyCodec? {
                // Null can stand for only one of the nils of a nested optional.
                let inner = make(for: Inner.self, transformer: transformer)
                return (inner as? Codec<Inner>).map { optional.codec(wrapping: $0) }
            }
            return _openExistential(optional.wrappedType, do: wrap)
        }
        if let transformer { return Codec<T>.transformed { transformer(T.self) } }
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
        super.init(kind: kind, columnType: columnType, type: T.self)
    }

    override func encode(any value: Any) throws -> Value? { try (value as? T).map(encode) }

    override func decode(any stored: Value) throws -> Any? { try decode(stored).map { $0 } }

    override var cases: [Value] {
        let listed = ((T.self as? any AnyOptional.Type)?.wrappedType ?? T.self) as? any CaseIterable.Type
        return (listed?.everyCase ?? []).compactMap { try? encode(any: $0) } + [emptyValue].compactMap(\.self)
    }

    override var emptyContents: Slot? {
        if columnType.isOptional || kind != .encoded, (try? decode(columnType.zero)) != nil {
            return .value(columnType.zero)
        }
        if let collection = T.self as? any Emptiable.Type { return .object(collection.init()) }
        return (T.self as? any CaseIterable.Type)?.everyCase.first.map(Slot.object)
    }

    fileprivate static func transformed(by find: @escaping () -> ValueTransformer?) -> Codec {
        func transformer() throws -> ValueTransformer {
            if let found = find() { return found }
            throw SwiftDataError.modelValidationFailure.because(
                "its transformer is not registered. Call ValueTransformer.setValueTransformer(_:forName:) first")
        }
        let codec = Codec(.encoded, ColumnType(.data)) { value in
            guard let data = try transformer().transformedValue(value) as? Data else {
                throw SwiftDataError.modelValidationFailure.because("its transformer did not return Data")
            }
            return .data(data)
        } decode: { stored in
            try Data(stored: stored).flatMap { try transformer().reverseTransformedValue($0) as? T }
        }
        codec.isAvailable = { find() != nil }
        return codec
    }
}

/// A collection whose `init()` makes an empty one.
protocol Emptiable {
    init()
}

extension Array: Emptiable {}
extension Set: Emptiable {}
extension Dictionary: Emptiable {}

extension CaseIterable {
    fileprivate static var everyCase: [Any] { Array(allCases) }
}

extension Primitive {
    fileprivate static var codec: AnyCodec {
        // A URL has no order, and its text is only a raw value.
        let codec = Codec<Self>(
            self == URL.self ? .rawValue : .primitive, columnType, encode: { $0.stored }, decode: Self.init(stored:))
        if let integer = self as? any FixedWidthInteger.Type {
            codec.isFallible = integer.bitWidth < 64 || !integer.isSigned
        }
        return codec
    }
}

extension RawRepresentable {
    fileprivate static var rawValueCodec: AnyCodec? {
        guard let raw = (RawValue.self as? any Primitive.Type)?.codec as? Codec<RawValue> else { return nil }
        let codec = Codec<Self>(.rawValue, raw.columnType) { value in
            try raw.encode(value.rawValue)
        } decode: { stored in
            try raw.decode(stored).flatMap(Self.init(rawValue:))
        }
        // A raw value that the type has is never put to its decoder, which may be meant for a server's spelling.
        codec.mend = { stored, _ in
            let decoded = try? (self as? any Decodable.Type).map {
                try StoredJSON.decode($0, from: StoredJSON.text(of: stored))
            }
            return try (decoded as? Self).map { try raw.encode($0.rawValue) } ?? .null
        }
        return codec
    }
}

extension Decodable where Self: Encodable {
    fileprivate static var jsonCodec: AnyCodec {
        var type = ColumnType(.string)
        type.format = .json
        let codec = Codec<Self>(.encoded, type) { value in
            .string(try StoredJSON.encode(value))
        } decode: { stored in
            try String(stored: stored).map { try StoredJSON.decode(Self.self, from: $0) }
        }
        codec.mend = { stored, makeDefault in
            let mender = JSONMender(for: self) { makeDefault().flatMap(String.init(stored:)) }
            return try mender.mend(String(stored: stored) ?? "").map(Value.string) ?? .null
        }
        return codec
    }
}
