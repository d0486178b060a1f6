import ObjectDBCore

/// What `@Model` makes a class. A model belongs to one context, and is used only where that context is.
public protocol PersistentModel: AnyObject, Observable, Hashable, Identifiable, _Linkable, SendableMetatype {
    static var _modelClass: _ModelClass { get }
    var _modelState: _ModelState { get }
    init(_blank: _Blank)
}

/// Selects the initializer that makes an object for a fetch to fill.
public struct _Blank {}

typealias AnyModel = any PersistentModel

extension PersistentModel {
    /// Made with the object, and the same ever after, unless a unique constraint merges the object into another.
    public var persistentModelID: PersistentIdentifier {
        PersistentIdentifier(entityName: state.type.name, value: state.identifier)
    }

    /// The model's ``persistentModelID``, unless it declares an `id` of its own.
    public var id: PersistentIdentifier { persistentModelID }

    /// Nil before the object is inserted, and once its deletion is saved.
    public var modelContext: ModelContext? {
        state.refresh()
        return state.context
    }

    /// Whether the object has been deleted, here or by another context's save.
    public var isDeleted: Bool {
        state.refresh()
        return state.isDeleted
    }

    /// Whether the next save has anything to do for the object.
    public var hasChanges: Bool { state.hasChanges }

    public static func == (left: Self, right: Self) -> Bool { left.state.identifier == right.state.identifier }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(state.identifier)
    }

    /// The instance that stands for the object in its context.
    var canonical: AnyModel { _modelState.survivor ?? self }

    var state: _ModelState {
        let own = _modelState
        return own.survivor?._modelState ?? own
    }
}
