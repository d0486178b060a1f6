import ObjectDBCore

/// The JSON that `Codable` attributes are stored as.
enum JSON {
    static func encode(_ value: some Encodable) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.nonConformingFloatEncodingStrategy = .convertToString(
            positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
        return String(decoding: try encoder.encode(value), as: UTF8.self)
    }

    static func decode<T: Decodable>(_ type: T.Type, from text: String) throws -> T {
        let decoder = JSONDecoder()
        decoder.nonConformingFloatDecodingStrategy = .convertFromString(
            positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
        return try decoder.decode(type, from: Data(text.utf8))
    }

    /// What the Swift value that is stored as `value` would be encoded as.
    static func text(of value: Value) throws -> String {
        switch value {
        case .string(let string): try encode(string)
        case .float(let float): try encode(float)
        case .double(let double): try encode(double)
        case .decimal(let decimal): try encode(decimal.foundationValue)
        case .data(let data): try encode(data)
        case .date(let date): try encode(date)
        case .uuid(let uuid): try encode(uuid)
        case .bool, .int: value.description
        case .null, .objectId, .link: "null"
        }
    }
}

/// Stands in for the transformer that Foundation registers on Apple's systems, for a type that is `Codable`.
final class ArchiveTransformer<Archived: Codable>: ValueTransformer {
    override func transformedValue(_ value: Any?) -> Any? {
        (value as? Archived).flatMap { try? Data(JSON.encode($0).utf8) }
    }

    override func reverseTransformedValue(_ value: Any?) -> Any? {
        (value as? Data).flatMap { try? JSON.decode(Archived.self, from: String(decoding: $0, as: UTF8.self)) }
    }
}

extension Decodable where Self: Encodable {
    static var archiveTransformer: ValueTransformer { ArchiveTransformer<Self>() }
}
