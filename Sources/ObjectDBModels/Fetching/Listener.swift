/// The side of a live query that hears of changes. Use it under its context's lock.
final class Listener {
    /// The classes on which the results may depend.
    let classes: [_ModelClass]
    private let signals: Signals = Signals()
    private var hasChange: Bool = true
    private var streams: [AsyncStream<Void>.Continuation] = []

    init(for type: _ModelClass, in schema: Schema) {
        classes = _ModelClass.reachable(from: [type], among: schema.classes.filter { $0.superclass != nil })
    }

    /// Whether anyone waits to hear of the next change.
    var isObserved: Bool { !streams.isEmpty || signals.signal(for: 0) != nil }

    func concerns(_ type: _ModelClass) -> Bool { classes.contains { $0 === type } }

    func fire(after lock: ContextLock) {
        guard !exchange(&hasChange, with: true) else { return }
        streams.removeAll { if case .terminated = $0.yield() { true } else { false } }
        if let signal = signals.signal(for: 0) { lock.afterwards { signal.send() } }
    }

    /// Notes that the results are being read.
    /// - Returns: Whether anything has changed since they last were.
    func didRead() -> Bool {
        signals.didRead(0)
        return exchange(&hasChange, with: false)
    }

    func makeStream() -> AsyncStream<Void> {
        AsyncStream(bufferingPolicy: .bufferingNewest(1)) { stream in
            stream.yield()
            streams.append(stream)
        }
    }
}
