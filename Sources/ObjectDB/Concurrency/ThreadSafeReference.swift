import ObjectDBCore
import Synchronization

/// Carries an object or a collection to another thread, queue or actor.
///
/// ``Realm/resolve(_:)`` gives it back there, once. The reference holds on to no version of the data.
///
/// ```swift
/// let reference = ThreadSafeReference(to: realm.objects(Dog.self))
/// Task.detached {
///     let realm = try await Realm.open()
///     print(realm.resolve(reference)?.count ?? 0)
/// }
/// ```
public struct ThreadSafeReference<Confined: ThreadConfined>: Sendable {
    private let location: Location<Confined>
    private let spent: SharedFlag = SharedFlag()

    /// Creates a reference to a managed value. It traps if the value is unmanaged or invalidated.
    public init(to threadConfined: Confined) {
        location = Location(of: threadConfined)
    }

    /// Whether the reference has been resolved, and so cannot be used again.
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
    /// The referenced value in this Realm, or nil if it has been deleted.
    ///
    /// The Realm first refreshes, if it is on an older version than the reference was made on. It traps if the
    /// reference has been resolved before, or is from another file.
    public func resolve<Confined>(_ reference: ThreadSafeReference<Confined>) -> Confined? {
        reference.resolve(in: self)
    }
}

/// A variable that any thread or task may read. Each read finds the value in the reader's own Realm.
///
/// That Realm first refreshes if it is older than one that the variable was assigned or read in.
@propertyWrapper
public final class ThreadSafe<T: ThreadConfined>: Sendable {
    private let location: Guarded<Location<T>?>

    /// Starts the variable with a managed value or nil. It traps if the value is unmanaged or invalidated.
    public init(wrappedValue: T?) {
        location = Guarded(wrappedValue.map(Location.init))
    }

    /// The value in the reader's own Realm, or nil once it has been deleted. Only managed values can be assigned.
    public var wrappedValue: T? {
        get {
            guard let known = location.withLock({ $0 }) else { return nil }
            let realm = Realm(reopening: known.configuration)
            let value = known.find(in: realm)
            let version = realm.instance.settledVersion
            location.withLock { if $0?.file === known.file { $0?.advance(to: version) } }
            return value
        }
        set {
            let new = newValue.map(Location.init)
            _ = location.withLock { exchange(&$0, with: new) }
        }
    }
}

// Were this in the class itself, a memberwise initializer would ask for the wrapper in place of the value.
extension ThreadSafe {
    /// Starts the variable as nil.
    public convenience init() { self.init(wrappedValue: nil) }
}

/// Where a value is: in which file, and from which version on.
private struct Location<Value: ThreadConfined>: Sendable {
    let configuration: Realm.Configuration
    /// It keeps a database in memory from vanishing on the way.
    let file: SharedFile
    /// Nil for a value that was seen in a write, whose version is not known until it commits.
    private var version: UInt64?
    private let locator: _Locator<Value>

    init(of value: Value) {
        let realm: Realm
        (realm, locator) = value.requireManaged(to: "passed to another thread")
        let source = realm.instance
        configuration = source.configuration
        file = source.file
        version = source.settledVersion
    }

    /// Makes later searches see at least what was seen on another version.
    mutating func advance(to seen: UInt64?) {
        version = version.flatMap { known in seen.map { max(known, $0) } }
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

extension RealmInstance {
    /// The version being read, or nil in a write.
    fileprivate var settledVersion: UInt64? { access("A Realm") { session.isWriting ? nil : session.version } }
}
