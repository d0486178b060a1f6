/// A section or item that went from a place in the old snapshot to a place in the new one.
public struct SnapshotMove<Place: Hashable & Sendable>: Hashable, Sendable {
    /// The place in the old snapshot.
    public let from: Place
    /// The place in the new snapshot.
    public let to: Place

    /// Creates a move between two places.
    public init(from: Place, to: Place) {
        self.from = from
        self.to = to
    }
}

/// The difference between two snapshots.
///
/// Deletions and the sources of moves are places in ``old``. All else is a place in ``new``. Every list ascends, moves
/// by their destination. To replay the changes, take out what was deleted or moved, last first, and then put in what
/// was inserted or moved, first first: items out, sections out, sections in, items in.
public struct SnapshotChanges<Section: Hashable, Item: Hashable> {
    /// The snapshot before the changes.
    public let old: DiffableSnapshot<Section, Item>
    /// The snapshot after the changes.
    public let new: DiffableSnapshot<Section, Item>

    /// Sections that only the old snapshot has. Each of their items is also listed, as deleted or moved.
    public let deletedSections: [Int]
    /// Sections that only the new snapshot has. Each of their items is also listed, as inserted or moved.
    public let insertedSections: [Int]
    /// The fewest sections that must move. A section takes its items along.
    public let movedSections: [SnapshotMove<Int>]
    /// Sections of both snapshots that the new one marks as reloaded.
    public let reloadedSections: [Int]

    /// Items that only the old snapshot has.
    public let deletedItems: [IndexPath]
    /// Items that only the new snapshot has.
    public let insertedItems: [IndexPath]
    /// The items that changed section, and the fewest others that must move.
    public let movedItems: [SnapshotMove<IndexPath>]
    /// Items of both snapshots that the new one marks as reloaded.
    public let reloadedItems: [IndexPath]
    /// Items of both snapshots that the new one marks as reconfigured, and not as reloaded.
    public let reconfiguredItems: [IndexPath]

    /// Whether the caller of ``DiffableDataSource/apply(_:animatingDifferences:completion:)`` asked for animation.
    public internal(set) var isAnimated: Bool = false

    /// Whether there is nothing to do.
    public var isEmpty: Bool {
        deletedSections.isEmpty && insertedSections.isEmpty && movedSections.isEmpty && reloadedSections.isEmpty
            && deletedItems.isEmpty && insertedItems.isEmpty && movedItems.isEmpty && reloadedItems.isEmpty
            && reconfiguredItems.isEmpty
    }

    /// `oldItemSlots` matches the items of the two. Without it nothing carries over, not even a section.
    @usableFromInline
    init(from old: DiffableSnapshot<Section, Item>, to new: DiffableSnapshot<Section, Item>, oldItemSlots: [Int?]?) {
        self.old = old
        self.new = new
        let known = oldItemSlots == nil ? DiffableSnapshot() : old

        let oldSectionSlots = new.sections.matchingSlots(in: known.sections)
        let sections = LayoutDifference(
            from: old.sections.layout, to: new.sections.layout, oldSlots: oldSectionSlots, oldGroups: [0])
        deletedSections = sections.deleted.map(\.offset)
        insertedSections = sections.inserted.map(\.offset)
        movedSections = sections.moved.map { SnapshotMove(from: $0.from.offset, to: $0.to.offset) }
        reloadedSections = new.sections.positions(of: new.sections.reloaded, alsoIn: known.sections).map(\.offset)

        let items = LayoutDifference(
            from: old.items.layout, to: new.items.layout,
            oldSlots: oldItemSlots ?? new.items.matchingSlots(in: known.items),
            oldGroups: new.sectionIdentifiers.map(known.indexOfSection))
        deletedItems = items.deleted.map(\.indexPath)
        insertedItems = items.inserted.map(\.indexPath)
        movedItems = items.moved.map { SnapshotMove(from: $0.from.indexPath, to: $0.to.indexPath) }
        reloadedItems = new.items.positions(of: new.items.reloaded, alsoIn: known.items).map(\.indexPath)
        let reconfigured = new.items.reconfigured.subtracting(new.items.reloaded)
        reconfiguredItems = new.items.positions(of: reconfigured, alsoIn: known.items).map(\.indexPath)
    }
}

extension SnapshotChanges: Sendable where Section: Sendable, Item: Sendable {}

extension DiffableSnapshot {
    /// The changes that turn `old` into this snapshot, with the fewest moves.
    ///
    /// Identifiers are only hashed and compared, so `old` may hold objects that have since been deleted.
    /// - Complexity: O(*n* log *n*)
    @inlinable
    public func changes(from old: DiffableSnapshot) -> SnapshotChanges<Section, Item> {
        SnapshotChanges(from: old, to: self, oldItemSlots: items.matchingSlots(in: old.items))
    }
}

extension IdentifierTable {
    fileprivate func positions(of members: Set<Identifier>, alsoIn other: IdentifierTable) -> [Position] {
        members.compactMap { other.position(of: $0) == nil ? nil : position(of: $0) }.sorted()
    }
}
