/// Is told of each key of a write just before it changes.
protocol ChangeWitness: AnyObject {
    func willChange(_ key: Bytes, in keyspace: Keyspace, of writer: Transaction) throws(DatabaseError)
}

/// An open write, with those nested in it. It owns all that they have changed, and ends in a commit or a rollback.
///
/// Changes do not throw. LMDB cannot carry on after one fails, so the first failure is kept for the commit to report,
/// later changes are dropped, and reads go back to the version that the write began on. A lack of room is usually
/// foreseen, and then does not come to that.
final class WriteTransaction {
    let base: Snapshot
    /// The schema of `base`.
    let baseLayout: SchemaLayout
    /// Nil for a write that could not begin, and is only acted out.
    let writer: Transaction?
    /// Why nothing more can be stored, if that is so.
    private(set) var failure: DatabaseError?

    /// What has been decoded. It follows the write's changes, so the write has taken it over from `base`.
    let caches: Lifetime
    /// What lasts until the outermost write ends.
    let lifetime: Lifetime = Lifetime()
    let buffer: WriteBuffer = WriteBuffer()
    /// The innermost write.
    private(set) var level: WriteLevel
    private var outerLevels: [WriteLevel] = []

    /// The indexes in which two rows may have the same values.
    var suspectIndexes: [Index] = []
    /// Whether primary keys may collide until the commit, as they may in a migration.
    var defersPrimaryKeys: Bool = false
    /// Whether links go unchecked, so that a dump can link to rows that come later in it.
    var allowsForwardLinks: Bool = false
    var witness: (any ChangeWitness)?

    /// It owns this write.
    private unowned let store: Store

    /// - Parameter writer: A write on top of the version that the catalog reads, or why there is none.
    init(_ writer: Result<Transaction, DatabaseError>, in catalog: Catalog) {
        store = catalog.store
        guard let reader = store.snapshot.reader else { trap("A write began on a version that was released.") }
        base = Snapshot(reader)
        baseLayout = catalog.layout
        caches = store.caches
        level = WriteLevel(undoLog: nil, startStamp: store.changeStamp)
        self.writer = try? writer.get()
        if case .failure(let error) = writer { failure = error }
    }

    /// One for the outermost write, and one more for each that is nested in it.
    var depth: Int { outerLevels.count + 1 }

    var hasChanges: Bool { level.changes.hasChanges || outerLevels.contains { $0.changes.hasChanges } }

    /// The error that the innermost write's commit will throw, as far as it is known yet.
    var error: DatabaseError? { failure ?? level.deferredError }

    var source: any KeyValues { failure == nil ? writer ?? base.source : base.source }

    // MARK: Changing

    /// Stores a value, or with nil deletes it. Neither it nor the key may be bytes that the write returned.
    func change(_ key: Bytes, to value: Bytes?, in keyspace: Keyspace) {
        store.forgetBytes()
        attempt { writer throws(DatabaseError) in
            try witness?.willChange(key, in: keyspace, of: writer)
            try level.undoLog?.note(key, in: keyspace, of: writer, base: base.source)
            level.isDirty = true
            try writer.change(key, to: value, in: keyspace)
        }
    }

    /// Writes out the buffered changes. After a failure they stay in memory, where reads still find them.
    func flush() {
        guard failure == nil else { return }
        buffer.flush { isStillSound() }
    }

    /// Writes out enough of them to bring the buffer within its budget.
    func makeRoom() {
        guard failure == nil else { return }
        buffer.makeRoom { isStillSound() }
    }

    /// Called just before the buffer frees changes, which cached chunks may point into.
    private func isStillSound() -> Bool {
        store.forgetBytes()
        return failure == nil
    }

    private func attempt(_ body: (Transaction) throws(DatabaseError) -> Void) {
        guard failure == nil, let writer else { return }
        do { try body(writer) } catch { failure = error }
    }

    /// Throws if the write could not be committed as it stands.
    func checkConstraints() throws(DatabaseError) {
        if let error { throw error }
        for index in suspectIndexes { try index.checkUniqueness() }
        for level in outerLevels + [level] { try level.checkDeniedDeletions() }
    }

    // MARK: Nesting

    func beginNested() {
        // With nothing buffered, all that the nested write has to undo are its own changes to keys.
        flush()
        level.changes.gather()
        outerLevels.append(exchange(&level, with: WriteLevel(undoLog: UndoLog(), startStamp: store.changeStamp)))
    }

    /// Makes the innermost write's changes those of the one around it.
    func commitNested() {
        let inner = exchange(&level, with: outerLevels.removeLast())
        level.absorb(inner)
    }

    func rollBackNested() {
        // Nothing of a write that has failed will be stored, and its buffer may hold what the outer ones still read.
        guard failure == nil else { return commitNested() }
        let inner = exchange(&level, with: outerLevels.removeLast())
        abandon(inner)
        inner.undoLog?.forEachChange { change, keyspace in
            attempt { writer throws(DatabaseError) in try writer.change(change.key, to: change.value, in: keyspace) }
        }
    }

    // MARK: Ending

    /// Checks the write, and stores the last of it. All writes that were nested in it must have ended.
    /// - Returns: What it changed, or nil if that cannot be told.
    func finishChanges() throws(DatabaseError) -> ChangeSet? {
        try checkConstraints()
        flush()
        let isEmpty = !level.isDirty && !level.changes.hasChanges
        let changes = level.changes.result
        if !isEmpty, let writer { Journal(store: store).append(changes, as: writer.version) }
        if let failure { throw failure }
        return changes
    }

    /// Drops what the write holds in memory, once its changes are durable.
    func didCommit() {
        lifetime.end()
    }

    /// Drops what the write and all those nested in it hold in memory. Call it before the write lock is released.
    func abandon() {
        while depth > 1 { commitNested() }
        abandon(level)
        lifetime.end()
    }

    private func abandon(_ level: WriteLevel) {
        for (counters, key) in level.firstKeys.values { counters.abandonKeys(from: key, epoch: store.rollbackCount) }
        level.changes.gather()
        buffer.discard()
        store.beginEpoch(keepingRows: true)
        store.forgetCaches()
    }
}
