import Foundation
import ObjectDBCore

/// What ``RealmCollection`` has in common with other collections that belong to a Realm.
public protocol RealmCollectionBase: RandomAccessCollection, LazyCollectionProtocol, CustomStringConvertible,
    ThreadConfined
where Element: RealmCollectionValue {
    typealias ElementType = Element
}

/// A collection that can be queried: ``Results``, ``List``, ``MutableSet``, ``LinkingObjects`` or
/// ``AnyRealmCollection``.
///
/// A managed one is live: `count` and the subscript always answer for the Realm's current state. A `for` loop goes
/// through the members that there were when it began, so it may change or delete them. `map` and the `filter` that
/// takes a closure are lazy.
public protocol RealmCollection: RealmCollectionBase, Equatable, _ObservableCollection, SnapshotSource
where
    Iterator == RLMIterator<Element>, Index == Int, _Change == RealmCollectionChange<Self>, _Observed == Element,
    SnapshotSection == Int, SnapshotItem == Element
{
    init(_observed source: _CollectionSource<Element>)
    var _source: _CollectionSource<Element> { get }
}

extension RealmCollection {
    /// Nil while the collection is unmanaged.
    public var realm: Realm? { _source.managed.map { Realm($0.realm) } }

    /// Whether the object that the collection belongs to is gone.
    public var isInvalidated: Bool { _source.managed?.isInvalidated ?? false }

    /// It makes no objects. For a query it costs a scan or an index lookup, once for each state of the Realm.
    public var count: Int { _source.managed?.count ?? _source.unmanaged.count }

    /// It stops at the first match.
    public var isEmpty: Bool { _source.managed.map { $0.datum(at: 0) == nil } ?? _source.unmanaged.isEmpty }

    public var startIndex: Int { 0 }

    public var endIndex: Int { count }

    public func index(after index: Int) -> Int { index + 1 }

    public func index(before index: Int) -> Int { index - 1 }

    /// It neither scans past the first match nor sorts the rest.
    @inlinable
    public var first: Element? { _source.element(at: 0) }

    /// Unlike ``first``, it needs the whole answer to a query.
    public var last: Element? { _source.element(at: count - 1) }

    /// Goes through the members that there are now.
    public func makeIterator() -> RLMIterator<Element> {
        RLMIterator(managed: _source.managed?.makeIterator(), unmanaged: _source.unmanaged.makeIterator())
    }

    /// The elements at these indices, which must be in range.
    public func objects(at indexes: IndexSet) -> [Element] { indexes.map { _source[$0] } }

    /// The first index of the value or the object. Unlike `firstIndex(of:)`, it makes no objects and ignores `isEqual`.
    ///
    /// A custom type that is stored as an embedded object is compared member by member.
    public func index(of object: Element) -> Int? {
        let datum = object._datum
        if datum.customValue != nil { return index(matching: { $0 == object }) }
        if let managed = _source.managed { return managed.index(of: datum) }
        let identity = datum.identity
        return _source.unmanaged.firstIndex { $0._datum.identity == identity }
    }

    public var description: String {
        let contents = _source.managed.map(_Datum.init) ?? _Datum(elements: _source.unmanaged.map(\._datum))
        return "\(Self.self) \(contents.description(depth: 0))"
    }

    /// `_source` for a caller that does not know the element type.
    var managedSource: ManagedCollection? { _source.managed }

    func encodeElements(to encoder: any Encoder) throws where Element: Encodable {
        var container = encoder.unkeyedContainer()
        for element in self {
            try EncodingTrail.visit(element, at: encoder.codingPath) { try container.encode(element) }
        }
    }
}
