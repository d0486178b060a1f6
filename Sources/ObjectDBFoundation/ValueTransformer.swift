import Foundation
import Synchronization

/// The name under which a ``ValueTransformer`` is registered.
public struct NSValueTransformerName: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) {
        self.rawValue = rawValue
    }

    /// Creates a name.
    public init(_ rawValue: String) {
        self.rawValue = rawValue
    }
}

/// Converts values to another form and back. Subclass it, and override both conversions.
open class ValueTransformer: NSObject {
    /// `@unchecked Sendable`: as on Apple's systems, a registered transformer must be safe to call from any thread.
    private struct Registered: @unchecked Sendable {
        let transformer: ValueTransformer?
    }

    private static let registry: Mutex<[NSValueTransformerName: Registered]> = Mutex([:])

    /// Creates a transformer, which has yet to be registered.
    public override init() {}

    /// The transformer that was registered under `name`.
    package static func named(_ name: NSValueTransformerName) -> ValueTransformer? {
        registry.withLock { $0[name] }?.transformer
    }

    /// Registers a transformer for the whole process. Nil removes the one that has the name.
    open class func setValueTransformer(_ transformer: ValueTransformer?, forName name: NSValueTransformerName) {
        let entry = Registered(transformer: transformer)
        registry.withLock { $0[name] = entry }
    }

    /// The names of the registered transformers, in no order.
    open class func valueTransformerNames() -> [NSValueTransformerName] {
        registry.withLock { $0.filter { $0.value.transformer != nil }.map(\.key) }
    }

    /// The class of what ``transformedValue(_:)`` returns. ObjectDB does not consult it.
    open class func transformedValueClass() -> AnyClass { NSObject.self }

    /// Whether ``reverseTransformedValue(_:)`` works. ObjectDB does not consult it.
    open class func allowsReverseTransformation() -> Bool { true }

    /// The other form of `value`. For an attribute, that must be `Data`.
    open func transformedValue(_ value: Any?) -> Any? { value }

    /// The value that ``transformedValue(_:)`` was given.
    open func reverseTransformedValue(_ value: Any?) -> Any? { transformedValue(value) }
}
