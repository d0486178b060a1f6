import Foundation

// The queue's own thread. It exists only while the file is busy, and holds the database only while it holds the lock.

extension WriteQueue {
    /// A holder's wait for LMDB's own write.
    final class FileClaim {
        fileprivate let answered: Signal = Signal()
        fileprivate var answer: Result<Transaction, DatabaseError>?
    }

    private enum Step {
        case wait(until: DispatchTime)
        /// Flush the writes before the one that has the turn, and keep the lock for that.
        case flushEarlier(Batch)
        case finish(Batch)
    }

    private static let idleTime: DispatchTimeInterval = .milliseconds(250)

    /// Waits until the writes before the holder's are on disk, and gives it LMDB's write for itself.
    func claimFile() throws(DatabaseError) -> Transaction {
        let claim = FileClaim()
        update {
            fileClaim = claim
            thread?.send()
        }
        while true {
            pacing.wait(for: claim.answered)
            if let answer = update({ claim.answer }) { return try answer.get() }
        }
    }

    func serve(wokenBy signal: Signal) {
        while true {
            while let (batch, outcome) = serveBatch(wokenBy: signal) { batch.resolve(outcome) }
            guard !pacing.wait(for: signal, until: .now() + Self.idleTime) else { continue }
            let isDone = update {
                if case .idle = phase, !waiting.isEmpty { return false }
                thread = nil
                return true
            }
            if isDone { return }
        }
    }

    /// Takes the lock, lets writes take their turns, flushes them and releases it.
    /// - Returns: Nil if there was nothing to do. The members are told later, since they may then close the file.
    private func serveBatch(wokenBy signal: Signal) -> (Batch, Result<UInt64?, DatabaseError>)? {
        let latest = WriteRequest.latestNumber
        let database = update { () -> Database? in
            guard case .idle = phase, let database = waiting.first?.database else { return nil }
            phase = .busy
            return database
        }
        guard let database else { return nil }
        defer { update { phase = .idle } }
        do {
            return try database.environment.holdingWriteLock { () throws(DatabaseError) in
                serveTurns(through: try database.lockForWriting(), of: database, wokenBy: signal)
            }
        } catch {
            update { refuseAll(through: latest, with: error) }
            return (Batch(), .failure(error))
        }
    }

    private func serveTurns(through first: Transaction, of database: Database, wokenBy signal: Signal)
        -> (Batch, Result<UInt64?, DatabaseError>)
    {
        var writer: Transaction? = first
        var hasTimedOut = false
        update { phase = .open(baseVersion: first.baseVersion) }
        while true {
            switch update({ nextStep(through: writer, afterTimeout: hasTimedOut) }) {
            case .wait(let deadline):
                hasTimedOut = !pacing.wait(for: signal, until: deadline)
            case .finish(let batch):
                pacing.step()
                return (batch, batch.flush(through: writer, of: database))
            case .flushEarlier(let batch):
                writer = flushEarlier(batch, through: writer, of: database)
                hasTimedOut = false
            }
        }
    }

    /// Call under the lock.
    private func nextStep(through writer: Transaction?, afterTimeout: Bool) -> Step {
        let isDue = pacing.hasPassed(batch.deadline, hasTimedOut: afterTimeout)
        if isDue { batch.isClosed = true }
        if case .offered(let deadline) = holder?.stage {
            let isLapsed = pacing.hasPassed(deadline, hasTimedOut: afterTimeout)
            if isLapsed || isDue { takeBackOffer(isLapsed: isLapsed) }
        }
        if holder == nil, canOffer { advance() }
        guard let holder else {
            if batch.lingers, !batch.isClosed, waiting.isEmpty, let deadline = batch.deadline {
                return .wait(until: deadline)
            }
            phase = .busy
            return .finish(exchange(&batch, with: Batch()))
        }
        if case .offered(let deadline) = holder.stage { return .wait(until: min(deadline, batch.deadline ?? deadline)) }
        // A write that has ended must not wait long for one that is open, which may even be waiting for it.
        if batch.hasMembers, isDue || fileClaim != nil {
            phase = .flushingEarlier
            return .flushEarlier(exchange(&batch, with: Batch()))
        }
        if let claim = fileClaim.take() {
            claim.answer = batch.failure.map(Result.failure) ?? writer.map(Result.success)
            batch.claim()
            claim.answered.send()
        }
        return .wait(until: batch.isClosed ? .distantFuture : batch.deadline ?? .distantFuture)
    }

    /// - Returns: LMDB's next write, unless the open one cannot go on.
    private func flushEarlier(_ earlier: Batch, through writer: Transaction?, of database: Database) -> Transaction? {
        pacing.step()
        let outcome = earlier.flush(through: writer, of: database)
        let next = Result { () throws(DatabaseError) in
            let expected = try outcome.get() ?? writer?.baseVersion
            let next = try database.lockForWriting()
            // Our own lock was held throughout, but the first release takes only LMDB's.
            guard next.baseVersion == expected else { throw database.overtakenError }
            return next
        }
        update {
            if case .failure(let error) = next { batch.failure = error }
            // The lock has been held long enough.
            batch.isClosed = true
            phase = .open(baseVersion: (try? next.get().baseVersion) ?? 0)
        }
        earlier.resolve(outcome)
        return try? next.get()
    }
}

extension Database {
    fileprivate var overtakenError: DatabaseError {
        DatabaseError(
            .fileAccess,
            "Cannot write to '\(file.path)': a process with an earlier release of ObjectDB changed it while this "
                + "write was open. Nothing was written, so try again.")
    }
}
