/// One reader's view of a database: a fixed version until it is told to move, and perhaps an open write.
///
/// A session and everything obtained from it must be used by one thread at a time.
package final class Session {
    package let store: Store
    package let database: Database
    package internal(set) var schema: StoredSchema = StoredSchema()
    /// The tables of `schema`, after the two built-in ones.
    package internal(set) var tables: [Table] = []
    /// What the program expects. It supplies the names, and keeps the session off versions that it could misread.
    package internal(set) var model: Model?
    /// Changes whenever a read might give another answer than before.
    package internal(set) var changeStamp: UInt64 = 0
    package internal(set) var rollbackCount: Int = 0 {
        didSet { publishEpoch() }
    }
    /// Rows that were read at a lower `rollbackCount` are no longer to be trusted: the session has been released since.
    package private(set) var firstValidEpoch: Int = 0
    /// Whether nothing may be read until ``resume()``, because the version was released or a commit is being flushed.
    package internal(set) var isSuspended: Bool = false {
        didSet { publishEpoch() }
    }
    package internal(set) var pendingCommit: PendingCommit?
    /// A write does not begin while the file has to keep more versions than this.
    package var activeVersionLimit: UInt64?
    /// Whether primary keys may collide until the commit, as they may in a migration.
    package var defersPrimaryKeys: Bool = false
    /// Whether links go unchecked, so that a dump can link to rows that come later in it.
    var allowsForwardLinks: Bool = false
    /// The first error in the data of the open write, which makes its commit fail.
    package internal(set) var doom: DatabaseError?

    /// Set while anything is observed. It keeps the session alive.
    weak var tracker: ChangeTracker?
    var schemaStamp: UInt64?
    var tablesByID: [SchemaID: Table] = [:]
    /// Tables and columns that have left the schema. Selections and accessors may still point at them.
    var retired: [AnyObject] = []
    /// Links with a deny rule whose owners the open write has deleted.
    var deniedDeletions: [(column: Column, target: RowID)] = []
    /// Embedded objects that their owners have let go of. Nil unless their deletion is being put off.
    var disowned: [(column: Column, target: RowID)]?

    /// Starts on `snapshot`, which several sessions may share, or else on the newest version.
    package init(database: Database, snapshot: Transaction? = nil, model: Model? = nil) throws(DatabaseError) {
        self.database = database
        self.model = model
        if let snapshot { store = Store(snapshot: snapshot) } else { store = Store(snapshot: try database.beginRead()) }
        try adopt(storedSchema(at: store.snapshot) ?? (StoredSchema(), nil))
    }

    private init(sharingVersionOf original: Session) {
        database = original.database
        model = original.model
        store = Store(snapshot: original.store.snapshot)
        adopt((original.schema, original.schemaStamp))
    }

    deinit {
        if isWriting { rollBack() }
        // Tables can refer to each other's columns, which refer to the store.
        for table in tables { table.unlink() }
    }

    /// The number of the commit being read. In a write, the one that it began on.
    package var version: UInt64 { store.snapshot.version }

    package var isWriting: Bool { store.isWriting }

    package var isBehind: Bool { database.latestVersion > version }

    package func table(_ id: SchemaID) -> Table? { tablesByID[id] }

    /// The table that the program knows by `name`.
    package func table(named name: String) -> Table? { tables.first { $0.name == name && !$0.isNestedCollection } }

    /// The table that has `name` in the file.
    package func table(storedAs name: String) -> Table? { schema[table: name].flatMap { table($0.id) } }

    // MARK: Moving between versions

    /// Moves to the newest version, outside a write. It throws, and stays, if that no longer fits the model.
    /// - Returns: Whether there was a newer one.
    @discardableResult
    package func refresh() throws(DatabaseError) -> Bool {
        guard !isWriting, isBehind else { return false }
        let before = version
        try move(to: database.beginRead())
        return version != before
    }

    /// Another session on this one's version, with the same LMDB reader.
    ///
    /// An open write must not have changed the schema.
    package func frozenCopy() -> Session { Session(sharingVersionOf: self) }

    /// Whether what was read when `rollbackCount` was `epoch` can be used with no further check.
    @inline(__always)
    package func isUndisturbed(since epoch: Int) -> Bool { epoch == store.undisturbedEpoch }

    private func publishEpoch() { store.undisturbedEpoch = isSuspended ? -1 : rollbackCount }

    /// Rolls back any write and lets go of the version, which suspends the session.
    package func release() {
        finishPendingCommit()
        if isWriting { rollBack() }
        rollbackCount += 1
        firstValidEpoch = rollbackCount
        store.use(Transaction(placeholderFor: store.snapshot))
        forgetVersion()
        isSuspended = true
    }

    /// Lets go of the version, but remembers where its data is, in case it is still the newest at `unpause`.
    ///
    /// Nothing may be read in between, and no write may be open.
    package func pause() {
        store.exchangeReader(for: Transaction(placeholderFor: store.snapshot))
    }

    /// Starts to read again, on the newest version. It throws, and stays paused, if that does not fit the model.
    package func unpause() throws(DatabaseError) {
        let snapshot = try database.beginRead()
        if snapshot.version == version { store.exchangeReader(for: snapshot) } else { try move(to: snapshot) }
    }

    /// Ends a suspension: waits for the flush, or starts on the newest version.
    ///
    /// It throws if that does not fit the model.
    package func resume() throws(DatabaseError) {
        finishPendingCommit()
        guard isSuspended else { return }
        let snapshot = try database.beginRead()
        if snapshot.version == version { store.use(snapshot) } else { try move(to: snapshot) }
        isSuspended = false
    }

    func move(to snapshot: Transaction, writer: Transaction? = nil) throws(DatabaseError) {
        guard snapshot.version != version else { return store.use(store.snapshot, writer: writer) }
        let changed = try storedSchema(at: snapshot)
        if let changed { try checkThatModelFits(changed.schema) }
        store.use(snapshot, writer: writer)
        if let changed { adopt(changed) }
        forgetVersion()
    }

    func forgetVersion() {
        for table in tables { table.forgetVersion() }
        changeStamp += 1
    }
}
