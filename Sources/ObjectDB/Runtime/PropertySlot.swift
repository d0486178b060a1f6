import ObjectDBCore

/// Where a `@Persisted` wrapper lies inside the instances of a class. It reaches the wrapper without a key path.
///
/// Pass its methods only instances of the class that it came from.
struct PropertySlot: Sendable {
    let name: String
    let valueType: any _Persistable.Type
    private let offset: Int
    private let valueOffset: Int

    /// The slots of a class, its superclasses' first and then in the order of their declarations.
    static func slots(of type: ObjectBase.Type) throws(DatabaseError) -> [PropertySlot] {
        try Reflection.ownFields(of: type).compactMap { field in
            guard let wrapper = field.type as? any PersistedWrapper.Type else { return nil }
            // The compiler stores the wrapper of `name` as `_name`.
            return PropertySlot(
                name: String(field.name.unicodeScalars.dropFirst()), valueType: wrapper.valueType, offset: field.offset,
                valueOffset: field.offset + wrapper.valueOffset)
        }
    }

    func options(in object: ObjectBase) -> PropertyOptions { header(in: object).pointee.options }

    /// The value that an unmanaged object holds, or nil if it has none and its type has no default.
    func unmanagedValue(in object: ObjectBase) -> (any _Persistable)? { valueType.value(at: place(in: object)) }

    /// The value that an unmanaged object holds, without the cost of an existential.
    @inline(__always)
    func unmanagedDatum(in object: ObjectBase) -> _Datum { valueType._datum(at: place(in: object)) }

    /// Sets the value of an unmanaged object, and returns false if `datum` does not suit it.
    func assign(_ datum: _Datum, in object: ObjectBase) -> Bool { valueType.assign(datum, at: place(in: object)) }

    /// Drops the unmanaged value.
    @inline(__always)
    func clear(in object: ObjectBase) { valueType._clear(place(in: object)) }

    /// Makes the wrapper send its reads and writes to `object`, as the property at `index`.
    @inline(__always)
    func redirect(in object: ObjectBase, index: Int, origin: _WrapperOrigin = _WrapperOrigin()) {
        let header = header(in: object)
        header.pointee.origin = origin
        header.pointee.index = Int16(index)
    }

    @inline(__always)
    private func place(in object: ObjectBase) -> _ValuePlace {
        _ValuePlace(address: Unmanaged.passUnretained(object).toOpaque() + valueOffset)
    }

    @inline(__always)
    private func header(in object: ObjectBase) -> UnsafeMutablePointer<_PropertyHeader> {
        (Unmanaged.passUnretained(object).toOpaque() + offset).assumingMemoryBound(to: _PropertyHeader.self)
    }
}

/// The unmanaged value in a wrapper. It is public only for the compiler's sake.
public struct _ValuePlace {
    fileprivate let address: UnsafeMutableRawPointer
}

// The first two are requirements of the protocol so that each built-in type gets a specialized copy of them.
extension _Persistable {
    @inline(__always)
    public static func _datum(at place: _ValuePlace) -> _Datum { value(at: place)?._datum ?? _Datum(.null) }

    @inline(__always)
    public static func _clear(_ place: _ValuePlace) { storage(at: place).pointee = nil }

    @inline(__always)
    fileprivate static func value(at place: _ValuePlace) -> Self? { valueOrDefault(in: &storage(at: place).pointee) }

    fileprivate static func assign(_ datum: _Datum, at place: _ValuePlace) -> Bool {
        converting(datum)?.assign(to: &storage(at: place).pointee) != nil
    }

    @inline(__always)
    private static func storage(at place: _ValuePlace) -> UnsafeMutablePointer<Self?> {
        place.address.assumingMemoryBound(to: Self?.self)
    }
}

/// `Persisted` without its type parameter.
private protocol PersistedWrapper {
    static var valueType: any _Persistable.Type { get }
    static var valueOffset: Int { get }
}

extension Persisted: PersistedWrapper {
    fileprivate static var valueType: any _Persistable.Type { Value.self }

    fileprivate static var valueOffset: Int { MemoryLayout<Self>.offset(of: \.value)! }
}
