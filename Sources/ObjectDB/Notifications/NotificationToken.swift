import Foundation
import ObjectDBCore

/// Keeps an observation going, and its Realm open, until it is invalidated or released.
public final class NotificationToken: NSObject, @unchecked Sendable {
    // `@unchecked Sendable`: `lock` guards the state, and the subscription is used only where its Realm may be.
    private let lock: NSLock = NSLock()
    private var current: Subscription?
    private var isInvalidated: Bool = false

    override init() {}

    deinit {
        invalidate()
    }

    /// Stops the observation. It may be called from anywhere, though a callback on another thread may be under way.
    /// - Returns: Whether this call was the one that stopped it.
    @discardableResult
    public func invalidate() -> Bool {
        let (ended, wasInvalidated) = lock.withLock {
            (current.take(), exchange(&isInvalidated, with: true))
        }
        ended?.end()
        return !wasInvalidated
    }

    var subscription: Subscription? { lock.withLock { current } }

    /// What is wrong with the answer that is kept for an observed collection. For tests, where its Realm may be used.
    package func brokenInvariant() -> String? {
        (subscription?.observer as? CollectionObserver)?.query.brokenInvariant()
    }

    /// Starts the observation, unless the token has been invalidated already.
    func start(_ subscription: Subscription) {
        let isWanted = lock.withLock {
            if !isInvalidated { current = subscription }
            return !isInvalidated
        }
        if isWanted { subscription.realm.requireNotifier().add(subscription, for: self) }
    }
}
