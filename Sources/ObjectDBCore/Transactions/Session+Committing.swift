// Ending a write: by a commit, which may have to wait for a flush, or by a rollback.

extension Session {
    /// Ends the innermost write, or rolls it back and throws. The outermost one is durable when this returns.
    /// - Returns: Nil for a nested write, and for one that changed nothing.
    @discardableResult
    package func commit() throws(DatabaseError) -> Commit? {
        let write = store.openWrite
        guard write.depth == 1 else {
            try commitNested(in: write)
            return nil
        }
        defer { finishPendingCommit() }
        return try beginCommit().wait().get()
    }

    /// Commits the outermost write without waiting for its flush, unless that has to be made on this thread.
    /// - Parameter lingering: Whether the flush may wait a moment, for later writes to share it.
    package func beginCommit(lingering: Bool = false) throws(DatabaseError) -> PendingCommit {
        guard case .writing(let write, let turn, let earlier) = state, write.depth == 1 else {
            trap("There is no write to commit.")
        }
        let changes: WriteTurn.Changes?
        do {
            changes = try prepareCommit(of: write)
        } catch {
            rollBackAll()
            throw error
        }
        guard let turn else { trap("A write that could not begin has lost its error.") }
        write.close()
        database.interleave()
        let commit = turn.end(with: changes, lingering: lingering)
        state = .flushing((write, commit), earlier: earlier)
        database.interleave()
        return commit
    }

    /// Waits for the flush, if there is one, and moves on. Its failure is for whoever began the commit to report.
    package func finishPendingCommit() {
        guard case .flushing(let last, let earlier) = state else { return }
        var isOnDisk = false
        for (write, commit) in earlier + [last] {
            let outcome = commit.wait()
            if case .failure = outcome { write.disown() } else { isOnDisk = true }
            listener?.didEndWrite(making: try? outcome.get()?.version)
        }
        // What the write has decoded is true of a version only if no one else had a hand in that.
        var known: UInt64?
        if case .success(let commit) = last.commit.wait(), !last.write.followsOthers, commit?.isShared != true {
            known = commit?.version ?? last.write.base.version
        }
        // A commit that is durable must not be reported as failed. The next refresh or write says what is wrong.
        if !isOnDisk || (try? moveToNewestVersion(keeping: last.write.caches, for: known)) == nil {
            returnToBase(of: last.write)
        }
    }

    private func commitNested(in write: WriteTransaction) throws(DatabaseError) {
        guard let error = write.error else { return write.commitNested() }
        write.rollBackNested()
        throw error
    }

    /// - Returns: Nil if the write has changed nothing, or only what nested writes have taken back.
    private func prepareCommit(of write: WriteTransaction) throws(DatabaseError) -> WriteTurn.Changes? {
        let record = try write.finishChanges()
        guard write.level.isDirty else { return nil }
        if let listener, listener.hidesCommit { try hide(write, changing: record, from: listener) }
        guard case .draft(let draft, _) = write.target else { return WriteTurn.Changes(draft: nil, record: record) }
        return WriteTurn.Changes(draft: draft.overlay, record: record)
    }

    /// Observers tell commits apart by their versions, so a hidden write has to make one of its own.
    private func hide(_ write: WriteTransaction, changing record: ChangeSet?, from listener: any WriteListener)
        throws(DatabaseError)
    {
        write.claimFile()
        if let failure = write.failure { throw failure }
        if write.followsOthers {
            let writing = exchange(&state, with: .reading(write.base))
            listener.update()
            state = writing
        }
        listener.willCommit(record)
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
    ///
    /// If they saw changes that are not on disk yet, the session is suspended until those are.
    package func rollBackAll() {
        guard case .writing(let write, let turn, let earlier) = state else { return }
        write.abandon()
        returnToBase(of: write)
        if let commit = turn?.end(with: nil) {
            if write.followsOthers || !earlier.isEmpty {
                state = .flushing((write, commit), earlier: earlier)
            } else {
                _ = commit.wait()
            }
        }
        // Observers cannot be called while a write has changes, and no commit will come to wake them now.
        if listener != nil { CommitMonitor.shared.wakeWatchers(of: database) }
    }

    private func returnToBase(of write: WriteTransaction) {
        state = .reading(write.base)
        if catalog.layout.stamp != write.baseLayout.stamp { catalog.adopt(write.baseLayout.matched(with: model)) }
    }
}
