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

    private init(of type: ObjectBase.Type) {
        self.type = ObjectIdentifier(type)
        let all: [PropertySlot] = type is any Encodable.Type ? PropertySlot.slots(of: type) : []
        slots = zip(all.indices, all).filter { $1.valueType._type.hasGeneratedDefault }
    }

    /// Call with each new object, once its properties are initialized.
    @inline(__always)
    static func introduce(_ object: ObjectBase) {
        let type: ObjectIdentifier = ObjectIdentifier(Swift.type(of: object))
        let place: UnsafeMutablePointer<Atomic<Reference?>> = recent + Int(UInt(bitPattern: type) / 8 % recentCount)
        var reference: Reference = place.pointee.load(ordering: .acquiring) ?? remember(object, at: place)
        if reference._withUnsafeGuaranteedRef({ $0.type != type }) { reference = remember(object, at: place) }
        reference._withUnsafeGuaranteedRef { if !$0.slots.isEmpty { $0.redirect(in: object) } }
    }

    /// What the header of an introduced wrapper holds in place of its position. It is below -1, and its own inverse.
    static func index(forUnmanaged position: Int) -> Int { -2 - position }

    @inline(never)
    private func redirect(in object: ObjectBase) {
        for (position, slot) in slots { slot.redirect(in: object, index: Self.index(forUnmanaged: position)) }
    }

    @inline(never)
    private static func remember(_ object: ObjectBase, at place: UnsafeMutablePointer<Atomic<Reference?>>) -> Reference
    {
        let type: ObjectBase.Type = Swift.type(of: object)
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
