import Glibc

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
    package private(set) var changeStamp: UInt64 = 0
    package private(set) var rollbackCount: Int = 0 {
        didSet { publishEpoch() }
    }
    /// Rows that were read at a lower `rollbackCount` are no longer to be trusted: the session has been released since.
    package private(set) var firstValidEpoch: Int = 0
    /// Whether nothing may be read until ``resume()``, because the version was released or a commit is being flushed.
    package private(set) var isSuspended: Bool = false {
        didSet { publishEpoch() }
    }
    package private(set) var pendingCommit: PendingCommit?
    /// A write does not begin while the file has to keep more versions than this.
    package var activeVersionLimit: UInt64?
    /// Whether primary keys may collide until the commit, as they may in a migration.
    package var defersPrimaryKeys: Bool = false
    /// Whether links go unchecked, so that a dump can link to rows that come later in it.
    var allowsForwardLinks: Bool = false
    /// The first error in the data of the open write, which makes its commit fail.
    package private(set) var doom: DatabaseError?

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
        let before: UInt64 = version
        try move(to: database.beginRead())
        return version != before
    }

    /// Another session on this one's version, with the same LMDB reader. An open write must not have changed the
    /// schema.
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
        let snapshot: Transaction = try database.beginRead()
        if snapshot.version == version { store.exchangeReader(for: snapshot) } else { try move(to: snapshot) }
    }

    /// Ends a suspension: waits for the flush, or starts on the newest version. It throws if that does not fit the
    /// model.
    package func resume() throws(DatabaseError) {
        finishPendingCommit()
        guard isSuspended else { return }
        let snapshot: Transaction = try database.beginRead()
        if snapshot.version == version { store.use(snapshot) } else { try move(to: snapshot) }
        isSuspended = false
    }

    private func move(to snapshot: Transaction, writer: Transaction? = nil) throws(DatabaseError) {
        guard snapshot.version != version else { return store.use(store.snapshot, writer: writer) }
        let changed: StampedSchema? = try storedSchema(at: snapshot)
        if let changed { try checkThatModelFits(changed.schema) }
        store.use(snapshot, writer: writer)
        if let changed { adopt(changed) }
        forgetVersion()
    }

    func forgetVersion() {
        for table in tables { table.forgetVersion() }
        changeStamp += 1
    }

    // MARK: Writing

    /// Waits for the write lock and moves to the newest version. The write must end on this thread.
    package func beginWrite() throws(DatabaseError) {
        let thread: pthread_t = pthread_self()
        try begin(database.beginWrite(on: nil) { pthread_self() == thread })
    }

    /// The same, for a write that may end on any thread. It costs a thread of its own.
    /// - Parameter isCaller: Says whether the code that calls it is the code that has to end this write.
    package func beginWrite(isCaller: @escaping @Sendable () -> Bool) throws(DatabaseError) {
        try begin(database.beginWrite(on: WriterThread(), isCaller: isCaller))
    }

    /// Begins the write that `request` has waited for. It may end on any thread.
    /// - Returns: False if the offer of the lock has lapsed.
    package func beginWrite(claiming request: WriteRequest) throws(DatabaseError) -> Bool {
        guard let writer: Transaction = try request.takeOffer()?.get() else { return false }
        database.didBeginWrite(isCaller: request.isCaller)
        try begin(writer)
        return true
    }

    /// Acts out a write that could not begin, for a caller that can report `error` only at the commit.
    package func beginFailedWrite(_ error: DatabaseError) {
        store.use(store.snapshot, failure: error)
    }

    private func begin(_ writer: Transaction) throws(DatabaseError) {
        do {
            try move(to: writer.version == version + 1 ? store.snapshot : database.beginRead(), writer: writer)
            try checkActiveVersions()
        } catch {
            store.use(store.snapshot)
            database.willEndWrite()
            writer.abort()
            throw error
        }
    }

    private func checkActiveVersions() throws(DatabaseError) {
        guard let limit: UInt64 = activeVersionLimit else { return }
        let count: UInt64 = database.activeVersionCount
        guard count > limit else { return }
        throw DatabaseError(
            .constraint,
            "The number of active versions (\(count)) is over the limit of \(limit). Refresh, invalidate or release "
                + "idle Realms, and release old frozen objects.")
    }

    /// Runs `body` in a write, and commits unless it throws.
    package func write<Result>(_ body: () throws -> Result) throws -> Result {
        try beginWrite()
        defer { if isWriting { rollBack() } }
        let result: Result = try body()
        try commit()
        return result
    }

    /// Makes the open write fail at its commit. The first error is the one reported.
    package func fail(with error: DatabaseError) {
        if doom == nil { doom = error }
    }

    /// Throws if the open write could not be committed as it stands.
    package func checkConstraints() throws(DatabaseError) {
        if let error: DatabaseError = store.failure ?? doom { throw error }
        for table in tables {
            for index in table.indexes { try index.checkUniqueness() }
        }
        try checkDeniedDeletions()
    }

    /// Makes the open write durable, or rolls it back and throws.
    package func commit() throws(DatabaseError) {
        let writer: Transaction = try prepareCommit()
        try finishCommit(of: writer.version, outcome: Result { () throws(DatabaseError) in try writer.commit() })
        database.announceCommit()
    }

    /// The same, but flushes on another thread if the write can end on one. The session is suspended meanwhile.
    package func beginCommit() throws(DatabaseError) -> PendingCommit {
        let writer: Transaction = try prepareCommit()
        store.use(store.snapshot)
        let commit: PendingCommit = PendingCommit(writer, of: database)
        (pendingCommit, isSuspended) = (commit, true)
        return commit
    }

    /// Waits for the flush, if there is one. Its failure is for whoever began the commit to report.
    package func finishPendingCommit() {
        guard let commit: PendingCommit = pendingCommit.take() else { return }
        isSuspended = false
        try? finishCommit(of: commit.version, outcome: commit.wait())
    }

    private func prepareCommit() throws(DatabaseError) -> Transaction {
        do throws(DatabaseError) {
            try checkConstraints()
            store.flush()
            recordChanges()
            if let failure: DatabaseError = store.failure { throw failure }
            try database.checkThatFileIsInPlace()
        } catch {
            rollBack()
            throw error
        }
        guard let writer: Transaction = store.writer else { trap("There is no write to commit.") }
        database.willEndWrite()
        return writer
    }

    private func finishCommit(of version: UInt64, outcome: Result<Void, DatabaseError>) throws(DatabaseError) {
        do {
            try outcome.get()
        } catch {
            forgetWrite()
            throw error
        }
        for table in tables { table.counters.didCommit() }
        moveOnAfterCommit(version)
    }

    package func rollBack() {
        let writer: Transaction? = store.writer
        forgetWrite()
        // Observers cannot be called while a write has changes, and no commit will come to wake them now.
        defer { if tracker != nil { CommitMonitor.shared.wakeWatchers(of: database) } }
        guard let writer else { return }
        database.willEndWrite()
        writer.abort()
    }

    /// Call when a change is complete, and no chunk or collection is half way through one.
    @inline(__always)
    func didChange() {
        changeStamp &+= 1
        if store.buffer.isOverBudget { store.makeRoom() }
    }

    /// A write that changed nothing makes no new version, and so must not touch the journal.
    private func recordChanges() {
        guard store.changes.hasChanges, store.failure == nil, let writer: Transaction = store.writer else { return }
        let changes: ChangeSet? = store.changes.finish()
        Journal(store: store).append(changes, as: writer.version)
        if store.failure == nil { tracker?.willCommit(changes, as: writer.version) }
    }

    private func forgetWrite() {
        for table in tables { table.counters.willRollBack(epoch: rollbackCount) }
        rollbackCount += 1
        doom = nil
        deniedDeletions.removeAll()
        store.buffer.discard()
        store.changes.finish()
        tracker?.didRollBack()
        store.use(store.snapshot)
        restoreSchema()
        forgetVersion()
    }

    /// The commit is durable by now, so nothing here may report it as failed.
    private func moveOnAfterCommit(_ committed: UInt64) {
        do {
            let snapshot: Transaction = try database.beginRead()
            // What is decoded stays true unless someone else has committed since.
            if snapshot.version == committed { store.use(snapshot) } else { try move(to: snapshot) }
        } catch {
            // Stay on the version before the write. The next refresh or write reports why.
            store.use(store.snapshot)
            restoreSchema()
            forgetVersion()
        }
    }
}
