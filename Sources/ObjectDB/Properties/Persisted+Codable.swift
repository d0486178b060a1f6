import Foundation

extension Persisted: Decodable where Value: Decodable {
    public init(from decoder: any Decoder) throws {
        self.init(try decoder.singleValueContainer().decode(Value.self))
    }
}

extension KeyedDecodingContainer {
    /// Lets a missing key decode as nil, as it does for an optional that is not wrapped.
    public func decode<T: Decodable>(_ type: Persisted<T?>.Type, forKey key: Key) throws -> Persisted<T?> {
        Persisted(try decodeIfPresent(T.self, forKey: key))
    }
}

extension Persisted: Encodable where Value: Encodable {
    /// Encodes the value of a managed or an unmanaged object. It throws if objects link to each other in a cycle.
    public func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        guard let value = currentValue else { return try container.encodeNil() }
        try EncodingTrail.visit(value, at: encoder.codingPath) { try container.encode(value) }
    }

    private var currentValue: Value? {
        guard let object = header.owner?.takeUnretainedValue() else { return value ?? Value._makeDefault() }
        let index = Int(header.index)
        if index >= 0 { return Value._from(object.read(index)) ?? object.substitute(forUnreadable: index) }
        return value ?? Value._from(object.datum(at: GeneratedDefaults.index(forUnmanaged: index)))
    }
}

/// The objects that this thread is in the middle of encoding. Encoders recurse, so a cycle would overflow the stack.
enum EncodingTrail {
    static let depthLimit: Int = 100

    private static let key: String = "ObjectDB.EncodingTrail"

    static func visit(
        _ value: some _Persistable, at path: @autoclosure () -> [any CodingKey], _ encode: () throws -> Void
    ) throws {
        guard let object = value._datum.object else { return try encode() }
        let trail = Thread.current.threadDictionary[key] as? [ObjectBase] ?? []
        let isCycle = trail.contains(where: object.hasSameIdentity)
        guard !isCycle, trail.count < depthLimit else {
            let fault = isCycle ? "links back to itself" : "is more than \(depthLimit) links deep"
            let message = "An object of class '\(object.classInfo.name)' \(fault). Leave a link out of its CodingKeys."
            throw EncodingError.invalidValue(
                object.classInfo.name, EncodingError.Context(codingPath: path(), debugDescription: message))
        }
        Thread.current.threadDictionary[key] = trail + [object]
        defer { Thread.current.threadDictionary[key] = trail }
        try encode()
    }
}
