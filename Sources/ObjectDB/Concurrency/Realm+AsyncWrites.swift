import ObjectDBCore
import Synchronization

extension Realm {
    /// Runs `block` in a write, on the calling actor or task, and returns once the write is on disk.
    ///
    /// It suspends while it waits for the write lock and for the disk. Inside a write that the same task began, it is
    /// the same as ``write(_:)``. It traps in a Realm that belongs to a thread or a queue.
    ///
    /// ```swift
    /// let realm = try await Realm.open()
    /// try await realm.asyncWrite {
    ///     realm.add(Dog(value: ["name": "Rex"]))
    /// }
    /// ```
    ///
    /// - Throws: What ``write(_:)`` throws, or `CancellationError` if the task is cancelled before the block begins.
    @discardableResult
    @_documentation(visibility: public)
    public func asyncWrite<Result>(
        _isolation: isolated (any Actor)? = #isolation, _ block: () throws -> Result
    ) async throws -> Result {
        instance.checkCanSuspend("asyncWrite")
        instance.checkWritable()
        if instance.isInCallersWrite { return try write(block) }
        instance.asyncWrites.underWay += 1
        defer { instance.asyncWrites.underWay -= 1 }

        try await beginWriteWhenOffered(isolation: _isolation)
        var commit: PendingCommit?
        let result = Swift.Result {
            try finishWrite(after: block) { commit = try instance.translatingErrors { try instance.beginCommit() } }
        }
        // A write that was rolled back may have seen others that are still being flushed.
        guard let pending = commit ?? instance.session.pendingCommit else { return try result.get() }
        let outcome = await withCheckedContinuation { continuation in
            pending.notify { continuation.resume(returning: $0) }
        }
        guard commit != nil else {
            instance.resumeAfterFlush()
            return try result.get()
        }
        try instance.translatingErrors { try instance.finishCommit(outcome: outcome) }
        return try result.get()
    }

    /// Moves to the newest version, as ``refresh()`` does, but suspends while a commit of this Realm is being flushed.
    @discardableResult
    @_documentation(visibility: public)
    public func asyncRefresh(_isolation: isolated (any Actor)? = #isolation) async -> Bool {
        instance.checkCanSuspend("asyncRefresh")
        if !isFrozen, let commit = instance.session.pendingCommit {
            await withCheckedContinuation { continuation in commit.notify { _ in continuation.resume() } }
        }
        return refresh()
    }

    private func beginWriteWhenOffered(isolation: isolated (any Actor)?) async throws {
        let request = instance.makeWriteRequest()
        defer { request.withdraw() }
        repeat {
            await withTaskCancellationHandler(
                operation: {
                    await withCheckedContinuation(isolation: isolation) { continuation in
                        request.whenReady { continuation.resume() }
                    }
                }, onCancel: request.withdraw, isolation: isolation)
            try Task.checkCancellation()
        } while try !instance.translatingErrors({ try instance.beginWrite(claiming: request) })
    }
}

extension RealmInstance {
    func makeWriteRequest() -> WriteRequest {
        WriteRequest(on: file.database) { [confinement] in confinement.admitsCaller }
    }

    /// - Returns: False if the offer has lapsed, and the caller must ask again.
    func beginWrite(claiming request: WriteRequest) throws(DatabaseError) -> Bool {
        // Only a write that failed to begin can be open while the lock is on offer.
        guard !session.isWriting else {
            request.decline()
            return false
        }
        var isClaimed = false
        try beginWrite { () throws(DatabaseError) in isClaimed = try session.beginWrite(claiming: request) }
        return isClaimed && session.isWriting
    }

    func beginCommit(lingering: Bool = false) throws(DatabaseError) -> PendingCommit {
        try endWrite("commit") { () throws(DatabaseError) in
            if session.writeDepth > 1 {
                trap("A nested write is not durable by itself, so commitAsyncWrite cannot end it. Use commitWrite.")
            }
            notifier?.willCommit(hidingFrom: [])
            return try session.beginCommit(lingering: lingering)
        }
    }

    /// Call when a flush is over. The Realm stays suspended if a later write of its own is still being flushed.
    func resumeAfterFlush() {
        if session.pendingCommit?.outcome != nil { session.finishPendingCommit() }
        // Wake-ups that came during the flush were passed over.
        if session.pendingCommit == nil { scheduleWake() }
    }

    func finishCommit(outcome: PendingCommit.Outcome) throws(DatabaseError) {
        resumeAfterFlush()
        defer { notifier?.hideNextCommit(from: []) }
        _ = try outcome.get()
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
