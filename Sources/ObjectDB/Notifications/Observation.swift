import Foundation
import ObjectDBCore

/// An observer in the engine, and the way to turn its events into what the program is told.
struct Observation<Change> {
    let observer: any ChangeObserver
    /// Takes what has happened since the last call.
    let next: () -> Change?
    /// See ``Subscription/willHideCommit``.
    var willHideCommit: (() -> () -> Void)?
    /// Whether nothing can follow a change.
    var isLast: (Change) -> Bool = { _ in false }
}

/// Something that can be observed, in its own Realm or another of the same file. It is public only for the compiler.
public struct _ChangeSource<Change> {
    let realm: RealmInstance
    /// It may be called where `realm` must not be used, and what it returns must not keep `realm` open.
    let begin: (RealmInstance) throws(DatabaseError) -> Observation<Change>
    /// How to tell the program that the observation could not begin.
    var failure: ((NSError) -> Change)?

    func observe(on queue: DispatchQueue?, _ block: @escaping (Change) -> Void) -> NotificationToken {
        realm.checkThatItCanBeObserved()
        let token = NotificationToken()
        guard let queue else {
            realm.prepareForCallbacks()
            subscribe(observation(), in: realm, for: token, block)
            return token
        }
        // The block is called only on the queue that the caller chose for it.
        nonisolated(unsafe) let block = block
        let start = handOver(to: token)
        queue.async { start(.running(on: queue), block) }
        return token
    }

    func observe<A: Actor>(
        on actor: A, isolation: isolated (any Actor)?, _ block: @escaping @Sendable (isolated A, Change) -> Void
    ) async -> NotificationToken {
        realm.checkThatItCanBeObserved()
        let token = NotificationToken()
        let start = handOver(to: token)
        await actor.perform {
            guard !Task.isCancelled else {
                token.invalidate()
                return
            }
            // The actor usually keeps the token.
            start(.running(on: actor)) { [weak actor] change in
                nonisolated(unsafe) let change = change
                actor?.assumeIsolated { block($0, change) }
            }
            token.subscription?.end(token, after: actor)
        }
        return token
    }

    /// Begins in the source's own Realm. A key path that does not fit is a mistake in the program.
    func observation() -> Observation<Change> {
        do {
            return try observation(in: realm)
        } catch {
            trap(error.message)
        }
    }

    private func observation(in realm: RealmInstance) throws(DatabaseError) -> Observation<Change> {
        try realm.access("A Realm") { () throws(DatabaseError) in try begin(realm) }
    }

    private typealias Start = @Sendable (Scheduler, @escaping (Change) -> Void) -> Void

    /// - Returns: What to call on the other queue or actor.
    private func handOver(to token: NotificationToken) -> Start {
        // A bad key path traps here, where the mistake is.
        _ = observation()
        let configuration = realm.configuration
        nonisolated(unsafe) let source = self
        return { scheduler, block in
            do {
                let realm = try RealmInstance.open(configuration, on: scheduler)
                realm.refresh()
                realm.prepareForCallbacks()
                source.subscribe(try source.observation(in: realm), in: realm, for: token, block)
            } catch {
                Log.write(.error, "An observation could not begin. \(error)")
                source.failure.map { block($0(error as NSError)) }
            }
        }
    }

    private func subscribe(
        _ observation: Observation<Change>, in realm: RealmInstance, for token: NotificationToken,
        _ block: @escaping (Change) -> Void
    ) {
        let subscription = Subscription(in: realm, observer: observation.observer)
        subscription.deliver = { [store = realm.session.store] in store.reading(observation.next).map(block) }
        subscription.willHideCommit = observation.willHideCommit
        token.start(subscription)
    }
}
