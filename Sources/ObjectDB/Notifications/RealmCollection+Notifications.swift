import Foundation
import ObjectDBCore

/// What an observer of a collection is told.
///
/// ```swift
/// let token = realm.objects(Dog.self).sorted(by: \.name).observe { change in
///     switch change {
///     case .initial(let dogs): print(dogs.count)
///     case .update(let dogs, _, let insertions, _): print(insertions.map { dogs[$0].name })
///     case .error(let error): print(error)
///     }
/// }
/// ```
public enum RealmCollectionChange<CollectionType> {
    /// The contents that later changes start from.
    case initial(CollectionType)
    /// The collection after a change, with old indices for deletions and modifications, and new ones for insertions.
    ///
    /// A move is a deletion and an insertion.
    case update(CollectionType, deletions: [Int], insertions: [Int], modifications: [Int])
    /// The Realm could not be opened on the observer's queue or actor.
    case error(any Error)
}

/// An element of a collection's `changes()`. All arrays of indices ascend.
public struct CollectionUpdate<CollectionType> {
    /// The live collection.
    public let collection: CollectionType
    /// Whether these are the first contents. The arrays are then empty.
    public let isInitial: Bool
    fileprivate let changes: CollectionChanges
    fileprivate let database: Database

    /// The old indices of the elements that left or moved.
    public var deletions: [Int] { changes.deletions }
    /// The new indices of the elements that entered or moved.
    public var insertions: [Int] { changes.insertions }
    /// The old indices of the elements that were modified and did not move.
    public var modifications: [Int] { changes.modifications }
    /// The new indices of the elements that were modified and did not move.
    public var newModifications: [Int] { changes.newModifications }
    /// The old and the new index of each element that is in both ``deletions`` and ``insertions``.
    public var moves: [(from: Int, to: Int)] { changes.moves }
    /// The objects that entered the collection.
    public var insertedIDs: [ObjectID] { ids(of: changes.arrived) }
    /// The objects that left the collection, whether or not they still exist.
    public var deletedIDs: [ObjectID] { ids(of: changes.departed) }
    /// The objects that were modified, those that also moved included.
    public var modifiedIDs: [ObjectID] { ids(of: changes.edited) }

    private func ids(of entries: [CollectionChanges.Entry]) -> [ObjectID] {
        entries.compactMap(\.value.target).map { ObjectID($0, in: database) }
    }
}

extension RealmCollection {
    /// The first contents, and then each change. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<CollectionUpdate<Self>> {
        ChangeSequence(
            changeSource(keyPaths: keyPaths) { collection, changes, database in
                CollectionUpdate(
                    collection: collection, isInitial: changes == nil, changes: changes ?? CollectionChanges(),
                    database: database)
            })
    }

    /// The first contents, and then each change. Only the properties at `keyPaths` count as modifying an element.
    public func changes(keyPaths: [PartialKeyPath<Element>]) -> ChangeSequence<CollectionUpdate<Self>> {
        changes(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)))
    }

    public func _changeSource(keyPaths: [String]?) -> _ChangeSource<RealmCollectionChange<Self>> {
        var source: _ChangeSource<RealmCollectionChange<Self>> = changeSource(keyPaths: keyPaths) {
            collection, changes, _ in
            guard let changes else { return .initial(collection) }
            return .update(
                collection, deletions: changes.deletions, insertions: changes.insertions,
                modifications: changes.modifications)
        }
        source.failure = { .error($0) }
        return source
    }

    /// Lets a ``DiffableDataSource`` follow the collection, as section 0. Its elements must all differ.
    public func observeContents(_ receive: @escaping ([(Int, [Element])], [Element]) -> Void) -> AnyObject {
        changeSource(keyPaths: nil) { collection, changes, _ in (collection, changes) }
            .observe(on: nil) { collection, changes in
                let elements = collection.isInvalidated ? [] : Array(collection)
                receive([(0, elements)], changes?.edited.map { elements[$0.index] } ?? [])
            }
    }

    /// - Parameter describe: Gets nil for the first contents.
    private func changeSource<Change>(
        keyPaths: [String]?, describe: @escaping (Self, CollectionChanges?, Database) -> Change
    ) -> _ChangeSource<Change> {
        let original = _source.requireManaged(to: "be observed")
        return original.changeSource(keyPaths: keyPaths) { managed, observer in
            let collection = managed === original ? self : Self(_observed: _CollectionSource(managed))
            return Observation(observer: observer) {
                guard let event = observer.takeEvent() else { return nil }
                let current = managed.successor.map { Self(_observed: _CollectionSource($0)) } ?? collection
                return describe(current, event.changes, managed.realm.file.database)
            }
        }
    }
}

extension ManagedCollection {
    /// What to give observers in place of this, once `invalidate()` has invalidated its owner. Nil until then.
    var successor: ManagedCollection? {
        guard owner != nil, realm.wasInvalidated(since: epoch) else { return nil }
        let successor = ManagedCollection(
            selection, in: realm, isDynamic: isDynamic, epoch: realm.session.rollbackCount, isWhole: isWhole)
        successor.liveSelection = liveSelection
        return successor
    }

    /// - Parameter makeObservation: Gets this collection, or its twin in the observer's Realm.
    func changeSource<Change>(
        keyPaths: [String]?, makeObservation: @escaping (ManagedCollection, CollectionObserver) -> Observation<Change>
    ) -> _ChangeSource<Change> {
        read {
            _ChangeSource(realm: realm) { [self] (target: RealmInstance) throws(DatabaseError) in
                let managed =
                    target === realm
                    ? self
                    : ManagedCollection(
                        try selection.recipe.make(in: target.session.catalog), in: target, isDynamic: isDynamic,
                        epoch: target.session.rollbackCount, isWhole: isWhole)
                let query = managed.liveSelection ?? LiveSelection(managed.selection)
                managed.liveSelection = query
                return makeObservation(managed, try CollectionObserver(query, keyPaths: keyPaths))
            }
        }
    }
}

extension Results {
    public init(_observed source: _CollectionSource<Element>) { self.init(source.requireManaged(to: "be observed")) }
}

extension List {
    public convenience init(_observed source: _CollectionSource<Element>) {
        self.init(managed: source.requireManaged(to: "be observed"))
    }
}

extension MutableSet {
    public convenience init(_observed source: _CollectionSource<Element>) {
        self.init(managed: source.requireManaged(to: "be observed"))
    }
}

extension LinkingObjects {
    public init(_observed source: _CollectionSource<Element>) { self.init(managed: source.managed) }
}

extension AnyRealmCollection {
    public init(_observed source: _CollectionSource<Element>) { self.init(Results(_observed: source)) }
}
