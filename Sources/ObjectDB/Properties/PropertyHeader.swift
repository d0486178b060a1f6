/// The part of a `Persisted` that does not depend on its type.
@usableFromInline
struct _PropertyHeader {
    /// The object that holds the wrapper, if it is managed or has ``GeneratedDefaults``. Only encoding needs it.
    @usableFromInline var owner: Unmanaged<ObjectBase>?
    /// The property's place in its class, or a negative number while the object is unmanaged.
    @usableFromInline var index: Int32 = -1
    @usableFromInline let options: PropertyOptions

    @inlinable
    init(options: PropertyOptions) {
        self.options = options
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
}
