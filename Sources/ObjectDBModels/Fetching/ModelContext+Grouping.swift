import ObjectDBCore

/// The objects of a fetch that share a key.
///
/// Groups see unsaved changes, and come in the ascending order of their stored keys. They make no objects, unless the
/// predicate has to be evaluated in memory. A key path that does not lead to a stored attribute traps.
///
/// ```swift
/// for group in try context.fetchGroups(by: \Stop.city) {
///     print(group.key, group.count)
/// }
/// ```
public struct FetchGroup<Key> {
    /// The value that the objects share.
    public let key: Key
    /// How many objects have the key.
    public let count: Int
}

/// The objects of a fetch that share a key, with the aggregates of one of their numbers. Those skip nil and NaN.
public struct FetchSummary<Key, Number> {
    /// The value that the objects share.
    public let key: Key
    /// How many objects have the key, whether or not they have a number.
    public let count: Int
    /// The sum of the numbers, or zero if no object has one.
    public let sum: Number
    /// The mean of the numbers, or nil if no object has one.
    public let average: Double?
    /// The least of the numbers, or nil if no object has one.
    public let min: Number?
    /// The greatest of the numbers, or nil if no object has one.
    public let max: Number?
}

extension FetchGroup: Equatable where Key: Equatable {}
extension FetchGroup: Sendable where Key: Sendable {}
extension FetchSummary: Equatable where Key: Equatable, Number: Equatable {}
extension FetchSummary: Sendable where Key: Sendable, Number: Sendable {}

extension ModelContext {
    /// Each value of an attribute among the objects that match, and how many have it.
    /// - Throws: What ``fetch(_:)`` throws, or ``SwiftDataError/modelValidationFailure`` if a key is not a `Key`.
    public func fetchGroups<T: PersistentModel, Key>(by keyPath: KeyPath<T, Key>, where predicate: Predicate<T>? = nil)
        throws -> [FetchGroup<Key>]
    {
        let key = AttributePath(keyPath, toBe: "a key of groups")
        return try run(FetchDescriptor(predicate: predicate), reading: key.properties) { fetch in
            try Grouping(fetch.matching(), by: key.path).groups.map {
                FetchGroup(key: try key.decode($0.key), count: $0.count)
            }
        }
    }

    /// Each value of an attribute among the objects that match, with their count and the aggregates of a number.
    /// - Throws: What ``fetchGroups(by:where:)`` throws, or ``SwiftDataError/modelValidationFailure`` if a sum does not
    ///   fit the number's type.
    public func fetchGroups<T: PersistentModel, Key, Number: Numeric>(
        by keyPath: KeyPath<T, Key>, summarizing number: KeyPath<T, Number>, where predicate: Predicate<T>? = nil
    ) throws -> [FetchSummary<Key, Number>] {
        try summaries(by: keyPath, of: number, where: predicate)
    }

    /// Each value of an attribute among the objects that match, with the aggregates of an optional number.
    /// - Throws: What ``fetchGroups(by:where:)`` throws, or ``SwiftDataError/modelValidationFailure`` if a sum does not
    ///   fit the number's type.
    public func fetchGroups<T: PersistentModel, Key, Number: Numeric>(
        by keyPath: KeyPath<T, Key>, summarizing number: KeyPath<T, Number?>, where predicate: Predicate<T>? = nil
    ) throws -> [FetchSummary<Key, Number>] {
        try summaries(by: keyPath, of: number, where: predicate)
    }

    private func summaries<T: PersistentModel, Key, Number>(
        by keyPath: KeyPath<T, Key>, of numberPath: PartialKeyPath<T>, where predicate: Predicate<T>?
    ) throws -> [FetchSummary<Key, Number>] {
        let key = AttributePath(keyPath, toBe: "a key of groups")
        let number = AttributePath(numberPath, toBe: "summarized")
        return try run(FetchDescriptor(predicate: predicate), reading: key.properties + number.properties) { fetch in
            let grouping = try Grouping(fetch.matching(), by: key.path)
            return try grouping.groups.map { group in
                func aggregate(_ kind: Aggregate) throws -> Value {
                    try grouping.aggregate(kind, of: number.path, forKey: group.key)
                }
                func extreme(_ kind: Aggregate) throws -> Number? {
                    let value = try aggregate(kind)
                    return value.isNull ? nil : try number.decode(value) as Number
                }
                return try FetchSummary(
                    key: key.decode(group.key), count: group.count,
                    sum: number.decode(aggregate(.sum).coerced(to: number.codec.columnType.value)),
                    average: aggregate(.average).real, min: extreme(.min), max: extreme(.max))
            }
        }
    }
}

extension AttributePath {
    fileprivate func decode<Decoded>(_ value: Value) throws -> Decoded {
        // Only a nil relationship on the way gives a required attribute no value.
        if let found = value.isNull ? Any?.none as Any : try codec.decode(any: value), let decoded = found as? Decoded {
            return decoded
        }
        throw SwiftDataError.modelValidationFailure.because(
            "A group has \(value) for '\(path)', which is not a valid \(Decoded.self).")
    }
}

extension Value {
    /// An average as a `Double`.
    fileprivate var real: Double? {
        switch self {
        case .double(let real): real
        case .decimal(let decimal): decimal.doubleValue
        default: nil
        }
    }
}
