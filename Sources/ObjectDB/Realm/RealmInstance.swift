import Foundation
import ObjectDBCore

/// The object behind a `Realm`: a session, whom it is confined to, and how model classes map onto its tables.
final class RealmInstance {
    let file: SharedFile
    let session: Session
    let configuration: Realm.Configuration
    let classes: ModelClasses
    let confinement: Confinement
    /// Every accessor retains this object, so refer to it through this and never with `weak`.
    let tether: Tether<RealmInstance> = Tether()
    /// Only a frozen Realm has one. Reads fill the session's caches, so only one caller can use that at a time.
    let frozenLock: NSRecursiveLock?
    /// Where a frozen Realm's other callers read meanwhile.
    let lanes: FrozenLanes?
    /// Set on the two Realms that a migration block's objects belong to.
    var migration: MigrationAccess?
    var autorefresh: Bool = true
    /// Nil while the Realm has no queue, actor or run loop.
    var mailbox: RealmMailbox?
    var commitWatch: CommitWatch?
    /// Nil until something is observed.
    var notifier: Notifier?
    /// Why the last refresh failed, so that the reason is logged once.
    var refusal: String?
    var asyncWrites: AsyncWrites = AsyncWrites()
    /// The session's, which every access needs, without a retain.
    private let store: Unmanaged<Store>
    private var typedBindings: [ObjectIdentifier: ClassBinding] = [:]
    private var bindingsByClass: [SchemaID: ClassBinding] = [:]
    private var dynamicBindings: [SchemaID: ClassBinding] = [:]
    /// The last one that was asked for by type. Loops ask for the same one again and again.
    private var latestBinding: ClassBinding?
    /// Accessors may still point at these.
    private var retiredBindings: [ClassBinding] = []

    /// - Parameter session: One whose tables have the properties of `classes`.
    init(
        file: SharedFile, session: Session, configuration: Realm.Configuration, classes: ModelClasses,
        confinement: Confinement
    ) {
        self.file = file
        self.session = session
        store = .passUnretained(session.store)
        self.configuration = configuration
        self.classes = classes
        self.confinement = confinement
        frozenLock = confinement.frozenVersion == nil ? nil : NSRecursiveLock()
        lanes = frozenLock.map { _ in FrozenLanes() }
        tether.tie(to: self)
    }

    deinit {
        tether.cut()
        mailbox?.close()
    }

    // MARK: Access

    /// Runs `body`, which may use the session, after checking that the caller is allowed to.
    /// - Parameter subject: What the program is using, for the message if it is not.
    @inline(__always)
    func access<Result, Failure>(
        _ subject: @autoclosure () -> String, _ body: () throws(Failure) -> Result
    ) throws(Failure) -> Result {
        let isUsual = confinement.admitsCaller && store._withUnsafeGuaranteedRef { !$0.isSuspended }
        let isLocked = isUsual ? false : enter(subject())
        store._withUnsafeGuaranteedRef { $0.beginReading() }
        defer {
            store._withUnsafeGuaranteedRef { $0.endReading() }
            if isLocked { frozenLock?.unlock() }
        }
        return try body()
    }

    var isFrozen: Bool { frozenLock != nil }

    /// Whether `access` would admit the caller.
    var admitsCaller: Bool { confinement.admitsCaller || isFrozen }

    /// Whether the Realm was invalidated since its rollback count was `epoch`. Only for callers that it admits.
    func wasInvalidated(since epoch: Int) -> Bool {
        frozenLock?.withLock { session.isSuspended } ?? (epoch < session.store.firstValidEpoch)
    }

    /// The check of `access` alone, for what reads no data, and so need neither wait for a flush nor take a version.
    func checkCaller(_ subject: @autoclosure () -> String) {
        if !admitsCaller { trap("\(subject()) was used from the wrong thread or task. \(confinement.advice)") }
    }

    /// - Returns: Whether it took the lock.
    @inline(never)
    private func enter(_ subject: @autoclosure () -> String) -> Bool {
        checkCaller(subject())
        if let frozenLock {
            if !frozenLock.try() {
                lanes?.open()
                frozenLock.lock()
            }
            if session.isSuspended {
                trap("\(subject()) was used after its frozen Realm was invalidated. Freeze it again.")
            }
            return true
        }
        do {
            try resume()
        } catch {
            trap("\(subject()) was invalidated, and now has no version to read. \(error.message)")
        }
        return false
    }

    /// Runs a change. Damage or an error in the data does not stop the program: the write fails, and this returns nil.
    @inline(__always)
    @discardableResult
    func change<Result>(_ subject: @autoclosure () -> String, _ body: () throws(DatabaseError) -> Result) -> Result? {
        access(subject()) {
            guard store._withUnsafeGuaranteedRef({ $0.isWriting }) else {
                if isFrozen {
                    trap("\(subject()) is frozen, and cannot be changed. Change what thaw() returns instead.")
                }
                trap("\(subject()) cannot be changed outside a write. Make the change inside realm.write { }.")
            }
            let outer = session.store.beginToleratingDamage()
            var result: Result?
            do throws(DatabaseError) {
                if !session.store.hasMetDamage { result = try body() }
            } catch {
                session.fail(with: error)
            }
            return session.store.endToleratingDamage(restoring: outer) ? nil : result
        }
    }

    // MARK: Classes

    func binding(for type: ObjectBase.Type) -> ClassBinding {
        if let latestBinding, latestBinding.type == type { return latestBinding }
        latestBinding = typedBindings[ObjectIdentifier(type)]
        if let latestBinding { return latestBinding }
        guard let info = classes.byType[ObjectIdentifier(type)],
            let storedClass = session.catalog.storedClass(storedAs: info.storedName)
        else {
            trap(
                "The class '\(String(reflecting: type))' is not in this Realm's schema. Add it to the configuration's "
                    + "objectTypes. Nested and private classes are never found by themselves.")
        }
        let binding = ClassBinding(info: info, storedClass: storedClass, realm: self)
        typedBindings[ObjectIdentifier(type)] = binding
        return binding
    }

    /// The binding of the table's root class. Its accessors are of their rows' own classes.
    @inline(__always)
    func binding(for table: Table, dynamic: Bool = false) -> ClassBinding {
        if !dynamic, let latestBinding, latestBinding.storedClass.id == table.id { return latestBinding }
        return binding(for: table.rootClass, dynamic: dynamic)
    }

    /// The binding of a model class, or a dynamic one if that is asked for or the program lacks the class.
    ///
    /// For a subclass that the program lacks, it is that of the nearest superclass that it has.
    func binding(for storedClass: StoredClass, dynamic: Bool = false) -> ClassBinding {
        let id = storedClass.id
        if let known = dynamic ? dynamicBindings[id] : bindingsByClass[id] { return known }
        let binding: ClassBinding
        if dynamic {
            binding = ClassBinding(info: ClassInfo(describing: storedClass), storedClass: storedClass, realm: self)
            dynamicBindings[id] = binding
        } else {
            let lineage = sequence(first: storedClass, next: \.superclass)
            let info = lineage.compactMap { classes.byStoredName[$0.storedName] }.first
            binding = info.map { self.binding(for: $0.type) } ?? self.binding(for: storedClass, dynamic: true)
            bindingsByClass[id] = binding
        }
        return binding
    }

    /// Call when a migration has changed the columns of the session's tables.
    func forgetBindings() {
        retiredBindings += Array(typedBindings.values) + dynamicBindings.values
        (typedBindings, bindingsByClass, dynamicBindings, latestBinding) = ([:], [:], [:], nil)
    }

    func storedClass(named className: String) -> StoredClass {
        guard let found = session.catalog.storedClass(named: className) else {
            let known = session.schema.tables.flatMap(\.classNames)
            trap("There is no class '\(className)' in this Realm. Its classes are \(known).")
        }
        return found
    }

    /// Turns a stored value into what the program sees: a link becomes an accessor or a nested collection.
    /// - Parameter epoch: The session's rollback count when `value` was read.
    @inline(__always)
    func datum(for value: Value, dynamic: Bool, epoch: Int) -> _Datum {
        if case .link(let row) = value { datum(for: row, dynamic: dynamic, epoch: epoch) } else { _Datum(value) }
    }

    /// The reverse, for comparing: nil for a collection, or an object that this Realm does not have.
    func storedValue(of datum: _Datum) -> Value? {
        guard let handle = datum.object?.handle else { return datum.scalar }
        return handle.realm.file === file && (handle.realm !== self || handle.isLive) ? .link(handle.rowID) : nil
    }

    private func datum(for row: RowID, dynamic: Bool, epoch: Int) -> _Datum {
        guard let table = session.table(row.table) else { return _Datum(.null) }
        guard table.isNestedCollection else {
            return _Datum(object: binding(for: table, dynamic: dynamic).makeAccessor(row.key, epoch: epoch))
        }
        let source: Selection.Source = .collection(table.columns[0].collection(at: row.key))
        return _Datum(managed: ManagedCollection(Selection(source), in: self, isDynamic: dynamic, epoch: epoch))
    }
}
