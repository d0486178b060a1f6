import Synchronization

/// The values of one file that were decrypted last, for all its sessions. The oldest leave first.
final class PlaintextCache: Sendable {
    private struct State {
        var values: [UInt128: Plaintext] = [:]
        var order: Line<UInt128> = Line()
        var size: Int = 0
    }

    /// The most memory that it holds, and also the most that each session keeps from being freed.
    let sizeLimit: Atomic<Int> = Atomic(64 << 20)
    private let state: Guarded<State> = Guarded(State())

    var size: Int { state.withLock { $0.size } }

    subscript(identity: UInt128) -> Plaintext? { state.withLock { $0.values[identity] } }

    func insert(_ value: Plaintext, for identity: UInt128) {
        let limit = sizeLimit.load(ordering: .relaxed)
        // One long value should not push out many that are read more often.
        guard value.size <= limit / 16 else { return }
        state.withLock { state in
            guard state.values[identity] == nil else { return }
            state.values[identity] = value
            state.order.insert(identity, at: state.order.endIndex)
            state.size += value.size
            while state.size > limit {
                state.size -= state.values.removeValue(forKey: state.order.remove(at: 0))?.size ?? 0
            }
        }
    }
}
