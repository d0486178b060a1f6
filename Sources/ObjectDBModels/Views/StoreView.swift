import ObjectDBCore

/// One context's access to one store: a saved state, the objects read from it, and their unsaved changes.
///
/// Objects keep their view alive, so they go on working when their context is gone. Use it under `lock`.
final class StoreView {
    static let strongestClaim: Int = 2

    let store: ModelStore
    let session: Session
    let bindings: Bindings
    let lock: ContextLock
    let recentSaves: RecentSaves
    /// Nil if someone else moves the session.
    private(set) var follower: Follower?
    weak var context: ModelContext?
    /// Whether the view has no context, and never will have.
    var isOrphaned: Bool
    /// Whether the context has to hear of each change, since it autosaves or has an undo manager.
    var hasEvents: Bool
    /// Rises with every change to an object.
    private(set) var changeCount: Int = 0
    var pending: PendingChanges = PendingChanges()
    /// The saved state with the unsaved changes in it, once a fetch has needed that.
    var draft: Draft?
    /// What the view keeps in place of a context, once it has none.
    var estate: Estate = Estate()
    /// The session's version.
    var version: UInt64
    /// Rises whenever the store may differ from the objects, which then reload when they are next used.
    private(set) var epoch: Int = 0
    /// Whether any object has been made without its values.
    var hasFaults: Bool = false
    /// Whether any object has kept a long list, which is worth keeping through saves that leave it alone.
    var hasLongLists: Bool = false
    /// Whether anyone has observed an object.
    var isObserved: Bool = false
    /// The last version that is known to concern no observer.
    var versionPassedOver: UInt64 = 0
    /// The live queries of the store's classes.
    var listeners: [Listener] = []
    private(set) lazy var tracker: ChangeTracker = ChangeTracker(session)
    /// How many objects have been made, rows read or drafted, and links gone through. Tests measure work by it.
    var work: (objects: Int, rows: Int, links: Int) = (0, 0, 0)
    /// The class of the objects of each stored subclass that has been met.
    var classesByID: [SchemaID: _ModelClass] = [:]
    /// The last epochs in which all lists, and those of single relationships, may have changed.
    private var listEpochs: (all: Int, each: [Property: Int]) = (0, [:])
    private var registries: ByClass<Registry> = ByClass()

    /// - Parameter borrowed: A session to use as it stands, in place of one that follows the store.
    init(_ store: ModelStore, of context: ModelContext?, lock: ContextLock, borrowing borrowed: Session? = nil) throws {
        self.store = store
        recentSaves = store.recentSaves
        self.context = context
        hasEvents = context?.hasEvents == true
        self.lock = lock
        isOrphaned = context == nil
        session = try borrowed ?? store.makeSession()
        bindings = Bindings(session)
        version = session.version
        guard borrowed == nil else { return }
        session.permitRebasing()
        follower = Follower(self, on: context?.queue)
    }

    var isMigrating: Bool { follower == nil && session.isWriting }

    /// Of two views whose objects come to be related, that with the higher claim takes the other's.
    var claim: Int { !isOrphaned ? Self.strongestClaim : follower == nil ? 0 : 1 }

    subscript(type: _ModelClass) -> Binding { bindings[type] }

    /// The classes of a hierarchy share one, as they do their rows.
    func registry(of member: _ModelClass) -> Registry {
        let type: _ModelClass = member.root
        if let known = registries[type] { return known }
        let registry = Registry(of: type)
        registries.add(registry, for: type)
        return registry
    }

    /// The root classes that may have instances.
    var usedClasses: [_ModelClass] { registries.types }

    /// Runs `body`, which may read the session. It traps at damage.
    @inline(__always)
    func read<Result>(_ body: () throws -> Result) rethrows -> Result {
        let store = session.store
        store.beginReading()
        defer { store.endReading() }
        return try body()
    }

    /// Runs `body` as ``read(_:)`` does, but throws at damage.
    func readCatchingDamage<Result>(_ body: () throws -> Result) throws -> Result {
        try read {
            try session.store.catchingDamage {
                // Objects may have been given values that read as absent.
                defer { if session.store.hasMetDamage { invalidate() } }
                return try body()
            }
        }
    }

    /// Has the objects reload when they are next used.
    /// - Parameter edits: All that has changed, if that is known. The lists that it leaves alone then stay loaded.
    func invalidate(after edits: Edits? = nil) {
        epoch += 1
        guard let edits else {
            listEpochs = (epoch, [:])
            return
        }
        let shrunk = Set(edits.deleted.chunks.map(\.table))
        for property in (usedClasses + store.subclasses).flatMap(\.relationships) where property.isToMany {
            let isEdited = edits.changed[self[property.owner][property].id] != nil
            if isEdited || shrunk.contains(self[property.target].table.id) { listEpochs.each[property] = epoch }
        }
    }

    /// The key under which this view's objects link to one, which may have gone to another view since.
    func key(of state: _ModelState) -> RowKey? {
        if state.view === self { return state.key }
        return estate.formerKeys[ObjectIdentifier(state)] ?? (isOrphaned && state.hasRow ? state.key : nil)
    }

    func storedValue(of attribute: Property, at row: RowKey) -> Value {
        read { self[attribute.owner][attribute].value(at: row) }
    }

    /// Whether an object is in this context, and is not deleted.
    func has(_ model: AnyModel) -> Bool {
        model.state.refresh()
        return model.state.view === self && !model.state.isDetached
    }

    // MARK: Objects, within a read

    /// The one instance for a live row, with its values.
    func model(_ type: _ModelClass, at row: RowKey, in binding: Binding, _ registry: Registry) -> AnyModel {
        let model = registry[row] ?? makeFault(type, at: row, in: binding, registry)
        let state = model._modelState
        if state.isFault, state.phase == .stored {
            fill(state, from: binding.classPosition == nil ? binding : self[state.type])
        }
        if session.store.hasMetDamage, !state.isPending { registry[row] = nil }
        return model
    }

    /// The one instance for a key, whose values are read when it is first used. Nil if there is no such object.
    func fault(_ type: _ModelClass, at key: RowKey) -> AnyModel? {
        let registry = registry(of: type)
        guard key.unsavedNumber == nil else { return registry[key] ?? revive(type, at: key) ?? estate.moved[key] }
        let binding = self[type]
        guard binding.table.contains(key) else { return nil }
        if let known = registry[key] { return known }
        hasFaults = true
        return makeFault(type, at: key, in: binding, registry)
    }

    /// The object that a link leads to, without making one that a deletion hides.
    func target(of property: Property, at key: RowKey) -> AnyModel? {
        let isHidden = property.inverse?.deleteRule != .deny && isDoomed(property.target, at: key)
        return isHidden ? nil : fault(property.target, at: key)
    }

    func isDoomed(_ type: _ModelClass, at key: RowKey) -> Bool {
        !pending.doomed.isEmpty && key.unsavedNumber == nil && pending.doomed.contains(self[type].id(of: key))
    }

    func reload(_ state: _ModelState) {
        guard state.epoch != epoch else { return }
        let binding = self[state.type]
        if !state.hasRow {
            state.epoch = epoch
            for property in state.type.relationships { state.unload(property) }
        } else if binding.table.contains(state.key) {
            fill(state, from: binding)
        } else if !session.store.hasMetDamage {
            state.leave()
        }
    }

    func forget(_ state: _ModelState) {
        registry(of: state.type)[state.key] = nil
    }

    /// Reads a row into its object, except where that has unsaved changes.
    func fill(_ state: _ModelState, from binding: Binding) {
        work.rows += 1
        let before = exchange(&state.epoch, with: epoch)
        state.isFault = false
        let (row, isDeleted, hasChanges) = (state.key, state.phase == .deleted, !state.changes.isEmpty)
        guard state.type.hasLazyProperties || hasChanges else {
            return binding.storedColumns.borrowEach { column, slot in state.slots[slot] = .value(column.value(at: row))
            }
        }
        state.type.properties.borrowEach { property, slot in
            // A deleted object is about to lose its row, and keeps the links and the values that it had.
            guard let column = binding.columns[slot], !isDeleted || !property.isRelationship else { return }
            if property.isToMany, before >= max(listEpochs.all, listEpochs.each[property] ?? 0) { return }
            if hasChanges, state.changes[slot] {
                if property.isRelationship { state.unload(property) }
            } else if property.isToMany {
                state.unload(property)
            } else if property.isExternal, !isDeleted {
                state.slots[slot] = .unloaded
            } else {
                let value = column.value(at: row)
                if property.retainsTargets, state.slots[slot].isHolding(value, in: self) { return }
                state.slots[slot] = .value(value)
            }
        }
    }

    private func makeFault(_ type: _ModelClass, at row: RowKey, in binding: Binding, _ registry: Registry) -> AnyModel {
        if isOrphaned, let revived = revive(type, at: row) { return revived }
        work.objects += 1
        let model = exactClass(of: type, at: row, in: binding).makeBlank()
        let state = model._modelState
        state.assume(binding.identifier(of: row), under: lock)
        (state.phase, state.view, state.key, state.epoch, state.isFault) = (.stored, self, row, -1, true)
        registry[row] = model
        if isDoomed(type, at: row) { expel(doomed: model) }
        return model
    }

    // MARK: Tracking changes

    var isRecordingUndo: Bool { hasEvents && context?.undoManager?.isUndoRegistrationEnabled == true }

    func recordUndo(_ edit: @escaping (StoreView) -> Void) {
        guard hasEvents, let context else { return }
        context.undoManager?.registerUndo(withTarget: context) { [unowned self] _ in lock.withLock { edit(self) } }
    }

    func enlist(_ model: AnyModel) {
        guard !isOrphaned, !model._modelState.isPending else { return }
        model._modelState.isPending = true
        pending.models.append(model)
    }

    /// Call when a slot has changed.
    /// - Parameter target: The object that a relationship has gained or lost.
    func didChange(_ property: Property, of model: AnyModel, linkTo target: RowKey? = nil) {
        let state = model._modelState
        if state.hasRow {
            if state.changes.isEmpty { state.changes = Array(repeating: false, count: state.slots.count) }
            state.changes[property.slot] = true
            pending.scope.insert(property)
        }
        if !state.isPending { enlist(model) }
        if let target { pending.noteLink(from: state.key, to: target, by: property) }
        if state.signals != nil, property.isRelationship { state.signal(CollectionOfOne(property), after: lock) }
        note(.edit(state, property, target: target))
        didChange(state.type)
    }

    /// Passes a change on to the draft, if there is one.
    @inline(__always)
    func note(_ change: @autoclosure () -> Draft.Change) {
        if draft?.note(change()) == false { draft = nil }
    }

    /// Call when an object of a class has come, gone or changed.
    func didChange(_ type: _ModelClass) {
        changeCount += 1
        if !listeners.isEmpty { for listener in listeners where listener.concerns(type) { listener.fire(after: lock) } }
        if hasEvents { context?.scheduleEndOfEvent() }
    }
}

extension Slot {
    /// Whether it holds the living object that `link` leads to.
    fileprivate func isHolding(_ link: Value, in view: StoreView) -> Bool {
        guard case .model(let model) = self else { return false }
        let state = model._modelState
        return state.view === view && state.phase == .stored && state.key == link.target?.key
    }
}
