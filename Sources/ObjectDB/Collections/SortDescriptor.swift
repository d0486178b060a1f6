import ObjectDBCore

/// A property to sort by, and the direction.
///
/// ```swift
/// let oldestFirst = realm.objects(Dog.self).sorted(by: [
///     SortDescriptor(keyPath: \Dog.age, ascending: false),
///     SortDescriptor(keyPath: \Dog.name, stringOrder: .natural),
/// ])
/// ```
public struct SortDescriptor: Equatable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
    /// How strings are put in order. Each is the same in every locale.
    public enum StringOrder: Sendable {
        /// By their UTF-8 bytes, which puts "Z" before "a". It is the only order that an index serves.
        case bytes
        /// By their bytes, with upper and lower case alike in all of Unicode.
        case caseInsensitive
        /// As people expect: "a2" before "a10", and "É" beside "E".
        case natural

        var collation: SortKey.Collation {
            switch self {
            case .bytes: .bytes
            case .caseInsensitive: .caseless
            case .natural: .natural
            }
        }
    }

    /// The names of properties, joined by dots. It may go through a collection only with an aggregate.
    public let keyPath: String
    /// Whether the least value comes first.
    public let ascending: Bool
    /// How strings are put in order.
    public let stringOrder: StringOrder

    /// Sorts by a path such as `"owner.name"`, `"dogs.@count"` or `"dogs.@max.age"`.
    public init(keyPath: String, ascending: Bool = true) {
        self.init(keyPath: keyPath, ascending: ascending, stringOrder: .bytes)
    }

    /// Sorts by a path that leads to a string, in one of the orders of strings.
    public init(keyPath: String, ascending: Bool = true, stringOrder: StringOrder) {
        self.keyPath = keyPath
        self.ascending = ascending
        self.stringOrder = stringOrder
    }

    /// Sorts by a key path that leads to a string, in one of the orders of strings.
    public init<Element: _Persistable & KeypathSortable>(
        keyPath: PartialKeyPath<Element>, ascending: Bool = true, stringOrder: StringOrder
    ) {
        self.init(keyPath: KeyPathNames.dottedName(of: keyPath), ascending: ascending, stringOrder: stringOrder)
    }

    /// Sorts by a key path, which must go through stored properties only.
    public init<Element: _Persistable & KeypathSortable>(keyPath: PartialKeyPath<Element>, ascending: Bool = true) {
        self.init(keyPath: KeyPathNames.dottedName(of: keyPath), ascending: ascending)
    }

    /// Sorts ascending by the path.
    public init(stringLiteral keyPath: String) {
        self.init(keyPath: keyPath)
    }

    /// A descriptor that sorts by this one's path in the other direction.
    public func reversed() -> SortDescriptor {
        SortDescriptor(keyPath: keyPath, ascending: !ascending, stringOrder: stringOrder)
    }

    public var description: String {
        let order = stringOrder == .bytes ? "" : ", stringOrder: \(stringOrder)"
        return "SortDescriptor(keyPath: \(keyPath), ascending: \(ascending)\(order))"
    }

    /// A malformed path is a mistake in the program, and traps.
    var key: SortKey {
        do {
            return SortKey(
                try PropertyPath(dottedWithAggregates: keyPath), ascending: ascending, collation: stringOrder.collation)
        } catch {
            trap(error.message)
        }
    }
}
