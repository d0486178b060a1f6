import ObjectDBCore
import Synchronization

/// The values of one model, and where it stands with its context. All of it is used under ``locked(_:)``.
public final class _ModelState {
    enum Phase {
        case unmanaged
        /// In a context, and not saved yet.
        case inserted
        case stored
        /// Deleted in its context, and still in the store.
        case deleted
        /// Deleted, and in no store.
        case gone
    }

    /// It changes only while the object is being initialized, from its root class down to its own.
    private(set) unowned(unsafe) var type: _ModelClass
    /// What the instance is hashed and compared by: the identifier that it began with. It needs no lock.
    private(set) var identity: ObjectIdValue
    var identifier: ObjectIdValue
    var slots: [Slot]
    var view: StoreView?
    /// Its row or, until it is saved, a key from `RowKey.unsaved`. Meaningful while it has a view.
    var key: RowKey = RowID.missingKey
    /// The view's epoch when the slots were read.
    var epoch: Int = 0
    /// Which slots of a row have unsaved changes. Empty if none has.
    var changes: [Bool] = []
    /// The unsaved changes of its to-many relationships, by slot.
    var listEdits: [Int: ListEdit] = [:]
    /// The instance that this one forwards to, since both have come to stand for one row.
    var survivor: AnyModel?
    /// Nil until someone observes the object.
    var signals: Signals?
    var phase: Phase = .unmanaged
    /// Whether it has a row, of which nothing but the identifier has been read.
    var isFault: Bool = false
    /// Whether the object is in its view's list of pending ones.
    var isPending: Bool = false
    /// Whether it may hold objects whose inverses do not hold it, as defaults and the links of a deleted object can.
    var needsRelinking: Bool = false
    /// Whether the program has been given its identifier.
    var wasIdentified: Bool = false

    private let currentLock: Atomic<Unmanaged<ContextLock>>
    /// Every context's lock that the object has had, since another thread may still be about to take any of them.
    private var keptLocks: (latest: ContextLock?, earlier: [ContextLock]) = (nil, [])

    /// The state of a new, unmanaged object.
    public init(_ type: _ModelClass) {
        self.type = type
        slots = type.blankSlots
        identity = .generate()
        identifier = identity
        currentLock = Atomic(.passUnretained(.ofThisThread))
    }

    deinit {
        // A context holds the objects that have changes, so this one's context has gone before it.
        if hasChanges { view?.keepRemains(of: self) }
    }

    /// Adds the slots of a subclass, unless it has them.
    func extend(to subclass: _ModelClass) {
        guard !type.isKind(of: subclass) else { return }
        slots += subclass.blankSlots.dropFirst(slots.count)
        type = subclass
        view?.draft = nil
    }

    /// The state of the instance that stands for the object in its context.
    @inline(__always)
    var standing: _ModelState { survivor == nil ? self : survivor?.state ?? self }

    var hasRow: Bool { phase == .stored || phase == .deleted }

    var isDeleted: Bool { phase == .deleted || phase == .gone }

    /// Whether its slots hold all its links as objects, so that they need no store.
    var isDetached: Bool { phase != .inserted && phase != .stored }

    var hasChanges: Bool { phase == .inserted || phase == .deleted || phase == .stored && !changes.isEmpty }

    func hasChanged(_ property: Property) -> Bool { !changes.isEmpty && changes[property.slot] }

    // MARK: Locking

    /// The lock that guards the object now. It stays that one only while it is held.
    var lock: ContextLock { currentLock.load(ordering: .acquiring).takeUnretainedValue() }

    @inline(__always)
    func locked<Result>(_ body: () -> Result) -> Result {
        withBorrowedLock { _ in body() }
    }

    /// The object keeps its locks alive, so they need no retain.
    @inline(__always)
    func withBorrowedLock<Result>(_ body: (ContextLock) -> Result) -> Result {
        var held = currentLock.load(ordering: .acquiring)
        held._withUnsafeGuaranteedRef { $0.lock() }
        while case let latest = currentLock.load(ordering: .acquiring), latest.toOpaque() != held.toOpaque() {
            held._withUnsafeGuaranteedRef { $0.unlock() }
            latest._withUnsafeGuaranteedRef { $0.lock() }
            held = latest
        }
        defer { withExtendedLifetime(self) { held._withUnsafeGuaranteedRef { $0.unlock() } } }
        return held._withUnsafeGuaranteedRef(body)
    }

    /// Puts the object under a context's lock, which the caller holds.
    func come(under new: ContextLock) {
        if lock !== new { locked { take(new) } }
    }

    /// Makes a blank object, which no one else has seen, stand for a stored one.
    func assume(_ identifier: ObjectIdValue, under lock: ContextLock) {
        (identity, self.identifier, needsRelinking) = (identifier, identifier, false)
        take(lock)
    }

    private func take(_ new: ContextLock) {
        if let former = keptLocks.latest { keptLocks.earlier.append(former) }
        keptLocks.latest = new
        currentLock.store(.passUnretained(new), ordering: .releasing)
    }

    // MARK: Following the store

    /// Call when the program begins to use the object. It lets the context move on, if that is due.
    @inline(__always)
    func beginUse() {
        view?.followOwnSaves()
        refresh()
    }

    /// Takes on the saved state that the context shows, in every property that has no unsaved change.
    @inline(__always)
    func refresh() {
        guard let view, view.epoch != epoch else { return }
        view.read { view.reload(self) }
    }

    /// What an attribute holds now, read from the store if need be.
    @inline(__always)
    func contents(of attribute: Property) -> Slot {
        if case .unloaded = slots[attribute.slot], hasRow, let view {
            slots[attribute.slot] = .value(view.storedValue(of: attribute, at: key))
        }
        return slots[attribute.slot]
    }

    /// Leaves the store and the context.
    ///
    /// The values stay readable, and so does a required to-one. Other links go, since they would make cycles.
    func leave() {
        for property in type.relationships {
            let kept = property.isRequiredToOne ? lastTarget(of: property) : nil
            slots[property.slot] = kept.map(Slot.model) ?? type.blankSlots[property.slot]
        }
        for property in type.attributes {
            if case .unloaded = slots[property.slot], let empty = property.codec?.emptyContents {
                slots[property.slot] = empty
            }
        }
        view?.forget(self)
        (phase, view, changes, listEdits, isFault) = (.gone, nil, [], [:], false)
    }

    private func lastTarget(of property: Property) -> AnyModel? {
        var target: AnyModel?
        if case .model(let held) = slots[property.slot] {
            target = held
        } else if let view, let key = slots[property.slot].targetKey {
            target = view.registry(of: property.target)[key] ?? view.read { view.fault(property.target, at: key) }
        }
        if let inverse = property.inverse, let holder = target?._modelState, !holder.isDetached {
            // What the target has loaded must not lead back here.
            if holder.epoch == holder.view?.epoch {
                holder.slots[inverse.slot].list?.settle()
            } else {
                holder.unload(inverse)
            }
        }
        // Of two that require each other, only the first to leave keeps the other.
        return target?.state.phase == .gone && property.inverse?.isRequiredToOne == true ? nil : target
    }

    // MARK: Observation

    @inline(__always)
    func didRead(_ slot: Int) {
        if signals?.didRead(slot) ?? lock.isTrackingReads(of: slot, for: self) { view?.didGainObserver() }
    }

    /// Tells observers, once `lock` is free, that these properties may have changed.
    func signal(_ properties: some Sequence<Property>, after lock: ContextLock) {
        guard let signals else { return }
        for property in properties {
            if let signal = signals.signal(for: property.slot) { lock.afterwards { signal.send() } }
        }
    }
}
