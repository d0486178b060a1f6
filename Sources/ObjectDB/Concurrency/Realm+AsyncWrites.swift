import ObjectDBCore
import Synchronization

extension Realm {
    /// Runs `block` in a write, on the calling actor or task, and returns once the write is on disk.
    ///
    /// It suspends while it waits for the write lock and for the disk. It throws `CancellationError` if the task is
    /// cancelled before the block begins. Inside a write that the same task began, it is the same as ``write(_:)``.
    @discardableResult
    public func asyncWrite<Result>(
        _isolation: isolated (any Actor)? = #isolation, _ block: () throws -> Result
    ) async throws -> Result {
        instance.checkCanSuspend("asyncWrite")
        instance.checkWritable()
        if instance.isInCallersWrite { return try write(block) }
        instance.asyncWrites.underWay += 1
        defer { instance.asyncWrites.underWay -= 1 }

        var attempt = 0
        while try await !beginWriteIfOffered(attempt: attempt, isolation: _isolation) { attempt += 1 }
        var commit: PendingCommit?
        let result = try finishWrite(after: block) {
            commit = try instance.translatingErrors { try instance.beginCommit() }
        }
        guard let commit else { return result }
        let outcome = await withCheckedContinuation { continuation in
            commit.notify { continuation.resume(returning: $0) }
        }
        try instance.translatingErrors { try instance.finish(commit, outcome: outcome) }
        return result
    }

    /// Moves to the newest version, as ``refresh()`` does, but suspends while a commit of this Realm is being flushed.
    @discardableResult
    public func asyncRefresh(_isolation: isolated (any Actor)? = #isolation) async -> Bool {
        instance.checkCanSuspend("asyncRefresh")
        if !isFrozen, let commit = instance.session.pendingCommit {
            await withCheckedContinuation { continuation in commit.notify { _ in continuation.resume() } }
        }
        return refresh()
    }

    private func beginWriteIfOffered(attempt: Int, isolation: isolated (any Actor)?) async throws -> Bool {
        let (wakeUps, wake): (AsyncStream<Void>, AsyncStream<Void>.Continuation) = AsyncStream.makeStream()
        let request = instance.requestWrite(attempt: attempt) { wake.finish() }
        defer { request.withdraw() }
        // Cancelling the task ends the stream too.
        var iterator = wakeUps.makeAsyncIterator()
        await iterator.next(isolation: isolation)
        try Task.checkCancellation()
        return try instance.translatingErrors { try instance.beginWrite(claiming: request) }
    }
}

extension RealmInstance {
    func requestWrite(attempt: Int, ready: @escaping @Sendable () -> Void) -> WriteRequest {
        WriteRequest(
            on: file.database, attempt: attempt, isCaller: { [confinement] in confinement.admitsCaller }, ready: ready)
    }

    /// - Returns: False if the offer has lapsed, and the caller must ask again.
    func beginWrite(claiming request: WriteRequest) throws(DatabaseError) -> Bool {
        // Only a write that failed to begin can be open while the lock is on offer.
        guard !session.isWriting else {
            request.withdraw()
            return false
        }
        var isClaimed = false
        try beginWrite { () throws(DatabaseError) in isClaimed = try session.beginWrite(claiming: request) }
        return isClaimed && session.isWriting
    }

    func beginCommit() throws(DatabaseError) -> PendingCommit {
        try endWrite("commit") { () throws(DatabaseError) in
            if session.writeDepth > 1 {
                trap("A nested write is not durable by itself, so commitAsyncWrite cannot end it. Use commitWrite.")
            }
            notifier?.willCommit(hidingFrom: [])
            return try session.beginCommit()
        }
    }

    func finish(_ commit: PendingCommit, outcome: Result<Void, DatabaseError>) throws(DatabaseError) {
        if session.pendingCommit === commit { session.finishPendingCommit() }
        // Wake-ups that came during the flush were passed over.
        scheduleWake()
        defer { notifier?.hideNextCommit(from: []) }
        try outcome.get()
        didCommit()
    }

    fileprivate func checkCanSuspend(_ function: String) {
        if isFrozen { return }
        checkCaller("A Realm")
        switch confinement {
        case .thread, .queue:
            trap("\(function) needs a Realm that belongs to an actor or a task. Open it with Realm(actor:).")
        default: break
        }
    }
}
