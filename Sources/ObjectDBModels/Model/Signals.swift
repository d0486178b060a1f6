/// Reports reads and changes to `withObservationTracking`. Unlike a model, it may be used from any thread.
final class Signals: Observable, Sendable {
    private let registrar: ObservationRegistrar = ObservationRegistrar()

    /// Only its key paths are used: one for each slot of an object.
    subscript(slot: Int) -> Int { slot }

    func didRead(_ key: KeyPath<Signals, Int>) {
        registrar.access(self, keyPath: key)
    }

    func change(_ key: KeyPath<Signals, Int>, _ body: () -> Void = {}) {
        registrar.withMutation(of: self, keyPath: key, body)
    }
}
