import ObjectDBCore

/// Where a copy of a `Persisted` finds its value. Wrappers name it by a number that is never used twice.
enum WrapperOwner: Sendable {
    /// The managed objects of one class in one Realm.
    case rows(of: ObjectBase.Type, in: Tether<RealmInstance>)
    /// An object that was made unmanaged, and has ``GeneratedDefaults``.
    case object(Tether<ObjectBase>)

    private static let registry: Guarded<(lastNumber: Int, owners: [Int: WrapperOwner])> = Guarded((0, [:]))

    /// Nil if the number is zero, or its registration has ended.
    init?(number: Int) {
        guard number != 0, let owner = Self.registry.withLock({ $0.owners[number] }) else { return nil }
        self = owner
    }

    /// Gives the owner a number, which must be passed to ``unregister(_:)`` as the owner is deinitialized.
    func register() -> Int {
        Self.registry.withLock { registry in
            registry.lastNumber += 1
            registry.owners[registry.lastNumber] = self
            return registry.lastNumber
        }
    }

    static func unregister(_ number: Int) {
        if case .object(let tether)? = registry.withLock({ $0.owners.removeValue(forKey: number) }) { tether.cut() }
    }
}
