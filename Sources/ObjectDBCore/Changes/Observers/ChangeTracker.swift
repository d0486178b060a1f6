/// A ``CollectionObserver`` or an ``ObjectObserver``.
package protocol ChangeObserver: AnyObject {}

/// Keeps the observers of one session in step with it.
///
/// It calls no one and knows of no threads. Its owner calls ``update()`` after the session has moved and before it
/// changes anything, and then takes each observer's event whenever that suits. Events merge until they are taken.
package final class ChangeTracker {
    private typealias Audience = (query: LiveQuery, observers: [ObjectIdentifier: CollectionObserver])

    private let session: Session
    private var collections: [ObjectIdentifier: Audience] = [:]
    private var objects: [ObjectIdentifier: ObjectObserver] = [:]
    /// The observers that are not to hear of the commit under way.
    private var hidden: Set<ObjectIdentifier> = []
    private var lastOwnCommit: UInt64 = 0

    /// A session can have one tracker.
    package init(_ session: Session) {
        precondition(session.tracker == nil)
        self.session = session
        session.tracker = self
    }

    package func add(_ observer: any ChangeObserver) {
        objects[ObjectIdentifier(observer)] = observer as? ObjectObserver
        guard let observer = observer as? CollectionObserver else { return }
        let query = observer.query
        collections[ObjectIdentifier(query), default: (query, [:])].observers[ObjectIdentifier(observer)] = observer
    }

    package func remove(_ observer: any ChangeObserver) {
        objects[ObjectIdentifier(observer)] = nil
        guard let query = (observer as? CollectionObserver)?.query else { return }
        collections[ObjectIdentifier(query)]?.observers[ObjectIdentifier(observer)] = nil
        if collections[ObjectIdentifier(query)]?.observers.isEmpty == true {
            collections[ObjectIdentifier(query)] = nil
        }
    }

    /// Brings every observer up to the session's version. It does nothing once a write has changed something.
    package func update() {
        guard !session.hasUncommittedChanges else { return }
        advance(to: session.version, adding: ChangeSet())
    }

    /// Keeps the commits from now on from `observers`. Call it again with none once the next has succeeded or failed.
    package func hideNextCommit(from observers: [any ChangeObserver]) {
        hidden = Set(observers.map { ObjectIdentifier($0) })
    }

    /// By the time a commit is over, another may have followed it. So one that is to be hidden is taken in beforehand.
    func willCommit(_ changes: ChangeSet?, as version: UInt64) {
        lastOwnCommit = version
        if !hidden.isEmpty { advance(to: version, adding: changes) }
    }

    /// Disowns what was taken in for a commit that then failed.
    func didRollBack() {
        guard lastOwnCommit > session.version else { return }
        lastOwnCommit = session.version
        for (query, _) in collections.values where query.version ?? 0 > session.version { query.version = nil }
        for observer in objects.values where observer.version ?? 0 > session.version { observer.version = nil }
    }

    /// - Parameter uncommitted: What lies between the session's version and `version`, or nil if that is not known.
    private func advance(to version: UInt64, adding uncommitted: ChangeSet?) {
        var impacts: [UInt64: Impact?] = [:]
        func impact(since old: UInt64?) -> Impact? {
            guard let old, let uncommitted else { return nil }
            if let known = impacts[old] { return known }
            var changes = Journal(store: session.store).changes(after: old, through: session.version)
            changes?.append(uncommitted)
            let impact = changes.map { Impact($0, in: session) }
            impacts[old] = .some(impact)
            return impact
        }
        func isHidden(_ observer: any ChangeObserver) -> Bool {
            version != session.version && hidden.contains(ObjectIdentifier(observer))
        }
        for (query, observers) in collections.values where query.version != version {
            let impact = impact(since: query.version)
            let changes = query.update(for: impact)
            query.version = version
            for observer in observers.values where !isHidden(observer) { observer.absorb(changes, impact: impact) }
        }
        for observer in objects.values where observer.version != version {
            let isOwn = lastOwnCommit > observer.version ?? 0
            observer.absorb(impact(since: observer.version), isOwn: isOwn, isHidden: isHidden(observer))
            observer.version = version
        }
    }
}

extension Session {
    /// Whether a write is open and has changed something.
    package var hasUncommittedChanges: Bool { store.changes.hasChanges }
}
