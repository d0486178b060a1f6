import ObjectDBCore

/// Holds models and their unsaved changes. Use it, and its models, from one thread or actor at a time.
public final class ModelContext: Equatable, SendableMetatype {
    /// Posted with the context as its object, before a save that has changes.
    public static let willSave: Notification.Name = Notification.Name("ModelContext.willSave")
    /// Posted after it. The `userInfo` has an array of identifiers for each ``NotificationKey``'s raw value.
    public static let didSave: Notification.Name = Notification.Name("ModelContext.didSave")

    /// The keys of the `userInfo` of ``didSave``.
    public enum NotificationKey: String, Sendable {
        case insertedIdentifiers = "inserted"
        case updatedIdentifiers = "updated"
        case deletedIdentifiers = "deleted"
    }

    /// Whether to save soon after a change, and log a failure. That takes a queue to do it on, so it works for a
    /// context of the main actor or of a model actor.
    public var autosaveEnabled: Bool = false {
        didSet { if autosaveEnabled { beginAutosaving() } }
    }

    /// Records inserts, edits and deletes from now on, so that they can be undone, even after a save.
    public var undoManager: UndoManager?

    let contents: ModelContainer.Contents
    /// The objects that have had changes since the last save, in order. Only these are held strongly.
    var pending: [AnyModel] = []
    /// Rises with every change to an object.
    private(set) var changeCount: Int = 0
    /// Where the context may be used on its own behalf, if that is known.
    private(set) var queue: DispatchQueue?
    var isEventScheduled: Bool = false
    /// The live queries on this context.
    var listeners: [Listener] = []
    /// The session of the migration that the context serves. Its saves join that write.
    let migration: Session?
    var isClosed: Bool = false
    private let givenContainer: ModelContainer?
    private var views: [StoreView?]

    /// Creates a context with no changes, which saves only when told to.
    public convenience init(_ container: ModelContainer) {
        self.init(container.contents, container: container)
    }

    init(_ contents: ModelContainer.Contents, container: ModelContainer?, migration: Session? = nil) {
        self.contents = contents
        self.migration = migration
        givenContainer = container
        views = contents.stores.map { _ in nil }
    }

    /// The container whose stores the context reads and writes.
    public var container: ModelContainer { givenContainer ?? ModelContainer(contents) }

    /// Whether a save has anything to do.
    public var hasChanges: Bool { pending.contains { $0.state.hasChanges } }

    /// The objects that the next save adds.
    public var insertedModelsArray: [any PersistentModel] { pending.filter { $0.state.phase == .inserted } }

    /// The stored objects that the next save updates.
    public var changedModelsArray: [any PersistentModel] {
        pending.filter { $0.state.phase == .stored && $0.hasChanges }
    }

    /// The stored objects that the next save deletes.
    public var deletedModelsArray: [any PersistentModel] { pending.filter { $0.state.phase == .deleted } }

    public static func == (left: ModelContext, right: ModelContext) -> Bool { left === right }

    /// Ends the current undo group. Inverses and delete rules never wait for it.
    public func processPendingChanges() {
        undoManager?.endEvent()
    }

    // MARK: Finding by identifier

    /// The object with that identifier. If there is none, it is one whose `isDeleted` is true.
    public func model(for id: PersistentIdentifier) -> any PersistentModel {
        guard let type = contents.schema.classes.first(where: { $0.name == id.entityName }) else {
            trap("'\(id.entityName)' is not in this container's schema, so model(for:) cannot find \(id).")
        }
        if let found = find(id, of: type, loading: true) { return found }
        let missing = type.makeBlank()
        missing.state.identifier = id.value
        missing.state.leave()
        return missing
    }

    /// The object with that identifier, if the context has it in memory.
    public func registeredModel<T: PersistentModel>(for id: PersistentIdentifier) -> T? {
        find(id, of: T._modelClass, loading: false) as? T
    }

    func find(_ id: PersistentIdentifier, of type: _ModelClass, loading: Bool) -> AnyModel? {
        guard type.name == id.entityName, let view = try? view(for: type) else { return nil }
        let stored: AnyModel? = try? view.read {
            let binding = view[type]
            guard let row = binding.table.row(withPrimaryKey: .objectId(id.value)) else { return nil }
            return loading ? view.model(type, at: row, in: binding) : view.registry[binding.id(of: row)]
        }
        return stored ?? pending.first { $0.state.identifier == id.value && $0.state.phase == .inserted }
    }

    // MARK: Stores

    var openViews: [StoreView] { views.compactMap(\.self) }

    /// The view of the store that holds a class.
    func view(for type: _ModelClass) throws -> StoreView {
        guard !isClosed else {
            throw SwiftDataError.missingModelContext.because("A migration stage's context was used after its stage.")
        }
        guard let place = contents.stores.firstIndex(where: { $0.holds(type) }) else {
            throw SwiftDataError.configurationSchemaNotFoundInContainerSchema.because(
                "'\(String(reflecting: type.type))' is not in this container's schema. Add it where the container "
                    + "is made.")
        }
        if let view = views[place] { return view }
        let view = try SwiftDataError.translating {
            try StoreView(contents.stores[place], borrowing: migration)
        }
        view.context = self
        views[place] = view
        if migration == nil { view.registry.watch(view.store, on: queue) }
        return view
    }

    /// Says that the context is used only on `queue` from now on.
    func run(on queue: DispatchQueue) {
        (self.queue, isEventScheduled) = (queue, false)
        for view in openViews where migration == nil { view.registry.watch(view.store, on: queue) }
    }

    // MARK: Tracking changes

    func enlist(_ model: AnyModel) {
        guard !model.state.isPending else { return }
        model.state.isPending = true
        pending.append(model)
    }

    /// Call before a slot changes. That of a relationship must be loaded.
    func willChange(_ property: Property, of model: AnyModel) {
        let state = model.state
        guard !property.isEphemeral else { return }
        if state.hasRow, state.changes[property.slot] == nil {
            state.changes[property.slot] = property.isRelationship ? state.links(property).map { $0.state.row } : []
        }
        enlist(model)
    }

    func didChange(_ type: _ModelClass) {
        changeCount += 1
        for listener in listeners { listener.didChange(type) }
        if autosaveEnabled || undoManager != nil { scheduleEndOfEvent() }
    }
}
