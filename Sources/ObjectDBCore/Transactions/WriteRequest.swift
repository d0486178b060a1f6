import Foundation

/// A wait for the write lock that blocks none of the caller's threads.
///
/// The lock is taken on the database's own queue, and offered to the requester for a short while. An offer must lapse:
/// the requester's thread may itself be waiting for the lock, or for someone who is. It then has to ask again.
package final class WriteRequest: Sendable {
    private enum State {
        case waiting
        case offered(Result<Transaction, DatabaseError>)
        case over
    }

    /// Says whether the code that calls it is the code that will have to end the write.
    let isCaller: @Sendable () -> Bool
    private let database: Database
    private let state: Guarded<State> = Guarded(.waiting)
    private let answered: DispatchSemaphore = DispatchSemaphore(value: 0)

    /// - Parameter attempt: How many offers have lapsed. Each stands for twice as long, so a busy requester gets its turn.
    /// - Parameter ready: Called once, on any thread, when it is time for ``Session/beginWrite(claiming:)``.
    package init(
        on database: Database, attempt: Int, isCaller: @escaping @Sendable () -> Bool,
        ready: @escaping @Sendable () -> Void
    ) {
        self.database = database
        self.isCaller = isCaller
        database.requestQueue.async { self.serve(for: .milliseconds(10 << min(attempt, 12)), ready: ready) }
    }

    /// Gives up the lock, or the wait for it.
    package func withdraw() {
        guard case .success(let writer)? = takeOffer() else { return }
        writer.abort()
    }

    func takeOffer() -> Result<Transaction, DatabaseError>? {
        guard case .offered(let offer) = state.withLock({ exchange(&$0, with: .over) }) else { return nil }
        answered.signal()
        return offer
    }

    private func serve(for patience: DispatchTimeInterval, ready: () -> Void) {
        guard state.withLock({ if case .waiting = $0 { true } else { false } }) else { return ready() }
        let offer = Result { () throws(DatabaseError) in
            try database.lockForWriting(on: WriterThread())
        }
        let isWanted = state.withLock { state in
            guard case .waiting = state else { return false }
            state = .offered(offer)
            return true
        }
        guard isWanted, case .success = offer else { return ready() }
        database.standingOffer.withLock { $0 = self }
        ready()
        if answered.wait(timeout: .now() + patience) == .timedOut { withdraw() }
        database.standingOffer.withLock { $0 = nil }
    }
}
