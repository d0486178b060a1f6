/// Makes a class's stored properties persistent and observable.
///
/// A subclass of a model takes `@Model` too, and is stored with its superclass.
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
///   - originalName: Its name in older versions of the file.
///   - hashModifier: Changing it has the next open check the stored values again.
@attached(peer)
public macro Attribute(
    _ options: Schema.Attribute.Option..., originalName: String? = nil, hashModifier: String? = nil
) =
    #externalMacro(module: "ObjectDBMacros", type: "MarkerMacro")

/// Says how a property that holds other models behaves. A count of zero sets no limit.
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
