import Foundation
import ObjectDBCore

/// A value on its way between a program's types and the database. It is public only for the compiler's sake.
public struct _Datum {
    enum Kind {
        case scalar(Value)
        case object(ObjectBase)
        /// The object that a value of a custom type is stored as. Queries compare an embedded one by its members.
        case custom(ObjectBase)
        case managed(ManagedCollection)
        case unmanaged(any OwnedCollection)
        case elements([_Datum])
        /// Unlike a dictionary, this keeps apart keys that Swift takes for equal but whose bytes differ.
        case entries([(key: String, value: _Datum)])
        /// An array, a dictionary, or anything else whose members can be read by name.
        ///
        /// It is boxed so that a datum fits in registers.
        indirect case other(Any)
    }

    let kind: Kind

    @inline(__always)
    init(_ value: Value) { kind = .scalar(value) }

    @inline(__always)
    init(object: ObjectBase) { kind = .object(object) }

    init(managed: ManagedCollection) { kind = .managed(managed) }

    init(collection: any OwnedCollection) { kind = collection.managed.map(Kind.managed) ?? .unmanaged(collection) }

    init(elements: [_Datum]) { kind = .elements(elements) }

    init(entries: [(key: String, value: _Datum)]) { kind = .entries(entries) }

    /// Makes sense of a value whose type is not known until now.
    init<T>(any value: T) {
        // Casts that fail, and casts to protocols, are slow. So the commonest types are told by their identity.
        let exact = type(of: value as Any)
        let common: Value? =
            if exact == Int.self {
                (value as? Int).map { .int(Int64($0)) }
            } else if exact == Double.self {
                (value as? Double).map(Value.double)
            } else if exact == Bool.self {
                (value as? Bool).map(Value.bool)
            } else {
                (value as? String).map(Value.string)
            }
        self = common.map { _Datum($0) } ?? Self.examine(value)
    }

    init(optional value: Any?) {
        if let value { self.init(any: value) } else { self.init(.null) }
    }

    private init(kind: Kind) { self.kind = kind }

    private static func examine(_ value: Any) -> _Datum {
        switch value {
        case let datum as _Datum: datum
        case let persistable as any _Persistable: persistable._datum
        case let collection as any RealmCollection:
            collection.managedSource.map(_Datum.init) ?? _Datum(kind: .other(value))
        case let integer as any BinaryInteger:
            Int64(exactly: integer).map { _Datum(.int($0)) }
                ?? _Datum(DecimalValue(exactly: integer).map(Value.decimal) ?? .double(Double(integer)))
        case let real as any BinaryFloatingPoint: _Datum(.double(Double(real)))
        case let text as Substring: _Datum(.string(String(text)))
        case let decimal as Decimal where !(type(of: value) is NSNumber.Type) || value is NSDecimalNumber:
            _Datum(.decimal(DecimalValue(decimal)))
        case let number as NSNumber: _Datum(Value(number))
        case is NSNull: _Datum(.null)
        case let date as Date: _Datum(.date(date))
        case let data as Data: _Datum(.data(data))
        case let uuid as UUID: _Datum(.uuid(uuid))
        case let enumeration as any RawRepresentable: _Datum(any: enumeration.rawValue)
        default: unwrap(value)
        }
    }

    private static func unwrap(_ value: Any) -> _Datum {
        if type(of: value) == AnyHashable.self, let boxed = value as? AnyHashable { return _Datum(any: boxed.base) }
        let mirror = Mirror(reflecting: value)
        guard mirror.displayStyle == .optional else { return _Datum(kind: .other(value)) }
        return mirror.children.first.map { _Datum(any: $0.value) } ?? _Datum(.null)
    }

    @inline(__always)
    var scalar: Value? {
        if case .scalar(let value) = kind { value } else { nil }
    }

    @inline(__always)
    var object: ObjectBase? {
        switch kind {
        case .object(let object), .custom(let object): object
        default: nil
        }
    }

    /// The embedded object, if this is a value of a custom type that is stored as one.
    var customValue: ObjectBase? {
        if case .custom(let object) = kind, object is EmbeddedObject { object } else { nil }
    }

    /// This object, or this collection of objects, standing for values of a custom type.
    var asCustom: _Datum {
        if case .scalar = kind { return self }
        if let object { return _Datum(kind: .custom(object)) }
        if let elements { return _Datum(elements: elements.map(\.asCustom)) }
        return entries.map { _Datum(entries: $0.map { ($0.key, $0.value.asCustom) }) } ?? self
    }

    var managed: ManagedCollection? {
        if case .managed(let collection) = kind { collection } else { nil }
    }

    @usableFromInline
    var isNull: Bool {
        if case .scalar(.null) = kind { true } else { false }
    }

    /// The elements, if this is a sequence that has no keys.
    var elements: [_Datum]? {
        switch kind {
        case .scalar, .object, .custom, .entries: return nil
        case .elements(let elements): return elements
        case .managed(let collection): return collection.isMap ? nil : collection.datums
        case .unmanaged(let collection): return collection.unmanagedKeys == nil ? collection.unmanagedDatums : nil
        case .other(let value):
            if let array = value as? [Any] { return array.map { _Datum(any: $0) } }
            guard !(value is [AnyHashable: Any]), let sequence = value as? any Sequence else { return nil }
            return sequence.map { _Datum(any: $0) }
        }
    }

    /// The keys and values, if this is a map or a dictionary with string keys.
    var entries: [(key: String, value: _Datum)]? {
        switch kind {
        case .scalar, .object, .custom, .elements: nil
        case .managed(let collection): collection.isMap ? Array(zip(collection.keys, collection.datums)) : nil
        case .unmanaged(let collection): collection.unmanagedKeys.map { Array(zip($0, collection.unmanagedDatums)) }
        case .entries(let entries): entries
        case .other(let value): (value as? [String: Any])?.map { ($0.key, _Datum(any: $0.value)) }
        }
    }

    /// What this is, for an error message.
    var summary: String {
        switch kind {
        case .scalar(let value): value.type.map { "\(value), of type \($0)" } ?? "nil"
        case .object(let object), .custom(let object): "an object of class '\(object.classInfo.name)'"
        case .managed, .unmanaged, .elements, .entries: "a collection"
        case .other(let value): "a value of type \(type(of: value))"
        }
    }
}

extension _Datum {
    /// Equality as the database sees it, whatever a model's `isEqual` or Swift's `==` on strings would say.
    enum Identity: Hashable {
        case scalar(Value)
        case object(ObjectBase)
        /// A nested collection, which equals nothing.
        case incomparable

        static func == (left: Identity, right: Identity) -> Bool {
            switch (left, right) {
            case (.scalar(let left), .scalar(let right)): left == right
            case (.object(let left), .object(let right)): left.hasSameIdentity(as: right)
            default: false
            }
        }

        func hash(into hasher: inout Hasher) {
            if case .scalar(let value) = self { hasher.combine(value) }
            if case .object(let object) = self { hasher.combine(object.identityHash) }
        }
    }

    var identity: Identity { scalar.map(Identity.scalar) ?? object.map(Identity.object) ?? .incomparable }
}
