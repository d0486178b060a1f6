import ObjectDBCore

/// What `@Model` makes a class. A model belongs to one context, and is used only where that context is.
public protocol PersistentModel: AnyObject, Observable, Hashable, Identifiable, _Linkable, SendableMetatype {
    static var _modelClass: _ModelClass { get }
    var _modelState: _ModelState { get }
    init(_blank: _Blank)
}

/// `@Model` adds this to each class that does not inherit it, which is how it tells a subclass.
public protocol _RootModel {}

/// Selects the initializer that makes an object for a fetch to fill.
public struct _Blank {}

typealias AnyModel = any PersistentModel

extension PersistentModel {
    /// The stored properties of the class.
    public static var schemaMetadata: [Schema.PropertyMetadata] {
        _ModelClass.reachable(from: [_modelClass])[0].properties.map(Schema.PropertyMetadata.init)
    }

    /// The object's identifier, which it has from its creation and keeps through saves.
    ///
    /// It changes only if a unique constraint merges the object into another. The earlier identifier then still leads
    /// to it, in the contexts of its container.
    public var persistentModelID: PersistentIdentifier {
        _modelState.locked {
            let state = state
            state.wasIdentified = true
            return state.persistentIdentifier
        }
    }

    /// The model's ``persistentModelID``, unless it declares an `id` of its own.
    public var id: PersistentIdentifier { persistentModelID }

    /// The object's context, or nil before it is inserted, once its deletion is saved, and once that is released.
    public var modelContext: ModelContext? { inspect { $0.view?.context } }

    /// Whether the object has been deleted, here or by another context's save.
    public var isDeleted: Bool { inspect(\.isDeleted) }

    /// Whether the next save has anything to do for the object.
    public var hasChanges: Bool {
        _modelState.locked { state.hasChanges && (state.hasRow || state.view?.isOrphaned != true) }
    }

    /// The value of a property.
    public func getValue<Value>(forKey keyPath: KeyPath<Self, Value>) -> Value { self[keyPath: keyPath] }

    /// Sets a property. It traps if the property has no setter.
    public func setValue<Value>(forKey keyPath: KeyPath<Self, Value>, to value: Value) {
        if let property = Self._modelClass.property(at: keyPath) {
            return _modelState.set(value, at: property.slot, of: self)
        }
        guard let writable = keyPath as? ReferenceWritableKeyPath<Self, Value> else {
            trap("setValue(forKey:to:) cannot set \(keyPath), which has no setter.")
        }
        self[keyPath: writable] = value
    }

    /// Whether two instances stand for one object. Neither this nor the hash ever changes, even if a save merges them.
    public static func == (left: Self, right: Self) -> Bool {
        left._modelState.identity == right._modelState.identity
    }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(_modelState.identity)
    }

    /// The instance that stands for the object in its context.
    var canonical: AnyModel { _modelState.survivor?.canonical ?? self }

    var state: _ModelState { _modelState.standing }

    private func inspect<Result>(_ read: (_ModelState) -> Result) -> Result {
        _modelState.locked {
            let state = state
            state.beginUse()
            return read(state)
        }
    }
}

extension _ModelState {
    var persistentIdentifier: PersistentIdentifier {
        PersistentIdentifier(
            entityName: type.name, storeIdentifier: hasRow ? view?.store.identifier : nil, value: identifier)
    }
}
