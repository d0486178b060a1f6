/// The base class of models. Mark the properties to store with ``Persisted``.
///
/// An instance is unmanaged, and keeps its values in memory, until it is added to a Realm. A managed instance holds no
/// values: it is an accessor that reads the Realm's current version. Each subclass has its own table, so a query for a
/// class does not find objects of its subclasses, unless the class is ``isPolymorphic()``.
///
/// ```swift
/// final class Dog: Object {
///     @Persisted(primaryKey: true) var name: String
///     @Persisted var age: Int
///     @Persisted(originProperty: "dogs") var owners: LinkingObjects<Person>
/// }
///
/// final class Person: Object {
///     @Persisted var name: String
///     @Persisted var dogs: List<Dog>
/// }
/// ```
///
/// The examples on other pages use these two classes. Identity, observation and access by name come from
/// ``ObjectBase``.
nonisolated open class Object: ObjectBase {
    /// The name of the primary key, as an alternative to `@Persisted(primaryKey: true)`.
    open class func primaryKey() -> String? { nil }

    /// Whether the class and all its subclasses are stored together. Override it to return true.
    ///
    /// Queries, links and collections of the class then hold objects of its subclasses too, each as its own class, and
    /// keys, indexes and constraints span them all. If the file has those classes apart, raise the schema version.
    open class func isPolymorphic() -> Bool { false }

    /// Realm's older way to list indexed properties, which has no effect. Use `@Persisted(indexed: true)`.
    open class func indexedProperties() -> [String] { [] }
}

/// The base class of models whose objects belong to exactly one other object.
///
/// An embedded object is stored by assigning it to its owner, and is deleted when it is replaced, removed, or its owner
/// is deleted. Assigning one that has an owner already stores a copy.
///
/// ```swift
/// final class Address: EmbeddedObject {
///     @Persisted var city: String
/// }
///
/// final class Kennel: Object {
///     @Persisted var address: Address?
/// }
/// ```
nonisolated open class EmbeddedObject: ObjectBase {}
