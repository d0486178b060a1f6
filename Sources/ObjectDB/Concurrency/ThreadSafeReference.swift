import ObjectDBCore
import Synchronization

/// Carries an object or a collection to another thread, queue or actor.
///
/// ``Realm/resolve(_:)`` gives it back there, once. The reference holds on to no version of the data.
public struct ThreadSafeReference<Confined: ThreadConfined>: Sendable {
    private let location: Location<Confined>
    private let spent: SharedFlag = SharedFlag()

    /// It traps if the value is unmanaged or invalidated.
    public init(to threadConfined: Confined) {
        location = Location(of: threadConfined)
    }

    /// Whether it has been resolved.
    public var isInvalidated: Bool { spent.isSet.load(ordering: .relaxed) }

    fileprivate func resolve(in realm: Realm) -> Confined? {
        if spent.isSet.exchange(true, ordering: .relaxed) {
            trap(
                "A reference to a \(Confined.self) can be resolved only once. Make one for each use, or use "
                    + "@ThreadSafe.")
        }
        return location.find(in: realm)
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
    private let location: Guarded<Location<T>?>

    /// It traps if the value is unmanaged or invalidated.
    public init(wrappedValue: T? = nil) {
        location = Guarded(wrappedValue.map(Location.init))
    }

    /// Nil once the value has been deleted. Only managed values can be assigned.
    public var wrappedValue: T? {
        get { location.withLock { $0 }.flatMap { $0.find(in: Realm(reopening: $0.configuration)) } }
        set {
            let new = newValue.map(Location.init)
            _ = location.withLock { exchange(&$0, with: new) }
        }
    }
}

/// Where a value is: in which file, and from which version on.
private struct Location<Value: ThreadConfined>: Sendable {
    let configuration: Realm.Configuration
    /// It keeps a database in memory from vanishing on the way.
    private let file: SharedFile
    /// Nil for a value that was seen in a write, whose version is not known until it commits.
    private let version: UInt64?
    private let locator: _Locator<Value>

    init(of value: Value) {
        let realm: Realm
        (realm, locator) = value.requireManaged(to: "passed to another thread")
        let source = realm.instance
        configuration = source.configuration
        file = source.file
        version = source.access("A Realm") { source.session.isWriting ? nil : source.session.version }
    }

    func find(in realm: Realm) -> Value? {
        let target = realm.instance
        guard target.file === file else {
            trap("A reference to a \(Value.self) was resolved in a Realm on another file. Open the one it came from.")
        }
        let isBehind = target.access("A Realm") {
            version.map { target.session.version < $0 } ?? target.session.isBehind
        }
        if isBehind, !target.configuration.readOnly { realm.refresh() }
        return locator.find(in: target)
    }
}
