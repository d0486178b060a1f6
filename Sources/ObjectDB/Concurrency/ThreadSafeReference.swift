import ObjectDBCore
import Synchronization

/// Carries an object or a collection to another thread, queue or actor.
///
/// ``Realm/resolve(_:)`` gives it back there, once. The reference holds on to no version of the data.
public struct ThreadSafeReference<Confined: ThreadConfined>: Sendable {
    private let whereabouts: Whereabouts<Confined>
    private let spent: SharedFlag = SharedFlag()

    /// It traps if the value is unmanaged or invalidated.
    public init(to threadConfined: Confined) {
        whereabouts = Whereabouts(of: threadConfined)
    }

    /// Whether it has been resolved.
    public var isInvalidated: Bool { spent.isSet.load(ordering: .relaxed) }

    fileprivate func resolve(in realm: Realm) -> Confined? {
        if spent.isSet.exchange(true, ordering: .relaxed) {
            trap(
                "A reference to a \(Confined.self) can be resolved only once. Make one for each use, or use "
                    + "@ThreadSafe.")
        }
        return whereabouts.find(in: realm)
    }
}

extension Realm {
    /// The referenced value in this Realm, or nil if it has been deleted. The Realm first refreshes, if it is on an
    /// older version than the reference was made on.
    public func resolve<Confined>(_ reference: ThreadSafeReference<Confined>) -> Confined? {
        reference.resolve(in: self)
    }
}

/// A variable that any thread or task may read. Each read finds the value in the reader's own Realm.
@propertyWrapper
public final class ThreadSafe<T: ThreadConfined>: Sendable {
    private let whereabouts: Guarded<Whereabouts<T>?>

    /// It traps if the value is unmanaged or invalidated.
    public init(wrappedValue: T? = nil) {
        whereabouts = Guarded(wrappedValue.map(Whereabouts.init))
    }

    /// Nil once the value has been deleted. Only managed values can be assigned.
    public var wrappedValue: T? {
        get { whereabouts.withLock { $0 }.flatMap { $0.find(in: Realm(reopening: $0.configuration)) } }
        set {
            let new = newValue.map(Whereabouts.init)
            _ = whereabouts.withLock { exchange(&$0, with: new) }
        }
    }
}

/// Where a value is: in which file, and from which version on.
private struct Whereabouts<Value: ThreadConfined>: Sendable {
    let configuration: Realm.Configuration
    /// It keeps a database in memory from vanishing on the way.
    private let file: SharedFile
    private let version: UInt64
    private let locator: _Locator<Value>

    init(of value: Value) {
        let realm: Realm
        (realm, locator) = value.requireManaged(to: "passed to another thread")
        let source = realm.instance
        configuration = source.configuration
        file = source.file
        version = source.access("A Realm") { source.session.version + (source.session.isWriting ? 1 : 0) }
    }

    func find(in realm: Realm) -> Value? {
        let target = realm.instance
        guard target.file === file else {
            trap("A reference to a \(Value.self) was resolved in a Realm on another file. Open the one it came from.")
        }
        if target.access("A Realm", { target.session.version < version }), !target.configuration.readOnly {
            realm.refresh()
        }
        return locator.find(in: target)
    }
}
