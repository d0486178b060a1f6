import ObjectDBCore
import Synchronization

/// What an object holds for one property.
enum Slot {
    /// Not read from the store yet, or never set.
    case unloaded
    case value(Value)
    /// The Swift value of an attribute that is encoded or ephemeral. It is boxed so that a slot fits in registers.
    indirect case object(Any)
    case links([AnyModel])
}

/// The values of one model, and where it stands with its context.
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

    unowned(unsafe) let type: _ModelClass
    /// Made at the first read, since nothing can be observing before that.
    let signals: AtomicLazyReference<Signals> = AtomicLazyReference()
    /// Whether there are signals, for a setter that cannot afford to load them.
    private var wasRead: Bool = false
    var identifier: ObjectIdValue = .generate()
    var slots: [Slot]
    var phase: Phase = .unmanaged
    var view: StoreView?
    /// Meaningful while the object `hasRow`.
    var row: RowKey = RowID.missingKey
    /// The view's epoch when the slots were read.
    var epoch: Int = 0
    /// The slots with unsaved changes. For a relationship, the value is the rows that it held before.
    var changes: [Int: [RowKey]] = [:]
    /// Whether the object is in its context's list of pending ones.
    var isPending: Bool = false
    /// Whether it may hold objects whose inverses do not hold it, as defaults and the links of a deleted object can.
    var needsRelinking: Bool = false
    /// The instance that this one forwards to, since a unique constraint merged the two.
    var survivor: AnyModel?

    /// The state of a new, unmanaged object.
    public init(_ type: _ModelClass) {
        self.type = type
        slots = type.blankSlots
    }

    var context: ModelContext? { view?.context }

    var hasRow: Bool { phase == .stored || phase == .deleted }

    var isDeleted: Bool { phase == .deleted || phase == .gone }

    var hasChanges: Bool { phase == .inserted || phase == .deleted || phase == .stored && !changes.isEmpty }

    // MARK: Accessors

    /// The getter of a stored property.
    public func value<T>(at slot: Int) -> T {
        if let survivor { return survivor._modelState.value(at: slot) }
        let property = type.properties[slot]
        let contents = contents(of: property)
        if !wasRead { wasRead = true }
        (signals.load() ?? signals.storeIfNil(Signals())).didRead(property.signal)
        let value: T? =
            switch contents {
            case .value(let stored): decode(stored, of: property)
            case .object(let object): object as? T
            case .links(let models):
                property.linkCodec.flatMap { unsafeDowncast($0, to: LinkCodec<T>.self).value(models) }
            case .unloaded: nil
            }
        guard let value else {
            let remedy = isDeleted ? "Check isDeleted first." : "Set it first, or make it optional."
            trap("'\(property.qualifiedName)' was read while it has no value. \(remedy)")
        }
        return value
    }

    /// The setter of a stored property.
    public func set<T>(_ value: T, at slot: Int, of model: some PersistentModel) {
        let property = type.properties[slot]
        let contents = Self.contents(holding: value, of: property)
        if case .links(let models) = contents { return model.canonical.relate(property, to: models) }
        if phase == .unmanaged, !wasRead, survivor == nil {
            slots[slot] = contents
            return
        }
        model.canonical.change(property) { $0 = contents }
    }

    /// Takes the value that a property is declared with.
    public func setDefault<T>(_ value: T, at slot: Int) {
        slots[slot] = Self.contents(holding: value, of: type.properties[slot])
        if case .links(let models) = slots[slot], !models.isEmpty { needsRelinking = true }
    }

    private static func contents<T>(holding value: T, of property: Property) -> Slot {
        if let codec = property.linkCodec { return .links(unsafeDowncast(codec, to: LinkCodec<T>.self).models(value)) }
        guard let codec = property.codec, codec.kind != .encoded,
            let stored: Value = try? unsafeDowncast(codec, to: Codec<T>.self).encode(value)
        else { return .object(value) }
        return .value(stored)
    }

    private func decode<T>(_ stored: Value, of property: Property) -> T? {
        // An optional ephemeral attribute that was never set.
        guard let codec = property.codec else { return Any?.none as? T }
        var cause = "that type cannot hold it"
        do {
            if let value = try unsafeDowncast(codec, to: Codec<T>.self).decode(stored) {
                if codec.kind == .encoded { slots[property.slot] = .object(value) }
                return value
            }
        } catch {
            cause = "\(error)"
        }
        trap(
            "Cannot read \(stored) from '\(property.qualifiedName)' as \(T.self): \(cause). "
                + "Keep the type able to read its old values, or convert them in a migration stage.")
    }

    // MARK: Loading

    /// What a property holds now, read from the store if need be.
    func contents(of property: Property) -> Slot {
        refresh()
        guard case .unloaded = slots[property.slot], hasRow, let view else { return slots[property.slot] }
        return view.load(property, of: self)
    }

    func links(_ property: Property) -> [AnyModel] {
        if case .links(let models) = contents(of: property) { models } else { [] }
    }

    /// Takes on what others have saved, in every property that has no unsaved change.
    @inline(__always)
    func refresh() {
        guard hasRow, let view, view.isBehind || view.epoch != epoch else { return }
        // If the file was migrated meanwhile the object keeps its values, and the next fetch or save says why.
        try? view.read { view.reload(self) }
    }

    /// Leaves the store and the context. The values stay readable, but not the links, which would make cycles.
    func leave() {
        if hasRow { view?.forget(self) }
        (phase, view, changes) = (.gone, nil, [:])
        for property in type.relationships { slots[property.slot] = .links([]) }
        for property in type.attributes {
            if case .unloaded = slots[property.slot], let empty = property.codec?.emptyContents {
                slots[property.slot] = empty
            }
        }
    }

    /// Tells observers that these properties may have changed.
    func signal(_ properties: [Property]) {
        guard let signals = signals.load() else { return }
        for property in properties { signals.change(property.signal) }
    }

    func signalAll() { signal(type.properties) }
}
