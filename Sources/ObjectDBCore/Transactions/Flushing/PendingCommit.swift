/// A write that is on disk.
package struct Commit: Sendable {
    /// The version that it made.
    package let version: UInt64
    /// Whether that version differs from the one that the write began on by other writes' changes too.
    package let isShared: Bool
}

/// A write that has ended, and may still be waiting for its flush.
package final class PendingCommit: Sendable {
    /// A write that changed nothing makes no commit.
    package typealias Outcome = Result<Commit?, DatabaseError>

    private enum State {
        case flushing(callbacks: [@Sendable (Outcome) -> Void])
        case over(Outcome)
    }

    private let queue: WriteQueue
    private let state: Guarded<State>

    init(in queue: WriteQueue, outcome: Outcome? = nil) {
        self.queue = queue
        state = Guarded(outcome.map(State.over) ?? .flushing(callbacks: []))
    }

    /// Nil until the flush is over.
    package var outcome: Outcome? {
        state.withLock { if case .over(let outcome) = $0 { outcome } else { nil } }
    }

    /// Calls `body` once the write is durable or has failed. It runs on any thread, so it should only schedule work.
    package func notify(_ body: @escaping @Sendable (Outcome) -> Void) {
        let outcome = state.withLock { state -> Outcome? in
            switch state {
            case .flushing(let callbacks): state = .flushing(callbacks: callbacks + [body])
            case .over(let outcome): return outcome
            }
            return nil
        }
        if let outcome { body(outcome) }
    }

    func wait() -> Outcome {
        while true {
            if let outcome { return outcome }
            let signal = Signal()
            notify { _ in signal.send() }
            queue.stopLingering()
            queue.pacing.wait(for: signal)
        }
    }

    func resolve(_ outcome: Outcome) {
        guard case .flushing(let callbacks) = state.withLock({ exchange(&$0, with: .over(outcome)) }) else { return }
        for callback in callbacks { callback(outcome) }
    }
}
