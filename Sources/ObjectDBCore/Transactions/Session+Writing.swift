import Glibc

// Beginning a write, and what can be asked of an open one. A write that begins inside another is nested in it.

extension Session {
    package var isWriting: Bool { store.isWriting }

    /// How many writes are open, each nested in the one before.
    package var writeDepth: Int { store.write?.depth ?? 0 }

    /// The `changeStamp` when the innermost write began.
    package var writeStartStamp: UInt64? { store.write?.level.startStamp }

    /// Whether a write is open, and reads something that is not on disk.
    package var hasUncommittedChanges: Bool { store.hasUncommittedChanges }

    /// The error that committing the innermost write will throw, as far as it is known yet.
    package var writeError: DatabaseError? { store.write?.error }

    /// Whether primary keys may change and collide until the commit, as they may in a migration.
    package var defersPrimaryKeys: Bool { store.write?.defersPrimaryKeys == true }

    package var pendingCommit: PendingCommit? {
        if case .flushing(let last, _) = state { last.commit } else { nil }
    }

    // MARK: Beginning

    /// Waits for the write lock and moves to the newest version. The write must end on this thread.
    package func beginWrite() throws(DatabaseError) {
        let thread = pthread_self()
        try beginWrite(options: [], canHoldLock: true) { pthread_self() == thread }
    }

    /// Begins a write that may end on any thread.
    /// - Parameter isCaller: Says whether the code that calls it is the code that has to end this write.
    package func beginWrite(isCaller: @escaping @Sendable () -> Bool) throws(DatabaseError) {
        let isInTask = withUnsafeCurrentTask { $0 != nil }
        try beginWrite(options: isInTask ? .spansAwaits : [], canHoldLock: false, isCaller: isCaller)
    }

    /// Begins the write that `request` has waited for. It may end on any thread.
    /// - Returns: False if the caller has to wait again, as it does when the offer of the lock has lapsed.
    package func beginWrite(claiming request: WriteRequest) throws(DatabaseError) -> Bool {
        guard let turn = try database.writeQueue.claim(request) else { return false }
        return try begin(in: turn)
    }

    /// Acts out a write that could not begin, for a caller that can report `error` only at the commit.
    package func beginFailedWrite(_ error: DatabaseError) {
        finishPendingCommit()
        state = .writing(WriteTransaction(.failed(error), in: catalog), nil, earlier: [])
    }

    private func beginWrite(
        options: WriteRequest.Options, canHoldLock: Bool, isCaller: @escaping @Sendable () -> Bool
    ) throws(DatabaseError) {
        if let write = store.write { return write.beginNested() }
        let options = options.union(listener?.hasObservers == true ? [.blocks, .needsVersion] : .blocks)
        let request = WriteRequest(on: database, options: options, isCaller: isCaller)
        while try !begin(in: database.writeQueue.waitForTurn(of: request, canHoldLock: canHoldLock)) {}
    }

    /// - Returns: False if the turn was used up, to put back rules that another program took from the file.
    private func begin(in turn: WriteTurn) throws(DatabaseError) -> Bool {
        var earlier: [EndedWrite] = []
        do {
            database.interleave()
            try checkActiveVersions()
            if case .flushing(let last, let others) = state, last.commit.outcome == nil, version == turn.baseVersion {
                earlier = others + [last]
            } else {
                finishPendingCommit()
                if isSuspended || version != turn.baseVersion { try moveToNewestVersion() }
            }
        } catch {
            _ = turn.end(with: nil)
            throw error
        }
        let target =
            turn.ownWriter.map(WriteTarget.file) ?? WriteTarget(sharing: turn, base: store.reading { store.reader })
        state = .writing(WriteTransaction(target, in: catalog), turn, earlier: earlier)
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
        if case .reading = state, isBehind { try moveToNewestVersion() }
        let count = database.activeVersionCount
        guard count > limit else { return }
        throw DatabaseError(
            .tooManyVersions,
            "The number of active versions (\(count)) is over the limit of \(limit). Refresh, invalidate or release "
                + "idle Realms, and release old frozen objects.")
    }

    // MARK: In a write

    /// Runs `body` in a write, and commits unless it throws.
    package func write<Result>(_ body: () throws -> Result) throws -> Result {
        try beginWrite()
        let depth = writeDepth
        defer { while writeDepth >= depth { rollBack() } }
        let result = try store.catchingDamage(body)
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

    /// Makes `version` the state that the open write began on, by waiting for the flush of the writes before it.
    package func settleVersion() {
        if let write = store.write, write.followsOthers { write.claimFile() }
    }
}
