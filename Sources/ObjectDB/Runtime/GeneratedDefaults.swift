internal import CRuntime
import ObjectDBCore
import Synchronization

/// The properties of an `Encodable` class whose defaults are generated: dates, UUIDs and object ids.
///
/// Such a default is made at the first read. Encoding is handed only a copy of the wrapper, so to count as that read it
/// needs the wrapper to know its object.
final class GeneratedDefaults: Sendable {
    private typealias Reference = Unmanaged<GeneratedDefaults>

    private static let known: Memoized<ObjectIdentifier, GeneratedDefaults> = Memoized()
    private static let recentCount: UInt = 256
    /// Instances that `known` keeps, by the address of their class. Every new object looks here, so it takes no lock.
    private nonisolated(unsafe) static let recent: UnsafeMutablePointer<Atomic<Reference?>> = {
        let places: UnsafeMutablePointer<Atomic<Reference?>> = .allocate(capacity: Int(recentCount))
        for offset in 0..<Int(recentCount) { (places + offset).initialize(to: Atomic(nil)) }
        return places
    }()

    private let type: ObjectIdentifier
    private let slots: [(position: Int, slot: PropertySlot)]
    private let isEmpty: Bool

    private init(of type: ObjectBase.Type) {
        self.type = ObjectIdentifier(type)
        // Opening a Realm reports a class that cannot be reflected.
        let all = type is any Encodable.Type ? (try? PropertySlot.slots(of: type)) ?? [] : []
        slots = zip(all.indices, all).filter { $1.valueType._type.hasGeneratedDefault }
        isEmpty = slots.isEmpty
    }

    /// Nil for a class that has none.
    @inline(__always)
    static func of(_ objectType: ObjectBase.Type) -> GeneratedDefaults? {
        let type = ObjectIdentifier(objectType)
        let place = recent + Int(UInt(bitPattern: type) / 8 % recentCount)
        var reference = place.pointee.load(ordering: .acquiring) ?? remember(objectType, at: place)
        if reference._withUnsafeGuaranteedRef({ $0.type != type }) { reference = remember(objectType, at: place) }
        return reference._withUnsafeGuaranteedRef { $0.isEmpty } ? nil : reference.takeUnretainedValue()
    }

    /// What the header of an introduced wrapper holds in place of its position. It is below -1, and its own inverse.
    static func index(forUnmanaged position: Int) -> Int { -2 - position }

    /// Call with each new object, once its properties are initialized.
    @inline(never)
    func introduce(_ object: ObjectBase) {
        guard objectdb_accessorClass() != UInt(bitPattern: type) else { return objectdb_setAccessorClass(0) }
        let tether = Tether<ObjectBase>()
        tether.tie(to: object)
        object.ownerNumber = WrapperOwner.object(tether).register()
        let origin = _WrapperOrigin(owner: object.ownerNumber)
        for (position, slot) in slots {
            slot.redirect(in: object, index: Self.index(forUnmanaged: position), origin: origin)
        }
    }

    /// Call just before making an accessor of a class that has generated defaults, to spare it the introduction.
    @inline(__always)
    static func expectAccessor(of type: ObjectBase.Type) {
        objectdb_setAccessorClass(UInt(bitPattern: ObjectIdentifier(type)))
    }

    @inline(never)
    private static func remember(_ type: ObjectBase.Type, at place: UnsafeMutablePointer<Atomic<Reference?>>)
        -> Reference
    {
        let reference: Reference = .passUnretained(known.value(for: ObjectIdentifier(type)) { .init(of: type) })
        place.pointee.store(reference, ordering: .releasing)
        return reference
    }
}

extension _PropertyType {
    fileprivate var hasGeneratedDefault: Bool {
        column.isPlain && !column.isOptional && [.date, .uuid, .objectId].contains(column.value)
    }
}
