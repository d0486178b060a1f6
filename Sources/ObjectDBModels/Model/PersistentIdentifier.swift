import ObjectDBCore

/// Identifies a model across contexts, processes and launches. Identifiers sort in the order they were made.
public struct PersistentIdentifier: Hashable, Comparable, Identifiable, Sendable {
    /// The identifier without its entity's name.
    public struct ID: Hashable, Sendable {
        let value: ObjectIdValue
    }

    /// The name of the model's class.
    public let entityName: String
    /// Names the store that has the model. Nil if the identifier was decoded, or read before the model was saved.
    ///
    /// It has no part in equality, so an identifier is the same before and after the first save.
    public internal(set) var storeIdentifier: String?
    let value: ObjectIdValue

    public var id: ID { ID(value: value) }

    public static func == (left: PersistentIdentifier, right: PersistentIdentifier) -> Bool {
        left.value == right.value && left.entityName == right.entityName
    }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(value)
    }

    public static func < (left: PersistentIdentifier, right: PersistentIdentifier) -> Bool { left.value < right.value }
}

extension PersistentIdentifier: Codable, CustomStringConvertible {
    public var description: String { "\(entityName)/\(value)" }

    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let parts = try container.decode(String.self).components(separatedBy: "/")
        guard parts.count == 2, let value = ObjectIdValue(hex: parts[1]) else {
            throw DecodingError.dataCorruptedError(
                in: container, debugDescription: "This is not a PersistentIdentifier.")
        }
        self.init(entityName: parts[0], value: value)
    }

    public func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        try container.encode(description)
    }
}
