/// A changing collection of unique items that a ``DiffableDataSource`` can follow.
public protocol SnapshotSource<SnapshotSection, SnapshotItem> {
    /// What identifies a section. A source without sections has just one, the `Int` 0.
    associatedtype SnapshotSection: Hashable
    /// What identifies an item. No two in the source may be equal.
    associatedtype SnapshotItem: Hashable

    /// Calls `receive` with the first contents, and again after each change, for as long as the result is retained.
    ///
    /// `sections` is everything that the source now holds. `modified` is the items that were edited since the last
    /// call, including any that the edit moved. Calls must come on the thread, queue or actor that asked for them.
    func observeContents(
        _ receive: @escaping (_ sections: [(SnapshotSection, [SnapshotItem])], _ modified: [SnapshotItem]) -> Void
    ) -> AnyObject
}
