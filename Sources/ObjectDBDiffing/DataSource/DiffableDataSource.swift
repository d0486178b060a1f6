/// Holds the current snapshot, and reports how each new one differs from it.
///
/// It has no user interface: ``onChange`` is where one is updated. Use it from one thread, queue or actor.
///
/// ```swift
/// let source = DiffableDataSource<Int, Dog> { changes in
///     print(changes.insertedItems, changes.deletedItems, changes.reconfiguredItems)
/// }
/// source.follow(realm.objects(Dog.self).sorted(by: \.name))
/// ```
public final class DiffableDataSource<Section: Hashable, Item: Hashable> {
    /// The function that is called with each change that is not empty.
    ///
    /// It may apply a snapshot. That takes effect at once, and is reported after the present call returns.
    public var onChange: ((SnapshotChanges<Section, Item>) -> Void)?

    private var current: DiffableSnapshot<Section, Item> = DiffableSnapshot()
    private var undelivered: [(changes: SnapshotChanges<Section, Item>, completion: (() -> Void)?)] = []
    private var isDelivering: Bool = false
    private var observation: AnyObject?
    /// Counts the observations that have ended, so that a late call from one of them is recognized.
    private var generation: Int = 0

    /// Creates a data source with an empty snapshot.
    public init(onChange: ((SnapshotChanges<Section, Item>) -> Void)? = nil) {
        self.onChange = onChange
    }

    // MARK: Reading

    /// The current snapshot, with nothing marked as reloaded or reconfigured.
    public func snapshot() -> DiffableSnapshot<Section, Item> { current }

    /// The item at an index path, or nil if there is none.
    public func itemIdentifier(for indexPath: IndexPath) -> Item? { current.itemIdentifier(for: indexPath) }

    /// The section and offset of an item.
    public func indexPath(for identifier: Item) -> IndexPath? { current.indexPath(for: identifier) }

    /// The section at an index, or nil if there is none.
    public func sectionIdentifier(for index: Int) -> Section? { current.sectionIdentifier(for: index) }

    /// The index of a section.
    public func index(for identifier: Section) -> Int? { current.indexOfSection(identifier) }

    // MARK: Applying

    /// Makes a snapshot current, reports the difference to ``onChange``, and then calls `completion`.
    ///
    /// `animatingDifferences` is passed on as ``SnapshotChanges/isAnimated``.
    /// - Complexity: O(*n* log *n*)
    public func apply(
        _ snapshot: DiffableSnapshot<Section, Item>, animatingDifferences: Bool = true, completion: (() -> Void)? = nil
    ) {
        var changes = snapshot.changes(from: current)
        changes.isAnimated = animatingDifferences
        commit(changes, completion: completion)
    }

    /// Makes a snapshot current without comparing: everything old is reported as deleted, everything new as inserted.
    /// - Complexity: O(*n*)
    public func applySnapshotUsingReloadData(
        _ snapshot: DiffableSnapshot<Section, Item>, completion: (() -> Void)? = nil
    ) {
        commit(SnapshotChanges(from: current, to: snapshot, oldItemSlots: nil), completion: completion)
    }

    private func commit(_ changes: SnapshotChanges<Section, Item>, completion: (() -> Void)?) {
        current = changes.new
        current.sections.clearMarks()
        current.items.clearMarks()
        undelivered.append((changes, completion))

        guard !isDelivering else { return }
        isDelivering = true
        defer { isDelivering = false }
        while !undelivered.isEmpty {
            let (changes, completion) = undelivered.removeFirst()
            if !changes.isEmpty { onChange?(changes) }
            completion?()
        }
    }

    // MARK: Following

    /// Applies a snapshot of `source` whenever it changes, with its edited items marked as reconfigured.
    ///
    /// This lasts until ``stopFollowing()``, the next `follow`, or the release of the data source.
    /// - Complexity: O(*n* log *n*) for each change of the source.
    public func follow(_ source: some SnapshotSource<Section, Item>) {
        follow(source) { $0 }
    }

    /// Follows `source` with all of its items in one section of your choice.
    public func follow<Source: SnapshotSource>(_ source: Source, inSection section: Section)
    where Source.SnapshotItem == Item {
        follow(source) { [(section, $0.flatMap(\.1))] }
    }

    /// Stops following, and keeps the current snapshot.
    public func stopFollowing() {
        generation += 1
        observation = nil
    }

    private func follow<Source: SnapshotSource>(
        _ source: Source, arrange: @escaping ([(Source.SnapshotSection, [Item])]) -> [(Section, [Item])]
    ) where Source.SnapshotItem == Item {
        stopFollowing()
        let started = generation
        let token: AnyObject = source.observeContents { [weak self] sections, modified in
            guard let self, generation == started else { return }
            var snapshot: DiffableSnapshot<Section, Item> = DiffableSnapshot()
            for (section, items) in arrange(sections) {
                snapshot.appendSections([section])
                snapshot.appendItems(items)
            }
            snapshot.reconfigureItems(modified.filter { snapshot.items.position(of: $0) != nil })
            apply(snapshot)
        }
        // A source that calls back at once may already have been told to stop.
        if generation == started { observation = token }
    }
}
