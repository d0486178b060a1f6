/// Which models to fetch, and in what order.
///
/// ```swift
/// var descriptor = FetchDescriptor<Trip>(predicate: #Predicate { $0.nights > 3 }, sortBy: [SortDescriptor(\.name)])
/// descriptor.fetchLimit = 20
/// let longTrips = try context.fetch(descriptor)
/// ```
public struct FetchDescriptor<T: PersistentModel> {
    /// The condition that objects must meet, or nil for all objects of the type.
    public var predicate: Predicate<T>?
    /// The order of the objects. Those that tie are in the order in which they were first saved.
    public var sortBy: [SortDescriptor<T>]
    /// The most objects to fetch. Nil and zero mean no limit.
    public var fetchLimit: Int?
    /// How many matches to skip.
    public var fetchOffset: Int?
    /// Whether unsaved changes decide what matches, and in what order.
    public var includePendingChanges: Bool = true
    /// Attributes to load with the fetch. Only those with external storage would otherwise wait until they are read.
    public var propertiesToFetch: [PartialKeyPath<T>] = []
    /// Relationships to load with the fetch. Those that an object does not hold strongly are still loaded when read.
    public var relationshipKeyPathsForPrefetching: [PartialKeyPath<T>] = []
    /// The latest first.
    var searches: [(attribute: AttributePath, text: String)] = []

    /// Describes a fetch with no limit, which sees unsaved changes.
    public init(predicate: Predicate<T>? = nil, sortBy: [SortDescriptor<T>] = []) {
        self.predicate = predicate
        self.sortBy = sortBy
    }
}

// `@unchecked Sendable`: its key paths are immutable, and it holds no model.
extension FetchDescriptor: @unchecked Sendable {}

/// The comparators of Apple's Foundation that Linux lacks. A fetch sorts in natural order for both.
public enum _LocalizedComparator: Sendable {
    case localizedStandard, localized
}

extension SortDescriptor where Compared: PersistentModel {
    /// Sorts by a string in localized standard order.
    public init(
        _ keyPath: any KeyPath<Compared, String> & Sendable, comparator: _LocalizedComparator,
        order: SortOrder = .forward
    ) {
        self.init(keyPath, order: order)
    }

    /// Sorts by an optional string in its localized order. Nil is the least.
    public init(
        _ keyPath: any KeyPath<Compared, String?> & Sendable, comparator: _LocalizedComparator,
        order: SortOrder = .forward
    ) {
        self.init(keyPath, order: order)
    }
}
