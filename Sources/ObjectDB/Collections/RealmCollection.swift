import Foundation
import ObjectDBCore

/// What ``RealmCollection`` has in common with other collections that belong to a Realm.
public protocol RealmCollectionBase: RandomAccessCollection, LazyCollectionProtocol, CustomStringConvertible,
    ThreadConfined
where Element: RealmCollectionValue {
    /// RealmSwift's other name for `Element`.
    typealias ElementType = Element
}

/// A collection that can be filtered, sorted, aggregated and observed in the database.
///
/// A managed one is live: `count` and the subscript always answer for the Realm's current state. A `for` loop goes
/// through the members that there were when it began, so it may change or delete them. `map` and the `filter` that
/// takes a closure are lazy.
///
/// A query is checked when it is made: an unknown property or a constant of the wrong type traps there and then.
///
/// Sorts are stable, so the order so far breaks their ties. Nil comes first, and strings go by their bytes by default.
///
/// Aggregates make no objects, and skip nil and NaN. With nothing left, the sum is zero and the others are nil.
public protocol RealmCollection: RealmCollectionBase, Equatable, _ObservableCollection, SnapshotSource
where
    Iterator == RLMIterator<Element>, Index == Int, _Change == RealmCollectionChange<Self>, _Observed == Element,
    SnapshotSection == Int, SnapshotItem == Element
{
    init(_observed source: _CollectionSource<Element>)
    var _source: _CollectionSource<Element> { get }
}

extension RealmCollection {
    /// The Realm that the collection belongs to, or nil while it is unmanaged.
    public var realm: Realm? { _source.managed.map { Realm($0.realm) } }

    /// Whether the object that the collection belongs to is gone.
    public var isInvalidated: Bool { _source.managed?.isInvalidated ?? false }

    /// The number of elements, found without making any object.
    /// - Complexity: For a query, a scan or an index lookup, once for each state of the Realm.
    public var count: Int { _source.managed?.count ?? _source.unmanaged.count }

    /// Whether there are no elements. A query stops at its first match.
    public var isEmpty: Bool { _source.managed.map { $0.datum(at: 0) == nil } ?? _source.unmanaged.isEmpty }

    /// The position of the first element, which is always zero.
    public var startIndex: Int { 0 }

    /// The position after the last element, which is ``count``.
    public var endIndex: Int { count }

    /// The position that follows `index`. It does not check that either is in range.
    public func index(after index: Int) -> Int { index + 1 }

    /// The position that precedes `index`. It does not check that either is in range.
    public func index(before index: Int) -> Int { index - 1 }

    /// The first element, if there is one. A query finds it without putting the rest in order.
    @inlinable
    public var first: Element? { _source.element(at: 0) }

    /// The last element, if there is one.
    /// - Complexity: Unlike ``first``, it needs the whole answer to a query.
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
