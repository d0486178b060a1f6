/// The answer to a query. It is lazy, so nothing is read until it is asked for, and live, so it is never out of date.
///
/// ```swift
/// let puppies = realm.objects(Dog.self).where { $0.age < 2 }.sorted(by: \.name)
/// try realm.write { realm.add(Dog(value: ["name": "Bo", "age": 1])) }
/// print(puppies.count)  // Bo is counted.
/// ```
///
/// The methods that filter, sort and aggregate are those of ``RealmCollection``.
///
/// The results of an unmanaged collection are neither lazy nor live: they are worked out at once, and stay as they are.
public struct Results<Element: RealmCollectionValue>: RealmCollection {
    /// Exactly one of these is set.
    let managed: ManagedCollection?
    let unmanaged: UnmanagedResults<Element>?

    init(_ managed: ManagedCollection) {
        self.managed = managed
        unmanaged = nil
    }

    init(unmanaged: UnmanagedResults<Element>) {
        managed = nil
        self.unmanaged = unmanaged
    }

    public var _source: _CollectionSource<Element> { _CollectionSource(managed, or: unmanaged?.elements ?? []) }

    @inlinable
    public subscript(position: Int) -> Element { _source[position] }

    /// Whether one is a copy of the other. Results that were made separately differ, even for the same query.
    public static func == (left: Results, right: Results) -> Bool {
        left.managed === right.managed && left.unmanaged === right.unmanaged
    }
}

extension Results: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encodeElements(to: encoder) }
}
