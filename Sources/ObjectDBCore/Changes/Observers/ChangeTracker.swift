/// A ``CollectionObserver`` or an ``ObjectObserver``.
package protocol ChangeObserver: AnyObject {}

/// A state of the data that a session has seen.
enum Moment: Hashable {
    case version(UInt64)
    /// The end of the session's own write, which has yet to make a version.
    case uncommitted
}

/// Keeps the observers of one session in step with it.
///
/// It calls no one and knows of no threads. Its owner calls ``update()`` after the session has moved and before it
/// changes anything, and then takes each observer's event whenever that suits. Events merge until they are taken.
package final class ChangeTracker {
    private typealias Audience = (query: LiveSelection, observers: [ObjectIdentifier: CollectionObserver])

    private let session: Session
    private var collections: [ObjectIdentifier: Audience] = [:]
    private var objects: [ObjectIdentifier: ObjectObserver] = [:]
    /// The observers that are not to hear of the commit under way.
    private var hidden: Set<ObjectIdentifier> = []
    private var lastOwnCommit: UInt64 = 0

    /// A session can have one tracker.
    package init(_ session: Session) {
        precondition(session.listener == nil)
        self.session = session
        session.listener = self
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
            if query.moment == .uncommitted { query.moment = nil }
        }
    }

    /// Brings every observer up to the session's version. It does nothing once a write has changed something.
    package func update() {
        guard !session.hasUncommittedChanges else { return }
        session.store.reading { advance(to: .version(session.version), adding: ChangeSet()) }
    }

    /// Keeps the commits from now on from `observers`. Call it again with none once the next has succeeded or failed.
    package func hideNextCommit(from observers: [any ChangeObserver]) {
        hidden = Set(observers.map { ObjectIdentifier($0) })
    }

    /// - Parameter uncommitted: What lies between the session's version and `moment`, or nil if that is not known.
    private func advance(to moment: Moment, adding uncommitted: ChangeSet?) {
        var impacts: [UInt64: Impact?] = [:]
        func impact(since old: Moment?) -> Impact? {
            guard case .version(let old) = old, let uncommitted else { return nil }
            if let known = impacts[old] { return known }
            var changes = Journal(store: session.store).changes(after: old, through: session.version)
            changes?.append(uncommitted)
            let impact = changes.map { Impact($0, in: session) }
            impacts[old] = .some(impact)
            return impact
        }
        func isHidden(_ observer: any ChangeObserver) -> Bool {
            moment == .uncommitted && hidden.contains(ObjectIdentifier(observer))
        }
        func hasOwnChanges(since old: Moment?) -> Bool {
            guard moment != .uncommitted, case .version(let old) = old else { return moment == .uncommitted }
            return lastOwnCommit > old
        }
        for (query, observers) in collections.values where query.moment != moment {
            let impact = impact(since: query.moment)
            let changes = query.update(for: impact)
            query.moment = moment
            for observer in observers.values where !isHidden(observer) { observer.absorb(changes, impact: impact) }
        }
        for observer in objects.values where observer.moment != moment {
            let isOwn = hasOwnChanges(since: observer.moment)
            observer.absorb(impact(since: observer.moment), isOwn: isOwn, isHidden: isHidden(observer))
            observer.moment = moment
        }
    }
}

extension ChangeTracker: WriteListener {
    var hasObservers: Bool { !collections.isEmpty || !objects.isEmpty }

    var hidesCommit: Bool { !hidden.isEmpty }

    /// By the time a commit is over, another may have followed it. So one that is to be hidden is taken in beforehand.
    func willCommit(_ changes: ChangeSet?) {
        advance(to: .uncommitted, adding: changes)
    }

    func didEndWrite(making version: UInt64?) {
        lastOwnCommit = version ?? lastOwnCommit
        let moment = version.map(Moment.version)
        for (query, _) in collections.values where query.moment == .uncommitted { query.moment = moment }
        for observer in objects.values where observer.moment == .uncommitted { observer.moment = moment }
    }
}
