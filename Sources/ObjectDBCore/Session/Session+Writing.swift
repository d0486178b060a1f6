import Glibc

// Beginning, committing and rolling back a write.

extension Session {
    /// Waits for the write lock and moves to the newest version. The write must end on this thread.
    package func beginWrite() throws(DatabaseError) {
        let thread = pthread_self()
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
        guard let writer = try request.takeOffer()?.get() else { return false }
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
        guard let limit = activeVersionLimit else { return }
        let count = database.activeVersionCount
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
        let result = try body()
        try commit()
        return result
    }

    /// Makes the open write fail at its commit. The first error is the one reported.
    package func fail(with error: DatabaseError) {
        if doom == nil { doom = error }
    }

    /// Throws if the open write could not be committed as it stands.
    package func checkConstraints() throws(DatabaseError) {
        if let error = store.failure ?? doom { throw error }
        for table in tables {
            for index in table.indexes { try index.checkUniqueness() }
        }
        try checkDeniedDeletions()
    }

    /// Makes the open write durable, or rolls it back and throws.
    /// - Returns: The version that it made, or nil if it changed nothing.
    @discardableResult
    package func commit() throws(DatabaseError) -> UInt64? {
        let writer = try prepareCommit()
        let made = try finishCommit(Result { () throws(DatabaseError) in try writer.commit() })
        database.announceCommit()
        return made
    }

    /// The same, but flushes on another thread if the write can end on one. The session is suspended meanwhile.
    package func beginCommit() throws(DatabaseError) -> PendingCommit {
        let writer = try prepareCommit()
        store.use(store.snapshot)
        let commit = PendingCommit(writer, of: database)
        (pendingCommit, isSuspended) = (commit, true)
        return commit
    }

    /// Waits for the flush, if there is one. Its failure is for whoever began the commit to report.
    package func finishPendingCommit() {
        guard let commit = pendingCommit.take() else { return }
        isSuspended = false
        _ = try? finishCommit(commit.wait())
    }

    private func prepareCommit() throws(DatabaseError) -> Transaction {
        do throws(DatabaseError) {
            try checkConstraints()
            store.flush()
            recordChanges()
            if let failure = store.failure { throw failure }
            try database.checkThatFileIsInPlace()
        } catch {
            rollBack()
            throw error
        }
        guard let writer = store.writer else { trap("There is no write to commit.") }
        database.willEndWrite()
        return writer
    }

    private func finishCommit(_ outcome: Result<UInt64?, DatabaseError>) throws(DatabaseError) -> UInt64? {
        let made: UInt64?
        do {
            made = try outcome.get()
        } catch {
            forgetWrite()
            throw error
        }
        for table in tables { table.counters.didCommit() }
        moveOnAfterCommit(made ?? version)
        return made
    }

    package func rollBack() {
        let writer = store.writer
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
        guard store.changes.hasChanges, store.failure == nil, let writer = store.writer else { return }
        let changes = store.changes.finish()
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
            let snapshot = try database.beginRead()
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
