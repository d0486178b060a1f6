import Foundation

/// Finds objects by key for as long as someone else keeps them alive.
///
/// `@unchecked Sendable`: `lock` guards the table. An object that is confined has its owner in its key.
final class WeakCache<Key: Hashable, Object: AnyObject>: @unchecked Sendable {
    private struct Reference {
        weak var weakObject: Object?
        var tether: Tether<Object>?

        var object: Object? { tether?.object ?? weakObject }
    }

    private let lock: NSLock = NSLock()
    private var references: [Key: Reference] = [:]
    private var pruneThreshold: Int = 16

    subscript(key: Key) -> Object? {
        lock.withLock { references[key]?.object }
    }

    /// The keys whose objects are alive.
    var keys: [Key] {
        // The objects are let go of outside the lock, since their deinitializers may come back here.
        lock.withLock { references.compactMapValues(\.object) }.map(\.key)
    }

    /// Forgets `object`, if the key still has it.
    func remove(_ object: Object, for key: Key) {
        _ = lock.withLock { () -> Object? in
            let present = references[key]?.object
            if present === object { references[key] = nil }
            return present
        }
    }

    /// Stores `object`, unless the key has a live one already, and returns whichever the key has now.
    /// - Parameter tether: What to reach the object by, in place of a weak reference.
    func insert(_ object: Object, for key: Key, by tether: Tether<Object>? = nil) -> Object {
        // Objects looked at under the lock are kept past it, since their deinitializers may come back here.
        var survivors: [Object] = []
        defer { withExtendedLifetime(survivors) {} }
        return lock.withLock {
            if let existing = references[key]?.object { return existing }
            if references.count >= pruneThreshold {
                survivors = references.values.compactMap(\.object)
                references = references.filter { $0.value.object != nil }
                pruneThreshold = 2 * references.count + 16
            }
            references[key] = Reference(weakObject: tether == nil ? object : nil, tether: tether)
            return object
        }
    }
}
