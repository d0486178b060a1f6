import Synchronization

/// The side of a live query that hears of changes, on any thread.
final class Listener: Sendable {
    private struct State {
        var hasChange: Bool = true
        var isCancelled: Bool = false
        var streams: [AsyncStream<Void>.Continuation] = []
    }

    /// The classes on which the results may depend.
    let classNames: Set<String>
    let signals: Signals = Signals()
    private let state: Mutex<State> = Mutex(State())

    init(for type: _ModelClass) {
        classNames = Set(_ModelClass.reachable(from: [type]).map(\.name))
    }

    var isCancelled: Bool { state.withLock { $0.isCancelled } }

    func cancel() {
        state.withLock { $0.isCancelled = true }
    }

    func didChange(_ type: _ModelClass) {
        if classNames.contains(type.name) { fire() }
    }

    func fire() {
        state.withLock { state in
            state.hasChange = true
            state.streams.removeAll { if case .terminated = $0.yield() { true } else { false } }
        }
        signals.change(\Signals[0])
    }

    /// Whether anything has changed since the last call.
    func takeChange() -> Bool {
        state.withLock { exchange(&$0.hasChange, with: false) }
    }

    func makeStream() -> AsyncStream<Void> {
        AsyncStream(bufferingPolicy: .bufferingNewest(1)) { stream in
            stream.yield()
            state.withLock { $0.streams.append(stream) }
        }
    }
}
