extension Realm {
    /// What an observer of a whole Realm is told.
    public enum Notification: String, Sendable {
        /// The Realm has committed a write, or moved to a newer version.
        case didChange = "RLMRealmDidChangeNotification"
        /// There is a newer version, and ``Realm/autorefresh`` is off.
        case refreshRequired = "RLMRealmRefreshRequiredNotification"
    }

    /// Calls `block` whenever the Realm changes. For its own writes, that is before the commit returns.
    public func observe(_ block: @escaping NotificationBlock) -> NotificationToken {
        instance.checkThatItCanBeObserved()
        instance.prepareForCallbacks()
        let token: NotificationToken = .init()
        let subscription: Subscription = .init(in: instance, observer: nil)
        subscription.receive = { block($0, self) }
        token.start(subscription)
        return token
    }

    /// Runs `block` in a write, as ``write(_:)`` does, and keeps that one commit from the observers of `tokens`.
    ///
    /// Observers hear of nested writes only as part of the outermost one. That is kept from an observer if all its
    /// changes were made by nested writes that asked for this.
    /// - Throws: What ``write(_:)`` throws.
    @discardableResult
    public func write<Result>(withoutNotifying tokens: [NotificationToken], _ block: () throws -> Result) throws
        -> Result
    {
        try write(block) { try commitWrite(withoutNotifying: tokens) }
    }

    /// Commits the open write, and keeps it from the observers of `tokens`, which must be observing this Realm.
    /// - Throws: ``Error``, as ``commitWrite()`` does.
    public func commitWrite(withoutNotifying tokens: [NotificationToken]) throws {
        let subscriptions = tokens.compactMap(\.subscription)
        guard subscriptions.allSatisfy({ $0.realm === instance }) else {
            trap(
                "A token passed to withoutNotifying belongs to another Realm. Only the Realm that writes can skip one.")
        }
        try instance.translatingErrors { try instance.commit(hidingFrom: subscriptions) }
    }
}

/// The block of ``Realm/observe(_:)``.
public typealias NotificationBlock = (_ notification: Realm.Notification, _ realm: Realm) -> Void
