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
    /// A draft past this size is written to the file by itself. LMDB can spill to disk what memory cannot hold.
    private static let draftLimit: Int = 4 << 20

    /// The newest version that is on disk.
    private(set) var base: Snapshot
    /// The schema of `base`.
    let baseLayout: SchemaLayout
    private(set) var target: WriteTarget
    /// Nil for a write that was alone with the file from its start.
    private let turn: (any SharedTurn)?
    /// The reader of the first `base`, into which undo logs may point.
    private let firstReader: Transaction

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

    /// The rows that the write added, once it is closed.
    private var issuedKeys: [(counters: RowCounters, keys: Range<RowKey>)] = []

    /// It owns this write.
    private unowned let store: Store

    /// - Parameter target: A place for changes on top of the version that the catalog reads.
    init(_ target: WriteTarget, in catalog: Catalog) {
        store = catalog.store
        base = store.reading { [store] in Snapshot(sharing: store.snapshot) }
        firstReader = base.requireFooting().reader
        baseLayout = catalog.layout
        self.target = target
        turn = if case .draft(_, let turn) = target { turn } else { nil }
        // What the session has decoded lacks the changes of the writes before this one.
        if turn?.earlierChanges != nil { store.forgetCaches() }
        caches = store.caches
        level = WriteLevel(undoLog: nil, startStamp: store.changeStamp)
    }

    /// Why nothing more can be stored, if that is so.
    var failure: DatabaseError? { if case .failed(let error) = target { error } else { nil } }

    /// Whether the write began on changes that were not on disk yet.
    var followsOthers: Bool { turn?.earlierChanges != nil }

    /// Whether the write reads anything that `base` does not have.
    var differsFromBase: Bool {
        if case .draft = target, followsOthers { true } else { hasChanges }
    }

    /// One for the outermost write, and one more for each that is nested in it.
    var depth: Int { outerLevels.count + 1 }

    private var hasChanges: Bool { level.changes.hasChanges || outerLevels.contains { $0.changes.hasChanges } }

    /// The error that the innermost write's commit will throw, as far as it is known yet.
    var error: DatabaseError? { failure ?? level.deferredError }

    var source: any KeyValues {
        switch target {
        case .file(let writer): writer
        case .draft(let draft, _), .scratch(let draft): draft
        case .failed: base.source
        }
    }

    // MARK: Changing

    /// Stores a value, or with nil deletes it. Neither it nor the key may be bytes that the write returned.
    func change(_ key: Bytes, to value: Bytes?, in keyspace: Keyspace) {
        store.forgetBytes()
        if case .draft(let draft, _) = target, draft.overlay.size + (value?.count ?? 0) > Self.draftLimit {
            claimFile()
        }
        guard failure == nil else { return }
        do {
            if let witness, case .file(let writer) = target { try witness.willChange(key, in: keyspace, of: writer) }
            try level.undoLog?.note(key, in: keyspace, of: source)
        } catch {
            fail(with: error)
        }
        level.isDirty = true
        apply(key, value, in: keyspace)
    }

    /// Drops all later changes. After damage no read is answered either, since it would miss those changes.
    func fail(with error: DatabaseError) {
        target = .failed(error)
        if error.kind == .damaged { store.damage = error }
    }

    /// Stops sharing a flush: waits until earlier writes are on disk, and goes on in LMDB's own write.
    func claimFile() {
        guard case .draft(let draft, let turn) = target else { return }
        do {
            let (writer, reader) = try turn.claimFile()
            (base, target) = (Snapshot(reader), .file(writer))
            store.use(base, write: self, caches: caches, isSuspended: false)
            draft.overlay.forEachChange { change, keyspace in apply(change.key, change.value, in: keyspace) }
        } catch {
            fail(with: error)
        }
        store.forgetBytes()
    }

    /// Writes out the buffered changes. After a failure they stay in memory, where reads still find them.
    func flush() {
        guard failure == nil else { return }
        store.toleratingDamage { buffer.flush { isStillSound() } }
    }

    /// Writes out enough of them to bring the buffer within its budget.
    @inline(never)
    func makeRoom() {
        guard failure == nil else { return }
        store.toleratingDamage { buffer.makeRoom { isStillSound() } }
    }

    /// Called just before the buffer frees changes, which cached chunks may point into.
    private func isStillSound() -> Bool {
        store.forgetBytes()
        return failure == nil
    }

    private func apply(_ key: Bytes, _ value: Bytes?, in keyspace: Keyspace) {
        turn?.noteProgress()
        switch target {
        case .file(let writer):
            do { try writer.change(key, to: value, in: keyspace) } catch { fail(with: error) }
        case .draft(let draft, _), .scratch(let draft):
            draft.overlay.record(Overlay.Change(key: key, value: value), in: keyspace)
        case .failed: break
        }
    }

    /// Throws if the write could not be committed as it stands.
    func checkConstraints() throws(DatabaseError) {
        if let error { throw error }
        let outcome = store.toleratingDamage {
            Result { () throws(DatabaseError) in
                for index in suspectIndexes { try index.checkUniqueness() }
                for level in outerLevels + [level] { try level.checkDeniedDeletions() }
            }
        }
        try store.checkForDamage()
        try outcome.get()
    }

    // MARK: Nesting

    func beginNested() {
        // With nothing buffered, all that the nested write has to undo are its own changes to keys.
        flush()
        level.changes.gather()
        let inner = WriteLevel(undoLog: UndoLog(base: firstReader), startStamp: store.changeStamp)
        outerLevels.append(exchange(&level, with: inner))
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
        level.hidden.skip(inner.startStamp..<store.changeStamp)
        inner.undoLog?.changes.forEachChange { change, keyspace in apply(change.key, change.value, in: keyspace) }
    }

    // MARK: Ending

    /// Checks the write, and stores the last of it. All writes that were nested in it must have ended.
    /// - Returns: What it changed, or nil if that cannot be told.
    func finishChanges() throws(DatabaseError) -> ChangeSet? {
        try checkConstraints()
        flush()
        if let failure { throw failure }
        return level.changes.result
    }

    /// Lets go of the tables, once the write has been handed over to be flushed.
    func close() {
        issuedKeys = level.firstKeys.values.compactMap { counters, first in
            counters.reserveKeys(from: first).map { (counters, $0) }
        }
        lifetime.end()
    }

    /// Invalidates the rows that a closed write added, after its flush has failed.
    func disown() {
        for (counters, keys) in issuedKeys { counters.didRollBack(keys, epoch: store.rollbackCount) }
        store.beginEpoch(keepingRows: true)
    }

    /// Drops what the write and all those nested in it hold in memory. Call it before the write lock is released.
    func abandon() {
        while depth > 1 { commitNested() }
        abandon(level)
        lifetime.end()
    }

    private func abandon(_ level: WriteLevel) {
        // No one has kept the keys of a scratch write's rows, so they may be issued again.
        if case .scratch = target { level.firstKeys = [:] }
        for (counters, first) in level.firstKeys.values {
            if let keys = counters.reserveKeys(from: first) { counters.didRollBack(keys, epoch: store.rollbackCount) }
        }
        level.changes.gather()
        buffer.discard()
        store.beginEpoch(keepingRows: true)
        store.forgetCaches()
    }
}
