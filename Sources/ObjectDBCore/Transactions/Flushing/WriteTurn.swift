/// The right to change a file. One write in a process has it at a time.
final class WriteTurn: SharedTurn {
    /// What a write has to flush.
    struct Changes {
        /// Nil if the changes are in LMDB's own write.
        let draft: Overlay?
        /// For the journal. Nil if they cannot be told.
        let record: ChangeSet?
    }

    /// The write of a lone caller, who holds LMDB's lock on its own thread. Otherwise the queue's thread holds it.
    let ownWriter: Transaction?
    /// The newest version on disk when the turn began.
    let baseVersion: UInt64
    let earlierChanges: Overlay?
    private let request: WriteRequest

    init(of request: WriteRequest, holding writer: Transaction) {
        self.request = request
        ownWriter = writer
        baseVersion = writer.baseVersion
        earlierChanges = nil
    }

    init(of request: WriteRequest, on baseVersion: UInt64, after earlierChanges: Overlay?) {
        self.request = request
        ownWriter = nil
        self.baseVersion = baseVersion
        self.earlierChanges = earlierChanges
    }

    func claimFile() throws(DatabaseError) -> (writer: Transaction, base: Transaction) {
        (try request.database.writeQueue.claimFile(), try request.database.beginRead())
    }

    func noteProgress() {
        request.progress.wrappingAdd(1, ordering: .relaxed)
    }

    /// Passes the turn on. A lone caller's flush is over when this returns.
    /// - Parameter changes: Nil if the write changed nothing, or was rolled back.
    /// - Parameter lingering: Whether the flush may wait a moment for writes that have yet to ask for a turn.
    func end(with changes: Changes?, lingering: Bool = false) -> PendingCommit {
        let queue = request.database.writeQueue
        guard let ownWriter else {
            return queue.endSharedTurn(with: changes, followsOthers: earlierChanges != nil, lingering: lingering)
        }
        let outcome = Result { () throws(DatabaseError) -> Commit? in
            defer { ownWriter.abort() }
            guard let changes else { return nil }
            return try request.database.commit(ownWriter, recording: changes.record).map {
                Commit(version: $0, isShared: false)
            }
        }
        queue.endLoneTurn()
        return PendingCommit(in: queue, outcome: outcome)
    }
}
