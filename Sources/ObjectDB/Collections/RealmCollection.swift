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

/// Where a collection's elements are. It is public only for the compiler's sake.
public struct _CollectionSource<Element: RealmCollectionValue> {
    @usableFromInline let managed: ManagedCollection?
    /// The elements, if there is no managed collection.
    @usableFromInline let unmanaged: [Element]

    init(_ managed: ManagedCollection?, or unmanaged: [Element] = []) {
        self.managed = managed
        self.unmanaged = unmanaged
    }

    @inlinable
    func element(at index: Int) -> Element? {
        guard let managed else { return unmanaged.indices.contains(index) ? unmanaged[index] : nil }
        return managed.datum(at: index).map(managed.element(from:))
    }

    @inlinable
    subscript(index: Int) -> Element {
        guard let element: Element = element(at: index) else { trapOutOfRange(index) }
        return element
    }

    @usableFromInline
    func trapOutOfRange(_ index: Int) -> Never {
        managed?.trapOutOfRange(index)
        trap(
            "An unmanaged collection of \(Element.self) has \(unmanaged.count) elements, so index \(index) is out "
                + "of range.")
    }

    func requireManaged(to action: String) -> ManagedCollection {
        guard let managed else {
            trap("An unmanaged collection of \(Element.self) cannot \(action). Add its object to a Realm first.")
        }
        return managed
    }
}

/// Iterates a collection's members as they were when it was made.
public struct RLMIterator<Element: RealmCollectionValue>: IteratorProtocol {
    @usableFromInline var managed: ManagedCollection.Iterator?
    @usableFromInline var unmanaged: IndexingIterator<[Element]>

    @inlinable
    public mutating func next() -> Element? {
        guard let datum: _Datum = managed?.next() else { return unmanaged.next() }
        if let element: Element = Element._from(datum) { return element }
        return managed?.collection.element(from: datum)
    }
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
    public func index(of object: Element) -> Int? {
        if let managed: ManagedCollection = _source.managed { return managed.index(of: object._datum) }
        let identity: _Datum.Identity = object._datum.identity
        return _source.unmanaged.firstIndex { $0._datum.identity == identity }
    }

    public var description: String {
        let contents: _Datum = _source.managed.map(_Datum.init) ?? _Datum(elements: _source.unmanaged.map(\._datum))
        return "\(Self.self) \(contents.description(depth: 0))"
    }

    /// The value of the property called `key` in each element. For plain values, `key` is `"self"`.
    public func value(forKey key: String) -> Any? { value(forKeyPath: key) }

    /// The same for a path. `@count` gives the count; `@min`, `@max`, `@sum` and `@avg` aggregate the path after them.
    ///
    /// `@unionOfObjects` gives the path's values without the nils, and `@unionOfArrays` the elements of the collections
    /// that it leads to. `@distinctUnionOfObjects` and `@distinctUnionOfArrays` also leave out repeats.
    public func value(forKeyPath keyPath: String) -> Any? {
        let parts: [String] = keyPath.split(separator: ".", maxSplits: 1).map(String.init)
        let rest: String = parts.count == 2 ? parts[1] : "self"
        func aggregated(_ kind: Aggregate) -> Any? { _Datum(aggregate(kind, of: PropertyPath(dotted: rest))).untyped }
        func values(at path: String) -> [Any?] {
            Array(self).map { path == "self" ? $0._datum.untyped : $0._datum.object?.value(forKeyPath: path) }
        }
        switch parts.first {
        case "@count"?: return count._datum.untyped
        case "@min"?: return aggregated(.min)
        case "@max"?: return aggregated(.max)
        case "@sum"?: return aggregated(.sum)
        case "@avg"?: return aggregated(.average)
        case "@unionOfObjects"?, "@distinctUnionOfObjects"?, "@unionOfArrays"?, "@distinctUnionOfArrays"?:
            var datums: [_Datum] = values(at: rest).map { _Datum(optional: $0) }
            if parts[0].hasSuffix("Arrays") { datums = datums.flatMap { $0.elements ?? [] } }
            var seen: Set<_Datum.Identity> = []
            if parts[0].hasPrefix("@distinct") { datums = datums.filter { seen.insert($0.identity).inserted } }
            return datums.filter { !$0.isNull }.compactMap(\.untyped)
        default: return values(at: keyPath).map { value -> Any in value ?? NSNull() }
        }
    }

    /// Sets the property called `key` in each of the objects that the collection has now.
    public func setValue(_ value: Any?, forKey key: String) {
        let datum: _Datum = _Datum(any: value)
        for element in self {
            let member: _Datum = element._datum
            guard member.object != nil || member.isNull else {
                trap(
                    "A collection of \(Element.self) has no objects to set '\(key)' in. Assign to its elements instead."
                )
            }
            // Setting a link can delete embedded objects that are further on.
            if member.object?.isInvalidated == false { member.object?.setValue(datum, forKey: key) }
        }
    }

    /// `_source` for a caller that does not know the element type.
    var managedSource: ManagedCollection? { _source.managed }

    func encodeElements(to encoder: any Encoder) throws where Element: Encodable {
        var container: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
        for element in self {
            try EncodingTrail.visit(element, at: encoder.codingPath) { try container.encode(element) }
        }
    }
}
