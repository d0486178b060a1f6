import CRuntime

/// A weak reference that costs its object nothing.
///
/// Swift's own moves the object's reference counts into a side table, which takes an allocation and makes every later
/// retain several times slower. This one keeps the object's memory instead, as `unowned` does, until it is dropped.
struct LightReference<Object: AnyObject> {
    /// Never read, since that would trap once the object has gone.
    private unowned let keeper: Object
    private let address: Unmanaged<Object>

    init(_ object: Object) {
        keeper = object
        address = .passUnretained(object)
    }

    /// Nil once the object's last strong reference has gone.
    var object: Object? {
        withExtendedLifetime(self) { swift_tryRetain(address.toOpaque()) == nil ? nil : address.takeRetainedValue() }
    }
}
