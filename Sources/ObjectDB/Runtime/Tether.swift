internal import CRuntime
import ObjectDBCore

/// A weak reference that leaves its object quick to retain.
///
/// Once an object has had a `weak` reference, each retain and release of it takes the runtime's slow path. The object
/// must call ``cut()`` in its deinitializer.
final class Tether<Object: AnyObject>: Sendable {
    private let address: Guarded<UInt> = Guarded(0)

    /// Nil once the object's last reference has gone.
    var object: Object? {
        // The lock holds the deinitializer back, so the memory is there, and the runtime refuses a dying object.
        let retained = address.withLock { UInt(bitPattern: swift_tryRetain(.init(bitPattern: $0))) }
        return UnsafeRawPointer(bitPattern: retained).map { Unmanaged<Object>.fromOpaque($0).takeRetainedValue() }
    }

    func tie(to object: Object) {
        let identity = UInt(bitPattern: ObjectIdentifier(object))
        address.withLock { $0 = identity }
    }

    func cut() {
        address.withLock { $0 = 0 }
    }
}
