internal import CRuntime
import ObjectDBCore

/// Where a `@Persisted` wrapper lies inside the instances of a class. It reaches the wrapper without a key path.
///
/// Pass its methods only instances of the class that it came from.
struct PropertySlot: Sendable {
    let name: String
    private let offset: Int
    private let wrapper: any PersistedWrapper.Type

    /// The slots of a class, its superclasses' first and then in the order of their declarations.
    static func slots(of type: ObjectBase.Type) -> [PropertySlot] {
        let metadata: UnsafeRawPointer = unsafeBitCast(type as Any.Type, to: UnsafeRawPointer.self)
        return (0..<swift_reflectionMirror_recursiveCount(metadata)).compactMap { index in
            var field: ObjectDBFieldInfo = ObjectDBFieldInfo()
            let fieldType: UnsafeRawPointer = swift_reflectionMirror_recursiveChildMetadata(metadata, index, &field)
            defer { field.freeName?(field.name) }
            guard let wrapper = unsafeBitCast(fieldType, to: Any.Type.self) as? any PersistedWrapper.Type else {
                return nil
            }
            // The compiler stores the wrapper of `name` as `_name`.
            return PropertySlot(
                name: String(cString: field.name + 1),
                offset: swift_reflectionMirror_recursiveChildOffset(metadata, index), wrapper: wrapper)
        }
    }

    var valueType: any _Persistable.Type { wrapper.valueType }

    func options(in object: ObjectBase) -> PropertyOptions { header(in: object).pointee.options }

    /// The value that an unmanaged object holds, or nil if it has none and its type has no default.
    func unmanagedValue(in object: ObjectBase) -> (any _Persistable)? { wrapper.value(at: address(in: object)) }

    /// The same, without the cost of an existential.
    func unmanagedDatum(in object: ObjectBase) -> _Datum { wrapper.datum(at: address(in: object)) }

    /// Sets the value of an unmanaged object, and returns false if `datum` does not suit it.
    func assign(_ datum: _Datum, in object: ObjectBase) -> Bool { wrapper.assign(datum, at: address(in: object)) }

    /// Makes the wrapper send its reads and writes to `object`, as the property at `index`.
    @inline(__always)
    func redirect(in object: ObjectBase, index: Int) {
        let header: UnsafeMutablePointer<_PropertyHeader> = header(in: object)
        header.pointee.owner = Unmanaged.passUnretained(object)
        header.pointee.index = Int32(truncatingIfNeeded: index)
    }

    /// Drops the unmanaged value, and returns it if it is a collection that the program may still hold.
    func release(in object: ObjectBase) -> (any OwnedCollection)? { wrapper.release(at: address(in: object)) }

    @inline(__always)
    private func address(in object: ObjectBase) -> UnsafeMutableRawPointer {
        Unmanaged.passUnretained(object).toOpaque() + offset
    }

    @inline(__always)
    private func header(in object: ObjectBase) -> UnsafeMutablePointer<_PropertyHeader> {
        address(in: object).assumingMemoryBound(to: _PropertyHeader.self)
    }
}

/// `Persisted` without its type parameter.
private protocol PersistedWrapper: SendableMetatype {
    static var valueType: any _Persistable.Type { get }
    static func value(at address: UnsafeMutableRawPointer) -> (any _Persistable)?
    static func datum(at address: UnsafeMutableRawPointer) -> _Datum
    static func assign(_ datum: _Datum, at address: UnsafeMutableRawPointer) -> Bool
    static func release(at address: UnsafeMutableRawPointer) -> (any OwnedCollection)?
}

extension Persisted: PersistedWrapper {
    fileprivate static var valueType: any _Persistable.Type { Value.self }

    fileprivate static func value(at address: UnsafeMutableRawPointer) -> (any _Persistable)? {
        address.assumingMemoryBound(to: Self.self).pointee.valueOrDefault()
    }

    fileprivate static func datum(at address: UnsafeMutableRawPointer) -> _Datum {
        let wrapper: UnsafeMutablePointer<Self> = address.assumingMemoryBound(to: Self.self)
        return (wrapper.pointee.value ?? wrapper.pointee.valueOrDefault())?._datum ?? _Datum(.null)
    }

    fileprivate static func assign(_ datum: _Datum, at address: UnsafeMutableRawPointer) -> Bool {
        guard let value: Value = Value.converting(datum) else { return false }
        address.assumingMemoryBound(to: Self.self).pointee.assign(value)
        return true
    }

    fileprivate static func release(at address: UnsafeMutableRawPointer) -> (any OwnedCollection)? {
        let wrapper: UnsafeMutablePointer<Self> = address.assumingMemoryBound(to: Self.self)
        defer { wrapper.pointee.value = nil }
        return Value._isAssignedInPlace ? wrapper.pointee.value as? any OwnedCollection : nil
    }
}
