/// The part of a `Persisted` that does not depend on its type.
@usableFromInline
struct _PropertyHeader {
    /// Set if the object is managed or has ``GeneratedDefaults``. Only encoding needs it.
    @usableFromInline var origin: _WrapperOrigin = _WrapperOrigin()
    /// The property's place in its class, or a negative number while the object is unmanaged.
    @usableFromInline var index: Int16 = -1
    @usableFromInline let options: PropertyOptions

    @inlinable
    init(options: PropertyOptions) {
        self.options = options
    }
}

/// Says by plain numbers which object a wrapper is from.
///
/// A wrapper can be copied out of its object and outlive it, so it holds no pointer. A reference would make a cycle.
@usableFromInline
struct _WrapperOrigin {
    /// A number that ``WrapperOwner`` gave out, or zero.
    @usableFromInline var owner: Int = 0
    /// The row of a managed object, and the session's rollback count when it was fetched.
    @usableFromInline var row: UInt64 = 0
    @usableFromInline var epoch: UInt32 = 0

    @inlinable
    init() {}

    @inline(__always)
    init(owner: Int, row: UInt64 = 0, epoch: Int = 0) {
        self.owner = owner
        self.row = row
        self.epoch = UInt32(clamping: epoch)
    }
}

/// What the arguments of `@Persisted` asked for.
@usableFromInline
struct PropertyOptions: OptionSet, Sendable {
    @usableFromInline let rawValue: UInt8

    @inlinable
    init(rawValue: UInt8) {
        self.rawValue = rawValue
    }

    @inlinable static var indexed: PropertyOptions { PropertyOptions(rawValue: 1) }
    @inlinable static var primaryKey: PropertyOptions { PropertyOptions(rawValue: 2) }
    static var unique: PropertyOptions { PropertyOptions(rawValue: 4) }
    static var cascade: PropertyOptions { PropertyOptions(rawValue: 8) }
    static var deny: PropertyOptions { PropertyOptions(rawValue: 16) }
    static var fullText: PropertyOptions { PropertyOptions(rawValue: 32) }
}
