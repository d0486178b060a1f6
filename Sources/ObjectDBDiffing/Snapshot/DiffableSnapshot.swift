/// The name that ``DiffableSnapshot`` has on Apple's platforms.
public typealias NSDiffableDataSourceSnapshot = DiffableSnapshot

/// Ordered sections of ordered items at one moment, to compare with another moment through ``changes(from:)``.
///
/// Sections and items are identifiers: each is unique in the snapshot, and its hash must not change while it is there.
/// Adding one twice traps. So does naming one that is missing, except to delete it or to look it up.
///
/// ```swift
/// var old = DiffableSnapshot<String, Int>()
/// old.appendSections(["odd"])
/// old.appendItems([1, 3])
///
/// var new = old
/// new.insertItems([5], afterItem: 3)
/// print(new.changes(from: old).insertedItems)  // [[0, 2]]
/// ```
public struct DiffableSnapshot<Section: Hashable, Item: Hashable> {
    /// Apple's name for `Section`.
    public typealias SectionIdentifierType = Section
    /// Apple's name for `Item`.
    public typealias ItemIdentifierType = Item

    var sections: IdentifierTable<Section> = IdentifierTable(noun: "section", groupCount: 1)
    /// Has one group for each section, in the same order.
    @usableFromInline var items: IdentifierTable<Item> = IdentifierTable(noun: "item", groupCount: 0)

    /// Creates a snapshot with no sections.
    public init() {}

    /// The number of sections.
    public var numberOfSections: Int { sections.count }

    /// The number of items in all sections.
    public var numberOfItems: Int { items.count }

    /// The sections in order.
    /// - Complexity: O(*n*)
    public var sectionIdentifiers: [Section] { sections.all }

    /// The items of all sections in order.
    /// - Complexity: O(*n*)
    public var itemIdentifiers: [Item] { items.all }

    /// The sections marked by ``reloadSections(_:)``, in order.
    public var reloadedSectionIdentifiers: [Section] { sections.inOrder(sections.reloaded) }

    /// The items marked by ``reloadItems(_:)``, in order.
    public var reloadedItemIdentifiers: [Item] { items.inOrder(items.reloaded) }

    /// The items marked by ``reconfigureItems(_:)``, in order.
    public var reconfiguredItemIdentifiers: [Item] { items.inOrder(items.reconfigured) }

    /// The number of items in a section, which must exist.
    public func numberOfItems(inSection identifier: Section) -> Int {
        items.layout.groups[requiredIndex(of: identifier)].count
    }

    /// The items of a section, which must exist.
    public func itemIdentifiers(inSection identifier: Section) -> [Item] {
        items.members(ofGroup: requiredIndex(of: identifier))
    }

    /// The section that holds an item.
    public func sectionIdentifier(containingItem identifier: Item) -> Section? {
        items.position(of: identifier).flatMap { sectionIdentifier(for: $0.group) }
    }

    /// The index of a section in ``sectionIdentifiers``.
    public func indexOfSection(_ identifier: Section) -> Int? { sections.position(of: identifier)?.offset }

    /// The index of an item in ``itemIdentifiers``.
    /// - Complexity: O(*s*) for *s* sections.
    public func indexOfItem(_ identifier: Item) -> Int? {
        items.position(of: identifier).map { position in
            items.layout.groups[..<position.group].reduce(position.offset) { $0 + $1.count }
        }
    }

    /// The section at an index, or nil if there is none.
    public func sectionIdentifier(for index: Int) -> Section? {
        sections.identifier(at: Position(group: 0, offset: index))
    }

    /// The item at an index path, or nil if there is none.
    public func itemIdentifier(for indexPath: IndexPath) -> Item? {
        indexPath.count == 2 ? items.identifier(at: Position(group: indexPath.section, offset: indexPath.item)) : nil
    }

    /// The section and offset of an item.
    public func indexPath(for identifier: Item) -> IndexPath? { items.position(of: identifier)?.indexPath }

    func requiredIndex(of section: Section) -> Int { sections.requiredPosition(of: section).offset }
}

extension DiffableSnapshot: Sendable where Section: Sendable, Item: Sendable {}
