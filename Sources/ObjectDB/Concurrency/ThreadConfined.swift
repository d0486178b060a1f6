/// A value that belongs to a Realm, and so to that Realm's thread, task, queue or actor.
public protocol ThreadConfined: SendableMetatype {
    /// The Realm that the value belongs to, or nil while it is unmanaged.
    var realm: Realm? { get }
    /// Whether the value can no longer be read, because it or its owner was deleted.
    var isInvalidated: Bool { get }
    /// Whether the value never changes, and may be read from any thread.
    var isFrozen: Bool { get }
    /// A copy that stays as the value is now.
    func freeze() -> Self
    /// The live form of a frozen value, or nil if it has been deleted.
    func thaw() -> Self?
    /// Nil while the value is unmanaged.
    var _locator: _Locator<Any>? { get }
}

extension ThreadConfined {
    /// Whether the value never changes, and may be read from any thread.
    public var isFrozen: Bool { realm?.isFrozen ?? false }

    /// A copy that stays as the value is now, and may be read from any number of threads.
    ///
    /// Inside a write it gives the state before that write. It traps if the value is unmanaged or invalidated.
    /// - Complexity: It copies no data at first, and later keeps in memory what others change.
    public func freeze() -> Self {
        let (realm, locator) = requireManaged(to: "frozen")
        if realm.isFrozen { return self }
        guard let frozen = locator.find(in: realm.freeze().instance) else {
            trap("A \(Self.self) cannot be frozen in the write that created it. Commit the write first.")
        }
        return frozen
    }

    /// The live value, in the Realm that ``Realm/thaw()`` gives, or nil if that Realm does not have it.
    public func thaw() -> Self? {
        let (realm, locator) = requireManaged(to: "thawed")
        return realm.isFrozen ? locator.find(in: realm.thaw().instance) : self
    }

    func requireManaged(to action: String) -> (Realm, _Locator<Self>) {
        guard let locator = _locator?.map({ $0 as? Self }) else {
            trap("An unmanaged \(Self.self) cannot be \(action). Add its object to a Realm first.")
        }
        guard let realm else { trapInvalidated(Self.self) }
        return (realm, locator)
    }
}

func trapInvalidated(_ subject: Any) -> Never {
    trap("\(subject) is invalidated, and cannot be frozen, thawed or passed on. Check isInvalidated first.")
}
