extension DiffableSnapshot {
    // MARK: Items

    /// Adds items at the end of a section, by default the last.
    /// - Complexity: Amortized O(1) for each item.
    @inlinable
    public mutating func appendItems(_ identifiers: [Item], toSection sectionIdentifier: Section? = nil) {
        items.insert(identifiers, at: end(ofSection: sectionIdentifier))
    }

    /// Adds items just before another.
    /// - Complexity: Linear in the new items and those after them in the section.
    public mutating func insertItems(_ identifiers: [Item], beforeItem beforeIdentifier: Item) {
        items.insert(identifiers, at: items.requiredPosition(of: beforeIdentifier))
    }

    /// Adds items just after another.
    /// - Complexity: Linear in the new items and those after them in the section.
    public mutating func insertItems(_ identifiers: [Item], afterItem afterIdentifier: Item) {
        items.insert(identifiers, at: items.requiredPosition(of: afterIdentifier).next)
    }

    /// Removes those of the items that are in the snapshot.
    /// - Complexity: Linear in the sections that hold them, so delete many in one call.
    public mutating func deleteItems(_ identifiers: [Item]) { items.remove(identifiers) }

    /// Empties the snapshot. As on Apple's platforms, the sections go too.
    public mutating func deleteAllItems() { self = DiffableSnapshot() }

    /// Puts an item just before another, in that one's section.
    /// - Complexity: Linear in the two sections.
    public mutating func moveItem(_ identifier: Item, beforeItem toIdentifier: Item) {
        items.move(identifier, nextTo: toIdentifier, after: false)
    }

    /// Puts an item just after another, in that one's section.
    /// - Complexity: Linear in the two sections.
    public mutating func moveItem(_ identifier: Item, afterItem toIdentifier: Item) {
        items.move(identifier, nextTo: toIdentifier, after: true)
    }

    /// Marks items whose presentation must be made anew.
    public mutating func reloadItems(_ identifiers: [Item]) { items.reload(identifiers) }

    /// Marks items whose contents have changed, and can be updated in place.
    public mutating func reconfigureItems(_ identifiers: [Item]) { items.reconfigure(identifiers) }

    @usableFromInline
    func end(ofSection identifier: Section?) -> Position {
        let section = identifier.map(requiredIndex) ?? numberOfSections - 1
        guard section >= 0 else {
            trap("DiffableSnapshot has no section to append items to. Call appendSections first.")
        }
        return items.layout.end(ofGroup: section)
    }

    // MARK: Sections

    /// Adds empty sections at the end.
    /// - Complexity: Amortized O(1) for each section.
    public mutating func appendSections(_ identifiers: [Section]) { insertSections(identifiers, at: numberOfSections) }

    /// Adds empty sections just before another.
    /// - Complexity: O(*n*)
    public mutating func insertSections(_ identifiers: [Section], beforeSection toIdentifier: Section) {
        insertSections(identifiers, at: requiredIndex(of: toIdentifier))
    }

    /// Adds empty sections just after another.
    /// - Complexity: O(*n*)
    public mutating func insertSections(_ identifiers: [Section], afterSection toIdentifier: Section) {
        insertSections(identifiers, at: requiredIndex(of: toIdentifier) + 1)
    }

    /// Removes those of the sections that are in the snapshot, with their items.
    /// - Complexity: O(*n*)
    public mutating func deleteSections(_ identifiers: [Section]) {
        items.removeGroups(Set(identifiers.compactMap(indexOfSection)))
        sections.remove(identifiers)
    }

    /// Puts a section, with its items, just before another.
    /// - Complexity: O(*n*)
    public mutating func moveSection(_ identifier: Section, beforeSection toIdentifier: Section) {
        moveSection(identifier, nextTo: toIdentifier, after: false)
    }

    /// Puts a section, with its items, just after another.
    /// - Complexity: O(*n*)
    public mutating func moveSection(_ identifier: Section, afterSection toIdentifier: Section) {
        moveSection(identifier, nextTo: toIdentifier, after: true)
    }

    /// Marks sections whose presentation must be made anew.
    public mutating func reloadSections(_ identifiers: [Section]) { sections.reload(identifiers) }

    private mutating func insertSections(_ identifiers: [Section], at index: Int) {
        sections.insert(identifiers, at: Position(group: 0, offset: index))
        items.insertGroups(count: identifiers.count, at: index)
    }

    private mutating func moveSection(_ identifier: Section, nextTo anchor: Section, after: Bool) {
        let source = requiredIndex(of: identifier)
        sections.move(identifier, nextTo: anchor, after: after)
        items.moveGroup(from: source, to: requiredIndex(of: identifier))
    }
}
