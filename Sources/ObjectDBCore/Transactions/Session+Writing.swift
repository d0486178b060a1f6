import Glibc

// Beginning, committing and rolling back a write. A write that begins inside another is nested in it.

extension Session {
    package var isWriting: Bool { store.isWriting }

    /// How many writes are open, each nested in the one before.
    package var writeDepth: Int { store.write?.depth ?? 0 }

    /// The `changeStamp` when the innermost write began.
    package var writeStartStamp: UInt64? { store.write?.level.startStamp }

    /// Whether a write is open and has changed something.
    package var hasUncommittedChanges: Bool { store.hasUncommittedChanges }

    /// The error that committing the innermost write will throw, as far as it is known yet.
    package var writeError: DatabaseError? { store.write?.error }

    /// Whether primary keys may change and collide until the commit, as they may in a migration.
    package var defersPrimaryKeys: Bool { store.write?.defersPrimaryKeys == true }

    package var pendingCommit: PendingCommit? {
        if case .flushing(_, let commit) = state { commit } else { nil }
    }

    // MARK: Beginning

    /// Waits for the write lock and moves to the newest version. The write must end on this thread.
    package func beginWrite() throws(DatabaseError) {
        let thread = pthread_self()
        try beginWrite { () throws(DatabaseError) in try database.beginWrite(on: nil) { pthread_self() == thread } }
    }

    /// Begins a write that may end on any thread, which costs a thread of its own.
    /// - Parameter isCaller: Says whether the code that calls it is the code that has to end this write.
    package func beginWrite(isCaller: @escaping @Sendable () -> Bool) throws(DatabaseError) {
        try beginWrite { () throws(DatabaseError) in try database.beginWrite(on: WriterThread(), isCaller: isCaller) }
    }

    /// Begins the write that `request` has waited for. It may end on any thread.
    /// - Returns: False if the caller has to ask again, as it does when the offer of the lock has lapsed.
    package func beginWrite(claiming request: WriteRequest) throws(DatabaseError) -> Bool {
        guard let writer = try request.takeOffer()?.get() else { return false }
        database.didBeginWrite(isCaller: request.isCaller)
        return try begin(writer)
    }

    /// Acts out a write that could not begin, for a caller that can report `error` only at the commit.
    package func beginFailedWrite(_ error: DatabaseError) {
        state = .writing(WriteTransaction(.failure(error), in: catalog))
    }

    private func beginWrite(lockingWith lock: () throws(DatabaseError) -> Transaction) throws(DatabaseError) {
        if case .writing(let write) = state { return write.beginNested() }
        while try !begin(lock()) {}
    }

    /// - Returns: False if the write was used up, to put back rules that another program took from the file.
    private func begin(_ writer: Transaction) throws(DatabaseError) -> Bool {
        do {
            finishPendingCommit()
            database.interleave()
            if isSuspended || version != writer.baseVersion { try moveToNewestVersion() }
            try checkActiveVersions()
        } catch {
            release(writer)
            throw error
        }
        state = .writing(WriteTransaction(.success(writer), in: catalog))
        guard let model, !catalog.layout.hasModelsRules else { return true }
        try restoreRules(of: model)
        return false
    }

    /// Only a program that found itself alone with the file drops rules, but an earlier release does not look.
    private func restoreRules(of model: Model) throws(DatabaseError) {
        do throws(DatabaseError) {
            try catalog.conform(to: model, otherRules: .kept)
            try commit()
        } catch {
            rollBackAll()
            guard error.kind != .outOfSpace else { throw error }
            throw DatabaseError(
                error.kind,
                "Another program removed rules of this one's model from the file, and they cannot be put back. "
                    + error.message)
        }
    }

    private func checkActiveVersions() throws(DatabaseError) {
        guard let limit = activeVersionLimit else { return }
        let count = database.activeVersionCount
        guard count > limit else { return }
        throw DatabaseError(
            .constraint,
            "The number of active versions (\(count)) is over the limit of \(limit). Refresh, invalidate or release "
                + "idle Realms, and release old frozen objects.")
    }

    // MARK: In a write

    /// Runs `body` in a write, and commits unless it throws.
    package func write<Result>(_ body: () throws -> Result) throws -> Result {
        try beginWrite()
        let depth = writeDepth
        defer { while writeDepth >= depth { rollBack() } }
        let result = try body()
        try commit()
        return result
    }

    /// Makes the innermost write fail at its commit. The first error is the one reported.
    package func fail(with error: DatabaseError) {
        guard let level = store.write?.level, level.deferredError == nil else { return }
        level.deferredError = error
    }

    /// Throws if the open write could not be committed as it stands.
    package func checkConstraints() throws(DatabaseError) {
        try store.openWrite.checkConstraints()
    }

    // MARK: Committing

    /// Ends the innermost write, or rolls it back and throws. The outermost one is durable when this returns.
    /// - Returns: The version that it made. That is nil for a nested write, and for one that changed nothing.
    @discardableResult
    package func commit() throws(DatabaseError) -> UInt64? {
        let write = store.openWrite
        guard write.depth == 1 else {
            try commitNested(in: write)
            return nil
        }
        let outcome = Result(catching: try prepareCommit(of: write).commit)
        database.interleave()
        finish(write, outcome: outcome)
        database.interleave()
        database.announceCommit()
        return try outcome.get()
    }

    /// Commits the outermost write, on another thread if it can end on one. The session is suspended meanwhile.
    package func beginCommit() throws(DatabaseError) -> PendingCommit {
        let write = store.openWrite
        precondition(write.depth == 1)
        let (writer, commit) = try prepareCommit(of: write)
        let pending = PendingCommit(of: writer, in: database, commit: commit)
        state = .flushing(write, pending)
        return pending
    }

    /// Waits for the flush, if there is one. Its failure is for whoever began the commit to report.
    package func finishPendingCommit() {
        guard case .flushing(let write, let commit) = state else { return }
        finish(write, outcome: commit.wait())
    }

    private func commitNested(in write: WriteTransaction) throws(DatabaseError) {
        guard let error = write.error else { return write.commitNested() }
        write.rollBackNested()
        throw error
    }

    private func prepareCommit(of write: WriteTransaction) throws(DatabaseError)
        -> (writer: Transaction, commit: @Sendable () throws(DatabaseError) -> UInt64?)
    {
        do throws(DatabaseError) {
            let changes = try write.finishChanges()
            try database.checkThatFileIsInPlace()
            if write.level.isDirty { listener?.willCommit(changes) }
        } catch {
            rollBack()
            throw error
        }
        guard let writer = write.writer else { trap("There is no write to commit.") }
        database.interleave()
        database.willEndWrite()
        let isDirty = write.level.isDirty
        return (
            writer,
            { () throws(DatabaseError) in
                if isDirty { return try writer.commit() }
                // LMDB would make a version even of changes that nested writes have taken back.
                writer.abort()
                return nil
            }
        )
    }

    private func finish(_ write: WriteTransaction, outcome: Result<UInt64?, DatabaseError>) {
        guard case .success(let made) = outcome else { return abandon(write) }
        write.didCommit()
        do {
            try moveToNewestVersion(keeping: write.caches, for: made ?? write.base.version)
            listener?.didEndWrite(making: made)
        } catch {
            // The commit is durable, so it must not be reported as failed. The next refresh or write says what is wrong.
            returnToBase(of: write)
        }
    }

    // MARK: Rolling back

    /// Undoes the innermost write.
    package func rollBack() {
        let write = store.openWrite
        if write.depth > 1 { write.rollBackNested() } else { rollBackAll() }
    }

    /// Ends a nested write without undoing it, and makes the one around it fail instead.
    package func failOuterWrite(with error: DatabaseError) {
        store.openWrite.commitNested()
        fail(with: error)
    }

    /// Undoes all open writes, if there are any.
    package func rollBackAll() {
        guard case .writing(let write) = state else { return }
        abandon(write)
        write.writer.map(release)
        // Observers cannot be called while a write has changes, and no commit will come to wake them now.
        if listener != nil { CommitMonitor.shared.wakeWatchers(of: database) }
    }

    private func abandon(_ write: WriteTransaction) {
        write.abandon()
        returnToBase(of: write)
    }

    private func returnToBase(of write: WriteTransaction) {
        state = .reading(write.base)
        if catalog.layout.stamp != write.baseLayout.stamp { catalog.adopt(write.baseLayout.matched(with: model)) }
        listener?.didEndWrite(making: nil)
    }

    private func release(_ writer: Transaction) {
        database.willEndWrite()
        writer.abort()
    }
}
