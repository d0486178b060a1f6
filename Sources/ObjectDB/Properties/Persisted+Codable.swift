import Foundation
import ObjectDBCore

extension Persisted: Decodable where Value: Decodable {
    /// Decodes the property's value, for an unmanaged object.
    /// - Throws: What decoding the value throws.
    public init(from decoder: any Decoder) throws {
        self.init(try decoder.singleValueContainer().decode(Value.self))
    }
}

extension KeyedDecodingContainer {
    /// Lets a missing key decode as nil, as it does for an optional that is not wrapped.
    /// - Throws: `DecodingError` if the key has a value that is not a `T`.
    public func decode<T: Decodable>(_ type: Persisted<T?>.Type, forKey key: Key) throws -> Persisted<T?> {
        Persisted(try decodeIfPresent(T.self, forKey: key))
    }
}

extension Persisted: Encodable where Value: Encodable {
    /// Encodes the value of a managed or an unmanaged object.
    ///
    /// - Throws: `EncodingError` if objects link to each other in a cycle, or if this is a copy of a managed object's
    ///   wrapper and its Realm has been closed.
    public func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        let current = header.index >= 0 ? try storedValue(at: encoder.codingPath) : unmanagedValue
        guard let current else { return try container.encodeNil() }
        try EncodingTrail.visit(current, at: encoder.codingPath) { try container.encode(current) }
    }

    private var unmanagedValue: Value? {
        if let value { return value }
        guard case .object(let tether)? = WrapperOwner(number: header.origin.owner), let object = tether.object else {
            return Value._makeDefault()
        }
        return Value._from(object.datum(at: GeneratedDefaults.index(forUnmanaged: Int(header.index))))
    }

    private func storedValue(at path: @autoclosure () -> [any CodingKey]) throws -> Value {
        let origin = header.origin
        guard case .rows(let type, let tether)? = WrapperOwner(number: origin.owner), let realm = tether.object else {
            let message = "A copy of a @Persisted wrapper has outlived its Realm. Copy the property's value instead."
            throw EncodingError.invalidValue(
                Value.self, EncodingError.Context(codingPath: path(), debugDescription: message))
        }
        let position = Int(header.index)
        return realm.access(ClassInfo.of(type).qualifiedName(of: position)) {
            let binding = realm.binding(for: type)
            let handle = ObjectHandle(
                realm: realm, binding: binding, row: origin.row, epoch: Int(origin.epoch), key: .null)
            if handle.isLive, let value = Value._from(handle.read(position)) { return value }
            // An accessor knows what to say about a deleted object, or a value that cannot be read.
            let object = binding.makeAccessor(handle.row, epoch: handle.epoch)
            return Value._from(object.read(position)) ?? object.substitute(forUnreadable: position)
        }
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
