/// Any of the Realm collections, with its kind hidden. It stays as live as the one that it wraps.
public struct AnyRealmCollection<Element: RealmCollectionValue>: RealmCollection {
    private let base: any RealmCollection
    private let source: () -> _CollectionSource<Element>
    let locateBase: () -> _Locator<Any>?

    /// Wraps `base`, and copies nothing.
    public init<C: RealmCollection>(_ base: C) where C.Element == Element {
        self.base = (base as? AnyRealmCollection)?.base ?? base
        source = { base._source }
        locateBase = { base._locator?.map { ($0 as? C).map(AnyRealmCollection.init) } }
    }

    public var _source: _CollectionSource<Element> { source() }

    public subscript(position: Int) -> Element { _source[position] }

    public static func == (left: AnyRealmCollection, right: AnyRealmCollection) -> Bool {
        func equalsRight<C: RealmCollection>(_ base: C) -> Bool { base == right.base as? C }
        return equalsRight(left.base)
    }
}

extension AnyRealmCollection: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encodeElements(to: encoder) }
}
