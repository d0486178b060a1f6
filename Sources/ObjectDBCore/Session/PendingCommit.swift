import Foundation

/// A commit whose flush to disk is under way on another thread.
package final class PendingCommit: Sendable {
    private let result: Guarded<Result<UInt64?, DatabaseError>> = Guarded(.success(nil))
    private let flushed: DispatchGroup = DispatchGroup()
    /// It is serial, so that commits are reported in order.
    private let queue: DispatchQueue

    init(_ writer: Transaction, of database: Database) {
        queue = database.flushQueue
        let flush: @Sendable () -> Void = { [self] in
            let outcome = Result { () throws(DatabaseError) in try writer.commit() }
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
