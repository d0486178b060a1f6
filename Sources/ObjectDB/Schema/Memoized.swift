import ObjectDBCore

/// Remembers, for the life of the process and for every thread, what was worked out once for each key.
struct Memoized<Key: Hashable & Sendable, Value: Sendable>: ~Copyable, Sendable {
    private let known: Guarded<[Key: Value]> = Guarded([:])

    /// `make` runs outside the lock, since it may ask for other keys. If threads race, they all get the first result.
    @inline(__always)
    func value<Failure>(for key: Key, orMake make: () throws(Failure) -> Value) throws(Failure) -> Value {
        if let value = known.withLock({ $0[key] }) { return value }
        let made = try make()
        return known.withLock { known in
            if known[key] == nil { known[key] = made }
            return known[key] ?? made
        }
    }
}
