import ObjectDBCore
import Synchronization

/// A live selection in a Realm. It is behind every managed list, set and map, all results, and all linking objects.
@usableFromInline
final class ManagedCollection {
    let realm: RealmInstance
    let selection: Selection
    /// Whether objects come out as `DynamicObject`.
    let isDynamic: Bool
    /// The session's rollback count when the owner was fetched.
    let epoch: Int
    /// Whether this is a property's collection itself, and not a query on it.
    let isWhole: Bool
    /// What the collection's observers share, while it has any.
    weak var liveSelection: LiveSelection?
    /// Only for a frozen collection that several threads have read at once.
    let twins: AtomicLazyReference<Twins> = AtomicLazyReference()
    private var cached: Matches?

    init(_ selection: Selection, in realm: RealmInstance, isDynamic: Bool, epoch: Int = 0, isWhole: Bool = true) {
        self.realm = realm
        self.selection = selection
        self.isDynamic = isDynamic
        self.epoch = epoch
        self.isWhole = isWhole
    }

    /// The list, set or map, if this is the whole of one.
    var stored: StoredCollection? {
        if isWhole, case .collection(let collection) = selection.source { collection } else { nil }
    }

    var isMap: Bool { stored?.column.type.shape == .map }

    /// The object that the collection is a property of.
    var owner: RowID? {
        switch selection.source {
        case .table: nil
        case .collection(let collection): RowID(table: collection.column.table.id, key: collection.owner)
        case .backlinks(_, let target): target
        }
    }

    /// What to call this in a message.
    var subject: String {
        switch selection.source {
        case .table(let table): "A collection of '\(selection.elementClass?.name ?? table.name)'"
        case .collection(let collection): "'\(collection.column.qualifiedName)'"
        case .backlinks(let column, _): "The collection of backlinks from '\(column.qualifiedName)'"
        }
    }

    var isInvalidated: Bool {
        realm.isFrozen && realm.wasInvalidated(since: epoch) || realm.access(subject) { !hasOwner }
    }

    func isWhole(_ collection: StoredCollection) -> Bool {
        stored?.column === collection.column && stored?.owner == collection.owner
    }

    /// Whether both are the same property of the same object, or else the same instance.
    func isSame(as other: ManagedCollection) -> Bool {
        self === other || other.stored.map(isWhole) == true
    }

    // MARK: Access

    /// Runs `body` after checking the caller, and that the collection is still there.
    @inline(__always)
    func read<Result, Failure>(_ body: () throws(Failure) -> Result) throws(Failure) -> Result {
        try realm.access(subject) { () throws(Failure) in
            if isWhole { checkOwner() }
            return try body()
        }
    }

    /// Like `read`, where an error is a mistake in the program.
    func readOrTrap<Result>(_ body: () throws(DatabaseError) -> Result) -> Result {
        do {
            return try read(body)
        } catch {
            trap(error.message)
        }
    }

    /// Runs a change, as ``RealmInstance/change(_:_:)`` does.
    func change(_ body: () throws(DatabaseError) -> Void) {
        realm.change(subject) { () throws(DatabaseError) in
            if isWhole { checkOwner() }
            if hasOwner { try body() }
        }
    }

    /// Changes the list, set or map.
    func edit(_ body: (StoredCollection, inout ObjectWriter) throws(DatabaseError) -> Void) {
        change { () throws(DatabaseError) in
            var writer = ObjectWriter(realm: realm)
            if let stored { try body(stored, &writer) }
        }
    }

    /// A query on this collection. One that does not fit the schema is a mistake in the program, and traps.
    func narrowed(_ narrow: (Selection) throws(DatabaseError) -> Selection) -> ManagedCollection {
        do {
            return try attemptNarrowing(narrow)
        } catch {
            trap(error.message)
        }
    }

    func attemptNarrowing(_ narrow: (Selection) throws(DatabaseError) -> Selection) throws(DatabaseError)
        -> ManagedCollection
    {
        let narrowed = try read { () throws(DatabaseError) in try narrow(selection) }
        return ManagedCollection(narrowed, in: realm, isDynamic: isDynamic, epoch: epoch, isWhole: false)
    }

    /// Throws the damage that narrowing would trap on.
    func checkThatOwnerIsReadable() throws {
        _ = try realm.access(subject) { try realm.session.store.catchingDamage { hasOwner } }
    }

    /// Traps if the Realm has been invalidated since a loop began, when its rollback count was `epoch`.
    func checkThatIterationCanGoOn(since epoch: Int) {
        guard epoch < realm.session.store.firstValidEpoch else { return }
        trap("\(subject) was being iterated when its Realm was invalidated. Leave the loop first.")
    }

    private var hasOwner: Bool {
        switch selection.source {
        case .table: true
        case .collection(let collection): collection.column.table.contains(collection.owner, since: epoch)
        case .backlinks(let column, let target): column.target?.contains(target.key, since: epoch) == true
        }
    }

    private func checkOwner() {
        guard !hasOwner, realm.session.store.failure == nil else { return }
        trap(
            "\(subject) was used, but its object was deleted, or added in a write that was rolled back. Check "
                + "isInvalidated first.")
    }

    // MARK: Reading

    /// The answer as things stand. Only for use inside `read` or `change`.
    var matches: Matches {
        if let live = liveSelection?.matches { return live }
        if let cached, cached.isCurrent { return cached }
        let matches = selection.evaluate()
        cached = matches
        return matches
    }

    @usableFromInline
    var count: Int {
        readInLane { twin, _ in twin.stored?.count ?? twin.matches.count } ?? read { stored?.count ?? matches.count }
    }

    /// Nil outside the collection.
    @usableFromInline
    func datum(at index: Int) -> _Datum? {
        let found = readInLane { twin, lane -> _Datum?? in
            guard let value = Self.element(at: index, of: twin.stored, or: twin.matches) else { return .some(nil) }
            return lane.datum(for: value, dynamic: isDynamic).map(Optional.some)
        }
        if let found { return found }
        return read {
            Self.element(at: index, of: stored, or: matches).map {
                realm.datum(for: $0, dynamic: isDynamic, epoch: realm.session.rollbackCount)
            }
        }
    }

    private static func element(at index: Int, of stored: StoredCollection?, or matches: @autoclosure () -> Matches)
        -> Value?
    {
        guard let stored else { return matches().element(at: index) }
        return (0..<stored.count).contains(index) ? stored[index] : nil
    }

    var datums: [_Datum] { Array(IteratorSequence(makeIterator())) }

    /// The keys of a map, in the order of its values.
    var keys: [String] { read { stored?.keys.compactMap { String._from(_Datum($0)) } ?? [] } }

    func index(of datum: _Datum) -> Int? {
        read {
            guard let value = realm.storedValue(of: datum) else { return nil }
            return if let stored { stored.firstPosition(of: value) } else { matches.index(of: value) }
        }
    }

    @usableFromInline
    func trapOutOfRange(_ index: Int) -> Never {
        trap("\(subject) has \(count) elements, so index \(index) is out of range.")
    }

    /// Decodes an element, and traps if what is stored is not one of that type.
    @inlinable
    func element<Element: _Persistable>(from datum: _Datum) -> Element {
        guard let element = Element._from(datum) else { trapUnreadable(datum, as: Element.self) }
        return element
    }

    @usableFromInline
    func trapUnreadable(_ datum: _Datum, as type: Any.Type) -> Never {
        trap(
            "\(subject) holds \(datum.summary), which is not a valid \(type). Make its elements optional or wider, "
                + "or change such values in a migration.")
    }
}

extension ManagedCollection {
    /// Goes through the members that the collection had when it was made.
    @usableFromInline
    struct Iterator: IteratorProtocol {
        @usableFromInline let collection: ManagedCollection
        fileprivate var values: Matches.Iterator
        fileprivate let epoch: Int
        /// The elements' class, if they are objects of one class. It spares each of them the search for it.
        fileprivate let binding: Unmanaged<ClassBinding>?
        /// A loop is likely to read what its objects are sorted by. The Realm's catalog keeps it alive.
        fileprivate var sortedCells: Unmanaged<Cells>?

        var objectType: ObjectBase.Type? { binding?.takeUnretainedValue().type }

        /// The next of elements that are all of `objectType`, without the retains that a datum costs. Where it gives
        /// nil, ask `next()`.
        @usableFromInline
        mutating func nextObject() -> ObjectBase? {
            guard let binding, binding._withUnsafeGuaranteedRef({ $0.admitsCaller(since: epoch) }),
                case .link(let row)? = values.next()
            else { return nil }
            if let sortedCells, let upcoming = values.upcomingRow {
                binding._withUnsafeGuaranteedRef { $0.expectAccessor(upcoming) }
                sortedCells._withUnsafeGuaranteedRef { $0.expectRead(at: upcoming) }
            }
            return binding._withUnsafeGuaranteedRef { $0.makeAccessor(row.key, epoch: epoch) }
        }

        @usableFromInline
        mutating func next() -> _Datum? {
            guard let value = values.next() else { return nil }
            let realm = collection.realm
            if let datum = realm.readInLane({ [collection] in $0.datum(for: value, dynamic: collection.isDynamic) }) {
                return datum
            }
            return realm.access(collection.subject) {
                collection.checkThatIterationCanGoOn(since: epoch)
                // A row that has been deleted meanwhile no longer tells its class.
                if let binding = binding?.takeUnretainedValue(), !binding.storedClass.isRoot, let row = value.target {
                    return _Datum(object: binding.makeAccessor(row.key, epoch: epoch))
                }
                return realm.datum(for: value, dynamic: collection.isDynamic, epoch: epoch)
            }
        }
    }

    func makeIterator() -> Iterator {
        if let values = readInLane({ twin, _ in twin.matches.makeIterator() }) {
            return Iterator(collection: self, values: values, epoch: 0, binding: nil)
        }
        return read {
            Iterator(
                collection: self, values: matches.makeIterator(), epoch: realm.session.rollbackCount,
                binding: selection.elementClass.map { .passUnretained(realm.binding(for: $0, dynamic: isDynamic)) },
                sortedCells: selection.leadingSortColumn.map { .passUnretained($0.cells) })
        }
    }
}
