import Foundation

/// The JSON that `Codable` values are stored as.
package enum StoredJSON {
    package static func encode(_ value: some Encodable) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.nonConformingFloatEncodingStrategy = .convertToString(
            positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
        return String(decoding: try encoder.encode(value), as: UTF8.self)
    }

    package static func decode<T: Decodable>(_ type: T.Type, from text: String) throws -> T {
        let decoder = JSONDecoder()
        decoder.nonConformingFloatDecodingStrategy = .convertFromString(
            positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
        return try decoder.decode(type, from: Data(text.utf8))
    }

    /// What the Swift value that is stored as `value` would be encoded as.
    package static func text(of value: Value) throws -> String {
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
