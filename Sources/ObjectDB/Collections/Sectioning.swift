import ObjectDBCore

/// Sorted results, the way to their keys, and the sections that these gave last.
final class Sectioning<Key: _Persistable & Hashable, Element: RealmCollectionValue> {
    struct Section {
        let key: Key
        /// Where its members are in the results, ascending.
        var positions: [Int] = []
    }

    struct Layout {
        private(set) var sections: [Section] = []
        private var places: [_Datum.Identity: Int] = [:]

        /// - Parameter keys: One for each element, in order. They are told apart as the database would.
        init(keys: some Sequence<Key>) {
            for (position, key) in keys.enumerated() {
                let identity = key._datum.identity
                let place = places[identity] ?? sections.count
                if place == sections.count {
                    places[identity] = place
                    sections.append(Section(key: key))
                }
                sections[place].positions.append(position)
            }
        }

        subscript(key: Key) -> Section? { places[key._datum.identity].map { sections[$0] } }
    }

    let collection: ManagedCollection
    let key: (Element) -> Key
    /// Whether the key is what the results are sorted by. Otherwise it may read anything, and any change may move it.
    private let isKeySorted: Bool
    private var cached: (layout: Layout, matches: Matches, changeStamp: UInt64)?

    init(_ collection: ManagedCollection, isKeySorted: Bool, key: @escaping (Element) -> Key) {
        self.collection = collection
        self.isKeySorted = isKeySorted
        self.key = key
    }

    /// These sections, for the query's twin in another Realm.
    func moved(to collection: ManagedCollection) -> Sectioning {
        Sectioning(collection, isKeySorted: isKeySorted, key: key)
    }

    /// Finds them there later, without holding on to this Realm.
    var locator: _Locator<Sectioning> {
        collection.locator.map { [isKeySorted, key] in Sectioning($0, isKeySorted: isKeySorted, key: key) }
    }

    /// The sections as things stand.
    var layout: Layout {
        collection.read {
            let matches = collection.matches
            let changeStamp = collection.realm.session.changeStamp
            if let cached, cached.matches === matches, isKeySorted || cached.changeStamp == changeStamp {
                return cached.layout
            }
            let layout = Layout(keys: IteratorSequence(Results<Element>(collection).makeIterator()).lazy.map(key))
            cached = (layout, matches, changeStamp)
            return layout
        }
    }
}
