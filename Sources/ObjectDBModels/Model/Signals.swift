/// Reports one object's reads and changes to `withObservationTracking`. Use it under that object's lock.
///
/// Observation does not say whether anyone is tracking. But it has to keep the key path of what is tracked, so each
/// slot has one that nothing else refers to.
final class Signals: Observable {
    /// The news that one slot changes, which may be given outside the lock.
    struct Signal {
        fileprivate let signals: Signals
        fileprivate let key: KeyPath<Signals, Int>

        func send(around change: () -> Void = {}) {
            signals.registrar.withMutation(of: signals, keyPath: key, change)
        }
    }

    private let registrar: ObservationRegistrar = ObservationRegistrar()
    private var keys: [KeyPath<Signals, Int>] = []

    /// Only its key paths are used.
    subscript(slot: Int) -> Int { slot }

    /// - Returns: Whether the slot is observed, by this read or by an earlier one.
    @discardableResult
    func didRead(_ slot: Int) -> Bool {
        while keys.count <= slot { keys.append(Self.makeKey(for: keys.count)) }
        Unmanaged.passUnretained(keys[slot])._withUnsafeGuaranteedRef { registrar.access(self, keyPath: $0) }
        return isObserved(slot)
    }

    /// Nil if no one observes the slot.
    func signal(for slot: Int) -> Signal? {
        slot < keys.count && isObserved(slot) ? Signal(signals: self, key: keys[slot]) : nil
    }

    private func isObserved(_ slot: Int) -> Bool { !isKnownUniquelyReferenced(&keys[slot]) }

    /// If it were inlined for a known slot, the compiler could share one key path among all calls.
    @inline(never)
    @_optimize(none)
    private static func makeKey(for slot: Int) -> KeyPath<Signals, Int> { \Signals[slot] }
}
