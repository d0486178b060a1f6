import Foundation

/// A commit whose flush to disk is under way on another thread.
package final class PendingCommit: Sendable {
    private let result: Guarded<Result<UInt64?, DatabaseError>> = Guarded(.success(nil))
    private let flushed: DispatchGroup = DispatchGroup()
    /// It is serial, so that commits are reported in order.
    private let queue: DispatchQueue

    /// - Parameter commit: Ends the write of `writer`.
    init(
        of writer: Transaction, in database: Database, commit: @escaping @Sendable () throws(DatabaseError) -> UInt64?
    ) {
        queue = database.flushQueue
        let flush: @Sendable () -> Void = { [self] in
            let outcome = Result(catching: commit)
            result.withLock { $0 = outcome }
            database.announceCommit()
        }
        if writer.canEndOnAnyThread { queue.async(group: flushed, execute: flush) } else { flush() }
    }

    /// Calls `body` on another thread, once the commit is durable or has failed.
    package func notify(_ body: @escaping @Sendable (Result<Void, DatabaseError>) -> Void) {
        queue.async { body(self.wait().map { _ in }) }
    }

    func wait() -> Result<UInt64?, DatabaseError> {
        flushed.wait()
        return result.withLock { $0 }
    }
}
