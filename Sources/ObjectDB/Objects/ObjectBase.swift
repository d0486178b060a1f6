import Foundation
import ObjectDBCore
import Synchronization

/// What ``Object`` and ``EmbeddedObject`` share. Subclass one of those instead.
///
/// Models are `nonisolated` even where the main actor is the default, since a Realm makes them wherever it is used.
nonisolated open class ObjectBase: NSObject {
    /// Nil while the object is unmanaged.
    final var handle: ObjectHandle?
    final var shortcut: Shortcut = .closed
    /// The collection properties of a live object that have been read, so that each gives the same instance again.
    final var collections: [(position: Int, collection: AnyObject)]?
    /// Set on the stand-ins that key paths are tried on.
    final var recorder: KeyPathNames?
    /// The hash that a keyless object was given while unmanaged, or zero.
    final let hashToken: Atomic<Int> = Atomic(0)
    /// Whether this very instance was passed to `delete`.
    final var wasDeleted: Bool = false
    /// Whether it counts as a holder of its row's entry in ``HashTokens``, whose lock guards this.
    final var holdsHashToken: Bool = false
    /// The object's number as a ``WrapperOwner``, or zero.
    final var ownerNumber: Int = 0

    /// Creates an unmanaged object. It also runs for every object that is fetched, so keep an override cheap.
    public override init() {
        // In this order, the object is not retained.
        let defaults = GeneratedDefaults.of(Self.self)
        super.init()
        defaults?.introduce(self)
    }

    /// Creates an unmanaged object from a dictionary by property name, an array in property order, or another object.
    ///
    /// Linked objects are shared, not copied. It traps if a value does not suit its property.
    public required convenience init(value: Any) {
        self.init()
        assignProperties(from: _Datum(any: value))
    }

    /// Lets the library make an instance of any model class. `init()` cannot be required, since apps override it.
    public required convenience init(_blank: Void) {
        self.init()
    }

    deinit {
        if ownerNumber != 0 { WrapperOwner.unregister(ownerNumber) }
        if holdsHashToken { releaseHashToken() }
    }

    // MARK: Describing the class

    /// The class's name, without its module or the types that it is nested in.
    open class func className() -> String { String(describing: self) }

    /// Whether a Realm with no `objectTypes` has the class. Override it to return false.
    open class func shouldIncludeInDefaultSchema() -> Bool { true }

    /// The name of the class in the file, if it should differ from ``className()``.
    @_documentation(visibility: public)
    open class func _realmObjectName() -> String? { nil }

    /// Whether a Realm with no `objectTypes` leaves the class out. Override it to return true.
    @_documentation(visibility: public)
    open class func _realmIgnoreClass() -> Bool { false }

    /// The names that properties have in the file, by their Swift names. Queries keep using the Swift names.
    open class func propertiesMapping() -> [String: String] { [:] }

    /// Realm's older way to list ignored properties, which has no effect. One without `@Persisted` is never stored.
    open class func ignoredProperties() -> [String] { [] }

    /// Indexes over several properties each. One serves queries that fix its leading properties.
    open class func compoundIndexes() -> [[String]] { [] }

    /// Groups of properties whose values no two objects may share. An object with nil in any of them is exempt.
    open class func uniqueConstraints() -> [[String]] { [] }

    /// The class's stored properties, without an instance or a Realm. It is never nil.
    public class func sharedSchema() -> ObjectSchema? { ObjectSchema(info: ClassInfo.of(self)) }

    // MARK: State

    /// The Realm that manages the object. Nil if there is none, or if this instance was deleted from it.
    public var realm: Realm? {
        handle.flatMap { wasDeleted && !$0.exists ? nil : Realm($0.realm) }
    }

    /// Whether the object was deleted, or added in a write that was rolled back. Its properties then trap.
    ///
    /// It is safe on any thread. On one that the Realm does not belong to, it answers for the newest commit.
    open var isInvalidated: Bool { handle?.exists == false }

    /// The stored properties of the object's class.
    public var objectSchema: ObjectSchema { ObjectSchema(info: classInfo) }

    final var classInfo: ClassInfo { handle?.binding.info ?? ClassInfo.of(type(of: self)) }

    // MARK: Identity

    /// Whether `object` is an accessor of the same stored object, even a deleted one.
    ///
    /// An unmanaged object equals only itself.
    open override func isEqual(_ object: Any?) -> Bool {
        (object as? ObjectBase).map(hasSameIdentity) ?? false
    }

    /// A hash that stays the same through adding, changing and deleting.
    ///
    /// Changing the primary key of an unmanaged object does change it.
    open override var hash: Int { identityHash }

    /// The class and the values of its properties, a few links deep. It never traps.
    open override var description: String { _Datum(object: self).description(depth: 0) }

    // MARK: Properties by name

    /// The value of the stored property called `key`, or nil for nil. It traps if there is no such property.
    ///
    /// Numbers and Booleans come as `NSNumber`, which casts to any type that holds the value. Enums and custom types
    /// come as they are stored.
    open subscript(key: String) -> Any? {
        get { untypedValue(at: classInfo.requirePosition(of: key)) }
        set { setUntypedValue(newValue, at: classInfo.requirePosition(of: key)) }
    }

    /// The value of the property called `key`, as the subscript gives it.
    open func value(forKey key: String) -> Any? { self[key] }

    /// Sets the property called `key`, as the subscript does. Observers such as `didSet` do not run.
    open func setValue(_ value: Any?, forKey key: String) { self[key] = value }
}

extension _ObjectAdditions {
    /// Creates an unmanaged object by its class's own `init()`, where that class is generic or known only at run time.
    ///
    /// It is what `T()`, `Self()` and `kind.init()` call. Without the parameter it would break synthesized `Decodable`.
    @inlinable
    public init(_: Void = ()) { self.init(_blank: ()) }
}
