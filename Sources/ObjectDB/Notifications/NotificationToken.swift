import Foundation
import ObjectDBCore

/// Keeps an observation going, and its Realm open, until it is invalidated or released.
///
/// `@unchecked Sendable`: `lock` guards the state, and the subscription is used only where its Realm may be.
public final class NotificationToken: @unchecked Sendable {
    private let lock: NSLock = NSLock()
    private var current: Subscription?
    private var isInvalidated: Bool = false

    init() {}

    deinit {
        invalidate()
    }

    /// Stops the observation. It may be called from anywhere, though a callback on another thread may be under way.
    /// - Returns: Whether this call was the one that stopped it.
    @discardableResult
    public func invalidate() -> Bool {
        let (ended, wasInvalidated): (Subscription?, Bool) = lock.withLock {
            (current.take(), exchange(&isInvalidated, with: true))
        }
        ended?.end()
        return !wasInvalidated
    }

    var subscription: Subscription? { lock.withLock { current } }

    /// Starts the observation, unless the token has been invalidated already.
    func start(_ subscription: Subscription) {
        let isWanted: Bool = lock.withLock {
            if !isInvalidated { current = subscription }
            return !isInvalidated
        }
        if isWanted { subscription.realm.requireNotifier().add(subscription, for: self) }
    }
}

/// One observer of one Realm. Its token owns it.
final class Subscription {
    let realm: RealmInstance
    /// Nil if it is the Realm itself that is observed.
    let observer: (any ChangeObserver)?
    /// Calls the program's block if there is anything to tell.
    var deliver: () -> Void = {}
    var receive: ((Realm.Notification) -> Void)?
    /// Called just before a commit that is hidden from the observer. What it returns is called if that succeeds.
    var willHideCommit: (() -> () -> Void)?
    /// Ends the observation if its actor has gone, since the Realm would stay on one version for good.
    private var actorWatch: CommitWatch?
    /// Its place in the notifier.
    var number: Int = 0
    /// For a token that is invalidated where the Realm may not be used.
    private let mailbox: RealmMailbox?

    init(in realm: RealmInstance, observer: (any ChangeObserver)?) {
        self.realm = realm
        self.observer = observer
        mailbox = realm.mailbox
    }

    /// Invalidates `token` at the first commit after `actor` is gone.
    func end(_ token: NotificationToken, after actor: any Actor) {
        actorWatch = realm.file.database.watchCommits { [weak token, weak actor] in
            if actor == nil { token?.invalidate() }
        }
    }

    fileprivate func end() {
        if realm.confinement.admitsCaller {
            realm.notifier?.remove(number)
        } else {
            mailbox?.post { $0.notifier?.prune() }
        }
    }
}
