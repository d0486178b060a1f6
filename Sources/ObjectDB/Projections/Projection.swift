import Foundation
import ObjectDBCore

/// A live view of one object under other names. Subclass it, and mark its properties with ``Projected``.
///
/// It stores nothing and is no part of a schema. Fetch it with ``Realm/objects(_:)``, or make one from an object, which
/// may be unmanaged. It belongs to the same thread, task, queue or actor as that object.
///
/// ```swift
/// final class Owner: Projection<Person> {
///     @Projected(\Person.name) var title
///     @Projected(\Person.dogs.projectTo.name) var dogNames: ProjectedCollection<String>
/// }
///
/// for owner in realm.objects(Owner.self) {
///     print(owner.title, Array(owner.dogNames))
/// }
/// ```
nonisolated open class Projection<Root: ObjectBase>: ProjectionObservable, Hashable, CustomStringConvertible {
    /// The object that the properties are read from and written to.
    public let rootObject: Root

    /// Creates the view of an object. It traps if a projected key path does not come from a stored property.
    public required init(projecting object: Root) {
        rootObject = object
        _ = projectedProperties
    }

    /// Whether both are views of equal objects.
    public static func == (left: Projection, right: Projection) -> Bool { left.rootObject == right.rootObject }

    public func hash(into hasher: inout Hasher) { hasher.combine(rootObject) }

    /// The class, the paths that it projects, and its object. It never traps.
    open var description: String {
        let lines =
            projectedProperties.map { "\($0.name) = \(Root.className()).\($0.path)" } + ["rootObject = \(rootObject)"]
        return _Datum.enclose(lines, from: "\(Self.self) {", to: "}")
    }
}

extension Projection: ThreadConfined {
    /// The Realm that manages the object, if any.
    public var realm: Realm? { rootObject.realm }

    /// Whether the object was deleted. The properties then trap.
    public var isInvalidated: Bool { rootObject.isInvalidated }

    public var _locator: _Locator<Any>? {
        rootObject._locator?.map { [type = Self.self] in ($0 as? Root).map(type.init(projecting:)) }
    }
}

// To collections and queries a projection is its object, so the engine knows nothing of it.
extension Projection: RealmFetchable, KeypathSortable {
    public typealias PersistedType = ObjectBase

    /// The name of the object's class.
    public static func className() -> String { Root.className() }

    public static var _objectType: ObjectBase.Type { Root.self }

    public static var _type: _PropertyType { Root._type }

    public static func _makeDefault() -> Self? { nil }

    public static func _from(_ datum: _Datum) -> Self? { Root._from(datum).map(Self.init(projecting:)) }

    public var _datum: _Datum { rootObject._datum }
}

extension ObjectKeyIdentifiable where Self: ProjectionObservable {
    /// A number that all views of one object share, within one launch.
    public var id: UInt64 { UInt64(truncatingIfNeeded: rootObject.identityHash) }
}

extension Query where T: ProjectionObservable {
    /// A projected property, which must stand for a stored one as it is.
    public subscript<V>(dynamicMember member: KeyPath<T, V>) -> Query<V> { following(member) }
}
