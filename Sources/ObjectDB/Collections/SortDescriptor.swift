import ObjectDBCore

/// A property to sort by, and the direction.
public struct SortDescriptor: Equatable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
    /// The names of properties, joined by dots. All but the last must be links to one object.
    public let keyPath: String
    /// Whether the least value comes first.
    public let ascending: Bool

    /// Sorts by a path such as `"owner.name"`.
    public init(keyPath: String, ascending: Bool = true) {
        self.keyPath = keyPath
        self.ascending = ascending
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
    public func reversed() -> SortDescriptor { SortDescriptor(keyPath: keyPath, ascending: !ascending) }

    public var description: String { "SortDescriptor(keyPath: \(keyPath), ascending: \(ascending))" }

    var key: SortKey { SortKey(PropertyPath(dotted: keyPath), ascending: ascending) }
}
