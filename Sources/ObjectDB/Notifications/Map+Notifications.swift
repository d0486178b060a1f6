import ObjectDBCore

/// What an observer of a map is told.
public enum RealmMapChange<Collection: RealmKeyedCollection> {
    /// The contents that later changes start from.
    case initial(Collection)
    /// The keys that were removed, that were added, and whose values were replaced or modified.
    case update(Collection, deletions: [Collection.Key], insertions: [Collection.Key], modifications: [Collection.Key])
    /// The Realm could not be opened on the observer's queue or actor.
    case error(any Error)
}

extension Map {
    public typealias _Observed = Value

    /// The first contents, and then each change. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<RealmMapChange<Map>> {
        ChangeSequence(_changeSource(keyPaths: keyPaths))
    }

    public func _changeSource(keyPaths: [String]?) -> _ChangeSource<RealmMapChange<Map>> {
        let original = _values._source.requireManaged(to: "be observed")
        var source: _ChangeSource<RealmMapChange<Map>> = original.changeSource(keyPaths: keyPaths) {
            managed, observer in
            let map = managed === original ? self : Map(managed: managed)
            return Observation(observer: observer) {
                guard let event = observer.takeEvent() else { return nil }
                let map = managed.successor.map { Map(managed: $0) } ?? map
                guard let keys = event.changes.map(KeyChanges.init) else { return .initial(map) }
                return .update(
                    map, deletions: keys.deleted.map(Key.init(_string:)),
                    insertions: keys.inserted.map(Key.init(_string:)),
                    modifications: keys.modified.map(Key.init(_string:)))
            }
        }
        source.failure = { .error($0) }
        return source
    }
}
