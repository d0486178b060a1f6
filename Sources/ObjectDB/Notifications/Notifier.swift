import ObjectDBCore

/// Calls the observers of one Realm at the moments that they are promised, in the order that they were added.
final class Notifier {
    private struct Entry {
        let number: Int
        weak var token: NotificationToken?
        let isOfRealm: Bool
    }

    /// Whether the Realm has moved to a newer version at a moment when no observer could be called.
    var hasUnreportedMove: Bool = false
    private let session: Session
    private let tracker: ChangeTracker
    /// In the order that they were added. Removed ones are swept out once they are the majority.
    private var entries: [Entry] = []
    /// By number, for each subscription that has not been removed.
    private var observers: [Int: (any ChangeObserver)?] = [:]
    private var lastNumber: Int = 0
    private var callbackDepth: Int = 0
    /// The subscriptions that are not to hear of the commit under way, and what to do for each once it is durable.
    private var hidden: [Int: (() -> Void)?] = [:]
    private var lastAnnouncedVersion: UInt64 = 0

    init(_ session: Session) {
        self.session = session
        tracker = ChangeTracker(session)
    }

    var isInCallback: Bool { callbackDepth > 0 }

    func nextNumber() -> Int {
        lastNumber += 1
        return lastNumber
    }

    func add(_ subscription: Subscription, for token: NotificationToken) {
        entries.append(Entry(number: subscription.number, token: token, isOfRealm: subscription.observer == nil))
        observers.updateValue(subscription.observer, forKey: subscription.number)
        subscription.observer.map(tracker.add)
    }

    /// - Complexity: Amortized O(1).
    func remove(_ number: Int) {
        guard let observer = observers.removeValue(forKey: number) else { return }
        observer.map(tracker.remove)
        if entries.count > 2 * observers.count { entries.removeAll { observers.index(forKey: $0.number) == nil } }
    }

    /// Brings the observers up to the Realm's version, and calls those that have something to hear.
    ///
    /// A callback may write, so each observer is told of the state as it is when its turn comes.
    func deliver() {
        var version: UInt64?
        forEachSubscription { subscription in
            guard !session.hasUncommittedChanges, !session.isSuspended else { return }
            if exchange(&version, with: session.version) != session.version { tracker.update() }
            subscription.deliver()
        }
    }

    func didAdvance(toNewVersion isNew: Bool) {
        let hasMoved = exchange(&hasUnreportedMove, with: false) || isNew
        deliver()
        if hasMoved { forEachSubscription { $0.receive?(.didChange) } }
    }

    /// Tells the Realm's own observers, once for each version, that there is one to move to.
    func announce(_ version: UInt64) {
        guard version > max(session.version, lastAnnouncedVersion) else { return }
        lastAnnouncedVersion = version
        forEachSubscription { $0.receive?(.refreshRequired) }
    }

    func didCommitNested(since start: UInt64, hidingFrom subscriptions: [Subscription]) {
        for subscription in subscriptions { session.store.hideChanges(since: start, from: subscription.number) }
    }

    /// Call just before the outermost write commits.
    func willCommit(hidingFrom subscriptions: [Subscription]) {
        let numbers = Set(session.store.unnotifiedObservers)
        let others = numbers.isEmpty ? [] : entries.filter { numbers.contains($0.number) }
        hideNextCommit(from: subscriptions + others.compactMap { $0.token?.subscription })
    }

    func hideNextCommit(from subscriptions: [Subscription]) {
        hidden = Dictionary(subscriptions.map { ($0.number, $0.willHideCommit?()) }) { first, _ in first }
        tracker.hideNextCommit(from: subscriptions.compactMap(\.observer))
    }

    func didCommit() {
        let skipped = hidden
        hideNextCommit(from: [])
        for finish in skipped.values { finish?() }
        forEachSubscription(ofRealmOnly: true) { if skipped[$0.number] == nil { $0.receive?(.didChange) } }
    }

    private func forEachSubscription(ofRealmOnly: Bool = false, _ body: (Subscription) -> Void) {
        callbackDepth += 1
        defer { callbackDepth -= 1 }
        for entry in entries where !ofRealmOnly || entry.isOfRealm {
            if let subscription = entry.token?.subscription {
                body(subscription)
            } else {
                remove(entry.number)
            }
        }
    }
}

extension RealmInstance {
    func requireNotifier() -> Notifier {
        let notifier = notifier ?? Notifier(session)
        self.notifier = notifier
        return notifier
    }

    /// Traps unless an observation can begin now.
    func checkThatItCanBeObserved() {
        access("A Realm") {
            if configuration.readOnly { trap("A read-only Realm never changes, so nothing in it can be observed.") }
            if isFrozen { trap("A frozen Realm never changes, so nothing in it can be observed. Thaw it first.") }
            if migration != nil { trap("Nothing can be observed in a migration. Observe once the Realm is open.") }
            session.settleVersion()
            guard session.hasUncommittedChanges else { return }
            trap(
                "An observation cannot begin in a write that has changed something. Observe before or after the write.")
        }
    }

    /// Traps unless there is somewhere to call blocks from, and makes sure that they soon will be.
    func prepareForCallbacks() {
        guard attachedMailbox() != nil else {
            trap(
                "This Realm has no run loop, queue or actor to call an observer on. In a task, loop over changes(), "
                    + "or pass a queue or an actor to observe(on:).")
        }
        scheduleWake()
    }
}
