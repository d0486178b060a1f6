import Foundation

/// What ``SectionedResults`` and ``ResultsSection`` share.
public protocol RealmSectionedResult: RandomAccessCollection, Equatable, ThreadConfined, _ObservableCollection
where Index == Int, _Change == SectionedResultsChange<Self> {
    /// What the members of a section have in common.
    associatedtype Key: _Persistable, Hashable
}

/// Live results in groups that share a key. The sections are in the order of their first elements.
///
/// ```swift
/// for section in realm.objects(Dog.self).sectioned(by: \.age) {
///     print(section.key, section.map(\.name))
/// }
/// ```
///
/// - Complexity: The first read after a change computes every element's key, so it costs O(*n*). Later reads cost O(1).
public struct SectionedResults<Key: _Persistable & Hashable, SectionElement: RealmCollectionValue>:
    RealmSectionedResult
{
    public typealias Element = ResultsSection<Key, SectionElement>

    let sectioning: Sectioning<Key, SectionElement>

    init(_ sectioning: Sectioning<Key, SectionElement>) {
        self.sectioning = sectioning
    }

    /// The Realm that the results come from.
    public var realm: Realm? { Realm(sectioning.collection.realm) }

    /// Whether the object that the collection belongs to is gone.
    public var isInvalidated: Bool { sectioning.collection.isInvalidated }

    public var startIndex: Int { 0 }

    public var endIndex: Int { sectioning.layout.sections.count }

    /// The key of each section, in order.
    public var allKeys: [Key] { sectioning.layout.sections.map(\.key) }

    /// The section at an index, which must be in range.
    public subscript(position: Int) -> Element {
        let sections = sectioning.layout.sections
        guard sections.indices.contains(position) else {
            trap(
                "\(sectioning.collection.subject) has \(sections.count) sections, so index \(position) is out of range."
            )
        }
        return ResultsSection(key: sections[position].key, in: sectioning)
    }

    /// The element at a section and an item, which must be in range.
    public subscript(indexPath: IndexPath) -> SectionElement { self[indexPath.section][indexPath.item] }

    /// Goes through the sections that there are now.
    public func makeIterator() -> IndexingIterator<[Element]> {
        allKeys.map { ResultsSection(key: $0, in: sectioning) }.makeIterator()
    }

    /// Whether one is a copy of the other. Sections that were made separately differ, even for the same query.
    public static func == (left: SectionedResults, right: SectionedResults) -> Bool {
        left.sectioning === right.sectioning
    }
}

/// The elements of ``SectionedResults`` that have one key. It is live, and stays with its key wherever that moves.
public struct ResultsSection<Key: _Persistable & Hashable, T: RealmCollectionValue>: RealmSectionedResult, Identifiable
{
    public typealias Element = T

    /// What the members have in common.
    public let key: Key
    let sectioning: Sectioning<Key, T>

    init(key: Key, in sectioning: Sectioning<Key, T>) {
        self.key = key
        self.sectioning = sectioning
    }

    public var id: Key { key }

    /// The Realm that the results come from.
    public var realm: Realm? { Realm(sectioning.collection.realm) }

    /// Whether no element has the key any more. The section is then empty.
    public var isInvalidated: Bool { isEmpty }

    public var startIndex: Int { 0 }

    public var endIndex: Int { positions.count }

    public subscript(position: Int) -> T {
        let positions = positions
        guard positions.indices.contains(position) else {
            trap("The section '\(key)' has \(positions.count) elements, so index \(position) is out of range.")
        }
        return Results(sectioning.collection)[positions[position]]
    }

    /// Goes through the members that there are now.
    public func makeIterator() -> IndexingIterator<[T]> {
        let results: Results<T> = Results(sectioning.collection)
        return positions.map { results[$0] }.makeIterator()
    }

    public static func == (left: ResultsSection, right: ResultsSection) -> Bool {
        left.sectioning === right.sectioning && left.key._datum.identity == right.key._datum.identity
    }

    /// Where the members are in the sorted results.
    private var positions: [Int] { sectioning.layout[key]?.positions ?? [] }
}
