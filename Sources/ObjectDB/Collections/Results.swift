/// The answer to a query. It is lazy, so nothing is read until it is asked for, and live, so it is never out of date.
///
/// Two values are equal only if one is a copy of the other.
public struct Results<Element: RealmCollectionValue>: RealmCollection {
    let collection: ManagedCollection

    init(_ collection: ManagedCollection) {
        self.collection = collection
    }

    public var _source: _CollectionSource<Element> { _CollectionSource(collection) }

    @inlinable
    public subscript(position: Int) -> Element { _source[position] }

    public static func == (left: Results, right: Results) -> Bool { left.collection === right.collection }
}

extension Results: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encodeElements(to: encoder) }
}
