/// Makes a class's stored properties persistent and observable.
///
/// A subclass of a model takes `@Model` too, and is stored with its superclass.
///
/// ```swift
/// @Model final class Trip {
///     @Attribute(.unique) var name: String
///     var nights = 0
///     @Relationship(deleteRule: .cascade, inverse: \Stop.trip) var stops: [Stop] = []
///
///     init(name: String) { self.name = name }
/// }
///
/// @Model final class Stop {
///     #Index<Stop>([\.city])
///
///     var city: String
///     @Attribute(.fullText) var notes = ""
///     var trip: Trip?
///
///     init(city: String) { self.city = city }
/// }
/// ```
///
/// The examples on other pages use these two classes.
@attached(
    member, conformances: _RootModel,
    names: named(_modelClass), named(_declaredClass), named(_modelState), named(_ownValues), named(_hasOwnValue),
    named(init)
)
@attached(memberAttribute)
@attached(extension, conformances: PersistentModel, _RootModel)
public macro Model() = #externalMacro(module: "ObjectDBMacros", type: "ModelMacro")

/// Says how a property is stored.
/// - Parameters:
///   - options: Whether it is unique, searched by its words, loaded late, transformed or not stored.
///   - originalName: Its name in older versions of the file.
///   - hashModifier: Changing it has the next open check the stored values again.
@attached(peer)
public macro Attribute(
    _ options: Schema.Attribute.Option..., originalName: String? = nil, hashModifier: String? = nil
) =
    #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Says how a property that holds other models behaves.
/// - Parameters:
///   - options: Whether it is unique, or a delete rule, which outranks `deleteRule`.
///   - deleteRule: What deleting the object does to those that the property holds.
///   - minimumModelCount: A save fails with fewer models than this, unless an optional property has none.
///   - maximumModelCount: A save fails with more models than this. Zero sets no limit.
///   - originalName: Its name in older versions of the file.
///   - inverse: The other class's property that leads back. It is inferred where only one could be meant.
///   - hashModifier: It has no effect.
@attached(peer)
public macro Relationship(
    _ options: Schema.Relationship.Option..., deleteRule: Schema.Relationship.DeleteRule = .nullify,
    minimumModelCount: Int? = 0, maximumModelCount: Int? = 0, originalName: String? = nil, inverse: AnyKeyPath? = nil,
    hashModifier: String? = nil
) = #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Keeps a property out of the store. It has its default value after a fetch.
@attached(peer)
public macro Transient() = #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Makes each list of properties unique as a whole. An insert that collides updates the stored object.
@freestanding(declaration)
public macro Unique<T: PersistentModel>(_ constraints: [PartialKeyPath<T>]...) =
    #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Keeps an ordered index for each list of properties.
@freestanding(declaration)
public macro Index<T: PersistentModel>(_ indices: [PartialKeyPath<T>]...) =
    #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Keeps indexes of the kinds that are named.
@freestanding(declaration)
public macro Index<T: PersistentModel>(_ first: Schema.Index<T>.Types<T>, _ others: Schema.Index<T>.Types<T>...) =
    #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Gives an actor `init(modelContainer:)` and a `modelContext` of its own.
///
/// ```swift
/// @ModelActor actor Planner {
///     func extend(_ id: PersistentIdentifier) throws {
///         self[id, as: Trip.self]?.nights += 1
///         try modelContext.save()
///     }
/// }
/// ```
@attached(member, names: named(modelExecutor), named(modelContainer), named(init))
@attached(extension, conformances: ModelActor)
public macro ModelActor() = #externalMacro(module: "ObjectDBMacros", type: "ModelActorMacro")

/// What `@Model` puts on each stored property.
@attached(accessor, names: named(init), named(get), named(set), named(_modify))
public macro _Stored(_ slot: Int) = #externalMacro(module: "ObjectDBMacros", type: "StoredMacro")

/// What `@Model` puts on each stored property of a subclass.
@attached(accessor, names: named(init), named(get), named(set), named(_modify))
public macro _Stored(own slot: Int) = #externalMacro(module: "ObjectDBMacros", type: "StoredMacro")

/// What `@Model` puts on each designated initializer of a subclass.
@attached(body)
public macro _Joining() = #externalMacro(module: "ObjectDBMacros", type: "JoiningMacro")
