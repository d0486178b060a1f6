import ObjectDBCore

/// A ``LightReference`` that can be handed out before its object is whole.
///
/// The object must call ``cut()`` in its deinitializer, since whoever holds the tether would keep its memory.
final class Tether<Object: AnyObject>: Sendable {
    private let reference: Guarded<LightReference?> = Guarded(nil)

    /// Nil once the object's last reference has gone.
    var object: Object? { reference.withLock { $0 }?.object.map { unsafeDowncast($0, to: Object.self) } }

    func tie(to object: Object) {
        let made = LightReference(object)
        reference.withLock { $0 = made }
    }

    func cut() {
        reference.withLock { $0 = nil }
    }
}
