import ObjectDBCore

/// Holds models and their unsaved changes. Use it, and its models, from one thread or actor at a time.
///
/// Its models show one saved state. They move on to the newest at its own fetch, save or rollback, between the turns
/// of its actor, when an observer is told of a change, and after a save by the same task or thread.
///
/// ```swift
/// let trip = Trip(name: "Spring")
/// trip.stops.append(Stop(city: "Kyoto"))
/// context.insert(trip)
/// try context.save()
/// print(try context.fetchCount(FetchDescriptor<Stop>()))
/// ```
public final class ModelContext: Equatable, SendableMetatype {
    /// The notification that is posted before a save that has changes, with the context as its object.
    public static let willSave: Notification.Name = Notification.Name("ModelContext.willSave")
    /// The notification that is posted after a save that had changes, with the context as its object.
    ///
    /// Its `userInfo` has the identifiers of the saved objects, under the raw values of ``NotificationKey``.
    public static let didSave: Notification.Name = Notification.Name("ModelContext.didSave")

    /// The keys of the `userInfo` of ``didSave``, by their raw values.
    public enum NotificationKey: String, Sendable {
        /// The key for an array of the identifiers of the objects that the save added.
        case insertedIdentifiers = "inserted"
        /// The key for an array of the identifiers of the objects that the save changed.
        case updatedIdentifiers = "updated"
        /// The key for an array of the identifiers of the objects that the save deleted.
        case deletedIdentifiers = "deleted"

        /// A key that SwiftData has, and that is never present here. A further case would break a `switch`.
        public enum Absent: String, Sendable {
            /// A context does not invalidate its objects.
            case invalidatedAllIdentifiers = "invalidatedAll"
            /// A context has no query generations.
            case queryGeneration
        }

        /// A key that is never present, and exists so that programs written for SwiftData compile.
        public static var invalidatedAllIdentifiers: Absent { .invalidatedAllIdentifiers }
        /// A key that is never present, and exists so that programs written for SwiftData compile.
        public static var queryGeneration: Absent { .queryGeneration }
    }

    static let closedError: SwiftDataError = .missingModelContext.because(
        "A migration stage's context was used after its stage.")

    /// Whether to save soon after a change and when the program exits, and to log a failure.
    ///
    /// Saving soon takes a queue to do it on, so it works for a context of the main actor or of a model actor.
    public var autosaveEnabled: Bool {
        get { lock.withLock { autosaves } }
        set {
            lock.withLock {
                if !exchange(&autosaves, with: newValue), newValue { beginAutosaving() }
                for view in openViews { view.hasEvents = hasEvents }
            }
        }
    }

    /// The manager that records inserts, edits and deletes, so that they can be undone even after a save.
    public var undoManager: UndoManager? {
        get { lock.withLock { recorder } }
        set {
            lock.withLock {
                recorder = newValue
                for view in openViews { view.hasEvents = hasEvents }
            }
        }
    }

    let contents: ModelContainer.Contents
    let lock: ContextLock = ContextLock()
    /// The session of the migration that the context serves. Its saves join that write.
    let migration: Session?
    /// Where the context may be used on its own behalf, if that is known.
    private(set) var queue: DispatchQueue?
    private(set) var autosaves: Bool = false
    private var recorder: UndoManager?
    var isEventScheduled: Bool = false
    /// How many calls of ``transaction(block:)`` are running, whose changes are not to be saved in part.
    var transactionDepth: Int = 0
    var isClosed: Bool = false
    private let givenContainer: ModelContainer?
    private var views: [StoreView?]
    /// The answer to the last call of ``view(for:)``.
    private var latestView: (type: ObjectIdentifier, view: StoreView)?
    var recentLists: RecentLists = RecentLists()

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

    deinit {
        lock.withLock {
            recentLists = RecentLists()
            for view in openViews { view.orphan() }
        }
    }

    /// The container whose stores the context reads and writes.
    public var container: ModelContainer { givenContainer ?? ModelContainer(contents) }

    /// Whether a save has anything to do.
    public var hasChanges: Bool { lock.withLock { views.contains { $0?.pending.isEmpty == false } } }

    /// The objects that the next save adds.
    public var insertedModelsArray: [any PersistentModel] { pendingModels(in: .inserted) }

    /// The stored objects that the next save updates.
    public var changedModelsArray: [any PersistentModel] { pendingModels(in: .stored) }

    /// The stored objects that the next save deletes.
    /// - Complexity: It loads those that ``delete(model:where:includeSubclasses:)`` did not.
    public var deletedModelsArray: [any PersistentModel] {
        lock.withLock {
            for view in openViews where !view.pending.doomed.isEmpty {
                let types = Dictionary(view.store.classes.map { (view[$0].table.id, $0.root as _ModelClass) }) { $1 }
                for row in view.pending.doomed.members {
                    _ = view.read { types[row.table].flatMap { view.fault($0, at: row.key) } }
                }
            }
            return pendingModels(in: .deleted)
        }
    }

    public static func == (left: ModelContext, right: ModelContext) -> Bool { left === right }

    /// Ends the current undo group. Inverses and delete rules never wait for it.
    public func processPendingChanges() {
        lock.withLock { undoManager?.endEvent() }
    }

    private func pendingModels(in phase: _ModelState.Phase) -> [AnyModel] {
        lock.withLock {
            openViews.flatMap(\.pending.models).filter { $0._modelState.phase == phase && $0._modelState.hasChanges }
        }
    }

    // MARK: Stores, under the lock

    var openViews: [StoreView] { views.compactMap(\.self) }

    /// Whether anything has to be done soon after a change.
    var hasEvents: Bool { autosaves || recorder != nil }

    /// Rises with every change to an object.
    var changeCount: Int { openViews.reduce(0) { $0 + $1.changeCount } }

    /// The view of the store that holds a class.
    func view(for type: _ModelClass) throws -> StoreView {
        guard !isClosed else { throw Self.closedError }
        if let (known, view) = latestView, known == ObjectIdentifier(type) { return view }
        guard let place = contents.stores.firstIndex(where: { $0.holds(type) }) else {
            throw SwiftDataError.configurationSchemaNotFoundInContainerSchema.because(
                "'\(String(reflecting: type.type))' is not in this container's schema. Add it where the container "
                    + "is made.")
        }
        let view =
            try views[place]
            ?? SwiftDataError.translating {
                try StoreView(contents.stores[place], of: self, lock: lock, borrowing: migration)
            }
        if views[place] == nil { view.follower?.noteCaller() }
        (views[place], latestView) = (view, (ObjectIdentifier(type), view))
        return view
    }

    /// Moves every store's objects on to its newest state, and gives the view of a class.
    /// - Throws: If that store has been migrated since it was opened.
    func freshView(for type: _ModelClass) throws -> StoreView {
        let wanted = try view(for: type)
        for case let view? in views {
            if queue == nil { view.follower?.noteCaller() }
            guard view.isBehind else { continue }
            if view === wanted { try SwiftDataError.translating(view.moveOn) } else { try? view.moveOn() }
        }
        return wanted
    }

    /// Says that the context is used only on `queue` from now on.
    func run(on queue: DispatchQueue) {
        lock.withLock {
            self.queue = queue
            isEventScheduled = false
            for view in openViews { view.follower?.settle(on: queue) }
            if autosaves, hasChanges { scheduleEndOfEvent() }
        }
    }
}
