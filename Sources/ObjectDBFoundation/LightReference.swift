internal import CRuntime

/// A weak reference that costs its object nothing.
///
/// Swift's own moves the object's reference counts into a side table, which takes an allocation and makes every later
/// retain several times slower. This one keeps the object's memory instead, as `unowned` does, until it is dropped.
///
/// `@unchecked Sendable`: the runtime's counts are atomic, and what may be done with the object is for its user to know.
package struct LightReference: @unchecked Sendable {
    /// Never read, since that would trap once the object has gone.
    private unowned let keeper: AnyObject
    private let address: Unmanaged<AnyObject>

    package init(_ object: AnyObject) {
        keeper = object
        address = .passUnretained(object)
    }

    /// Nil once the object's last strong reference has gone.
    package var object: AnyObject? {
        withExtendedLifetime(self) { swift_tryRetain(address.toOpaque()) == nil ? nil : address.takeRetainedValue() }
    }
}
