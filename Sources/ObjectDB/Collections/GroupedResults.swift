import ObjectDBCore

extension RealmCollection where Element: KeypathSortable {
    /// The groups of objects that share the value of a property, each with its count and aggregates.
    ///
    /// It makes no objects. To go through the members of each group, use `sectioned(by:)`.
    public func grouped<Key: _Persistable>(by keyPath: KeyPath<Element, Key>) -> GroupedResults<Key, Element> {
        GroupedResults(
            source: GroupSource(_source.requireManaged(to: "be grouped"), by: KeyPathNames.path(of: keyPath)))
    }
}

/// The groups of a collection, in the ascending order of their keys. Like ``Results``, it is lazy and live.
///
/// ```swift
/// for group in realm.objects(Dog.self).grouped(by: \.age) {
///     print(group.key, group.count)
/// }
/// ```
///
/// - Complexity: The first read after a change to the Realm scans the keys, and keeps four bytes for each object. The
///   first aggregate of a property scans that property once, for all groups and all four aggregates.
public struct GroupedResults<Key: _Persistable, Object: RealmCollectionValue>: RandomAccessCollection {
    let source: GroupSource

    public var startIndex: Int { 0 }

    public var endIndex: Int { source.read { $0.groups.count } }

    public subscript(position: Int) -> ResultsGroup<Key, Object> {
        let groups = source.read { $0.groups }
        guard groups.indices.contains(position) else {
            trap("\(source.collection.subject) has \(groups.count) groups, so index \(position) is out of range.")
        }
        return ResultsGroup(source: source, storedKey: groups[position].key)
    }

    /// The group with a key, or nil if no object has it.
    public subscript(key key: Key) -> ResultsGroup<Key, Object>? {
        let datum = key._datum
        return source.read { grouping in
            source.collection.realm.storedValue(of: datum).flatMap(grouping.position).map { grouping.groups[$0].key }
        }
        .map { ResultsGroup(source: source, storedKey: $0) }
    }

    /// Goes through the groups that there are now.
    public func makeIterator() -> IndexingIterator<[ResultsGroup<Key, Object>]> {
        source.read { $0.groups }.map { ResultsGroup(source: source, storedKey: $0.key) }.makeIterator()
    }
}

/// The objects of a collection that share a key. It stays with its key, and is empty while no object has that.
///
/// Aggregates skip nil and NaN. With nothing left, the sum is zero and the others are nil.
public struct ResultsGroup<Key: _Persistable, Object: RealmCollectionValue> {
    /// The value that the objects share.
    public let key: Key
    private let source: GroupSource
    private let storedKey: Value

    fileprivate init(source: GroupSource, storedKey: Value) {
        let collection = source.collection
        let realm = collection.realm
        key = collection.element(
            from: collection.read {
                realm.datum(for: storedKey, dynamic: collection.isDynamic, epoch: realm.session.rollbackCount)
            })
        self.source = source
        self.storedKey = storedKey
    }

    /// How many objects have the key.
    public var count: Int {
        source.read { grouping in grouping.position(of: storedKey).map { grouping.groups[$0].count } } ?? 0
    }

    /// The least value of a property.
    public func min<T: _Persistable>(of keyPath: KeyPath<Object, T>) -> T? where T.PersistedType: MinMaxType {
        results.typed(aggregate(.min, of: keyPath))
    }

    /// The greatest value of a property.
    public func max<T: _Persistable>(of keyPath: KeyPath<Object, T>) -> T? where T.PersistedType: MinMaxType {
        results.typed(aggregate(.max, of: keyPath))
    }

    /// The sum of a property. It traps if that does not fit the property's type.
    public func sum<T: _Persistable>(of keyPath: KeyPath<Object, T>) -> T where T.PersistedType: AddableType {
        results.converted(aggregate(.sum, of: keyPath))
    }

    /// The mean of a property, with its fraction.
    public func average<T: _Persistable>(of keyPath: KeyPath<Object, T>) -> Double? where T.PersistedType: AddableType {
        results.typed(aggregate(.average, of: keyPath))
    }

    private var results: Results<Object> { Results(source.collection) }

    private func aggregate(_ kind: Aggregate, of keyPath: PartialKeyPath<Object>) -> Value {
        let path = KeyPathNames.path(of: keyPath)
        return source.read { grouping throws(DatabaseError) in try grouping.aggregate(kind, of: path, forKey: storedKey)
        }
    }
}

/// A grouping, and the collection that guards it. A query that does not fit the schema traps.
struct GroupSource {
    let collection: ManagedCollection
    private let grouping: Grouping

    init(_ collection: ManagedCollection, by path: PropertyPath) {
        self.collection = collection
        grouping = collection.readOrTrap { () throws(DatabaseError) in try Grouping(collection.selection, by: path) }
    }

    func read<Result>(_ body: (Grouping) throws(DatabaseError) -> Result) -> Result {
        collection.readOrTrap { () throws(DatabaseError) in try body(grouping) }
    }
}
