import ObjectDBCore

/// Lets generic code look inside an optional of any type.
protocol AnyOptional {
    static var wrappedType: Any.Type { get }
    var wrapped: Any? { get }
    static func codec<Inner>(wrapping inner: Codec<Inner>) -> AnyCodec
}

extension Optional: AnyOptional {
    static var wrappedType: Any.Type { Wrapped.self }

    var wrapped: Any? { map { $0 } }

    static func codec<Inner>(wrapping inner: Codec<Inner>) -> AnyCodec {
        var type = inner.columnType
        type.isOptional = true
        let codec = Codec<Inner?>(inner.kind, type) { value in
            try value.map(inner.encode) ?? .null
        } decode: { stored in
            stored.isNull ? .some(nil) : try inner.decode(stored).map { .some($0) }
        }
        (codec.isFallible, codec.mend, codec.isAvailable) = (inner.isFallible, inner.mend, inner.isAvailable)
        return codec
    }
}

/// The value inside any number of optionals.
func unwrap(_ value: Any) -> Any? {
    guard let optional = value as? any AnyOptional else { return value }
    return optional.wrapped.flatMap(unwrap)
}

/// Whether a value is known to be a case of an enum, with no payload.
func isBareCase(_ value: Any) -> Bool {
    let mirror = Mirror(reflecting: value)
    return mirror.displayStyle == .enum && mirror.children.isEmpty && !Reflection.lacksMetadata(mirror.subjectType)
}
