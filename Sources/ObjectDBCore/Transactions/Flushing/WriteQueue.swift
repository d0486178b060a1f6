import Foundation

/// Gives the writers of one file in this process their turns, in order, and lets them share flushes.
///
/// A blocking write that finds no one else takes LMDB's lock on its own thread. Otherwise the queue's thread takes it,
/// and each write in turn adds its changes to a ``Batch`` in memory, which that thread flushes once no one is waiting.
/// LMDB's lock is a mutex, so whichever thread took it has to release it.
///
/// `@unchecked Sendable`: `lock` guards the state, that of the requests included. An overlay in a batch changes only
/// at the end of a turn, when no one else reads it.
final class WriteQueue: @unchecked Sendable {
    enum Phase {
        case idle
        /// A lone caller has LMDB's lock, or is waiting for it.
        case alone
        /// The queue's thread is taking the lock, or is ending a batch.
        case busy
        /// That thread has the lock, and turns are being given on top of a version.
        case open(baseVersion: UInt64)
        /// It is flushing the writes before the one that has the turn.
        case flushingEarlier
    }

    /// An offer stands this long at first, and no longer than `hurriedOffer` while a thread is blocked behind it.
    private static let firstOffer: Int = 10
    private static let hurriedOffer: Int = 40

    let pacing: Pacing = Pacing()
    let lock: NSLock = NSLock()
    /// No write waits longer than this for those after it. Then the lock is released, and other processes get a turn.
    var patience: DispatchTimeInterval = .milliseconds(5)
    var phase: Phase = .idle
    /// In the order of their numbers.
    var waiting: Line<WriteRequest> = Line()
    /// The request that has the turn, or has been offered it.
    var holder: WriteRequest?
    var batch: Batch = Batch()
    /// Set while the holder waits for LMDB's own write.
    var fileClaim: FileClaim?
    /// Wakes the queue's thread. Nil while there is none.
    var thread: Signal?
    private var blockedCount: Int = 0
    /// Requesters to call once the lock is released.
    private var wakeUps: [@Sendable () -> Void] = []

    /// Runs `body` under the lock, and then wakes those whom it has given a reason.
    func update<Result, Failure>(_ body: () throws(Failure) -> Result) throws(Failure) -> Result {
        lock.lock()
        defer {
            let wakeUps = exchange(&wakeUps, with: [])
            lock.unlock()
            for wake in wakeUps { wake() }
        }
        return try body()
    }

    // MARK: Asking for a turn

    func enqueue(_ request: WriteRequest, wake: @escaping @Sendable () -> Void) {
        update {
            request.wake = wake
            switch request.stage {
            case .away:
                insert(request)
                advance()
            case .waiting: break
            case .offered, .running, .refused, .withdrawn: self.wake(request)
            }
        }
    }

    /// - Returns: Nil unless the request has an offer.
    func claim(_ request: WriteRequest) throws(DatabaseError) -> WriteTurn? {
        try update { () throws(DatabaseError) in
            if case .refused(let error) = request.stage { throw error }
            guard case .offered = request.stage, case .open(let baseVersion) = phase else { return nil }
            request.stage = .running
            return WriteTurn(of: request, on: baseVersion, after: batch.drafts)
        }
    }

    func decline(_ request: WriteRequest) {
        update {
            if holder === request { takeBackOffer(isLapsed: true) }
            advance()
        }
    }

    func withdraw(_ request: WriteRequest) {
        update {
            switch request.stage {
            case .running, .withdrawn: return
            case .waiting: remove(at: place(of: request))
            case .offered: holder = nil
            case .away, .refused: break
            }
            request.stage = .withdrawn
            wake(request)
            advance()
        }
    }

    /// Gives the turn at once to a caller who will hold LMDB's lock itself, if no one else wants it.
    func beginLoneTurn(for request: WriteRequest) -> Bool {
        update {
            guard case .idle = phase, waiting.isEmpty else { return false }
            (phase, holder, request.stage) = (.alone, request, .running)
            return true
        }
    }

    // MARK: Ending a turn

    func endLoneTurn() {
        _ = update {
            let request = endTurn()
            phase = .idle
            advance()
            return request
        }
    }

    func endSharedTurn(with changes: WriteTurn.Changes?, followsOthers: Bool, lingering: Bool) -> PendingCommit {
        let commit = PendingCommit(in: self)
        _ = update {
            let request = endTurn()
            // A write that saw and did nothing need wait only if the lock is to be released for it.
            if changes == nil, !followsOthers, canOffer {
                commit.resolve(.success(nil))
            } else {
                batch.add(commit, with: changes, followsOthers: followsOthers)
                batch.lingers = lingering && changes != nil
            }
            startClock()
            advance()
            return request
        }
        return commit
    }

    /// Has the batch flushed as soon as no one is waiting for a turn.
    func stopLingering() {
        update { if exchange(&batch.lingers, with: false) { advance() } }
    }

    /// - Returns: The request, for the caller to release outside the lock. It may be the last to hold the database.
    private func endTurn() -> WriteRequest? {
        holder?.stage = .away
        return holder.take()
    }

    // MARK: Passing the turn on

    /// Offers the turn to the next in line, or tells the queue's thread that there is work for it.
    func advance() {
        switch phase {
        case .alone, .busy, .flushingEarlier: break
        case .idle: if !waiting.isEmpty { wakeThread() }
        case .open:
            guard holder == nil else { break }
            if canOffer { offer(to: remove(at: waiting.startIndex)) } else { wakeThread() }
        }
    }

    var canOffer: Bool {
        guard case .open = phase, !batch.isClosed, batch.failure == nil, let next = waiting.first else { return false }
        return batch.drafts == nil || !next.options.contains(.needsVersion)
    }

    /// Takes back an offer that has not been claimed.
    /// - Parameter isLapsed: Whether the requester is too slow, and loses its turn until it asks again.
    func takeBackOffer(isLapsed: Bool) {
        guard let request = holder, case .offered = request.stage else { return }
        holder = nil
        guard isLapsed else { return insert(request) }
        request.stage = .away
        request.lapsedOffers += 1
        startClock()
        wake(request)
        // If they have taken every thread that tasks can run on, no other offer will be claimed either.
        if blockedCount > 0, let place = waiting.firstIndex(where: { $0.options.contains(.blocks) }) {
            waiting.insert(waiting.remove(at: place), at: waiting.startIndex)
        }
    }

    /// Fails those in line, because the lock could not be taken.
    /// - Parameter number: The last that was given out before the try. For later ones, the disk may be well again.
    func refuseAll(through number: UInt64, with error: DatabaseError) {
        while let next = waiting.first, next.number <= number {
            let request = remove(at: waiting.startIndex)
            request.stage = .refused(error)
            wake(request)
        }
    }

    private func offer(to request: WriteRequest) {
        holder = request
        var deadline = DispatchTime.distantFuture
        if !request.options.contains(.blocks) {
            let patience = Self.firstOffer << min(request.lapsedOffers, 7)
            deadline = .now() + .milliseconds(blockedCount > 0 ? min(patience, Self.hurriedOffer) : patience)
            // Once the batch has a deadline, the thread wakes sooner than this in any case.
            if batch.deadline == nil { thread?.send() }
        }
        request.stage = .offered(until: deadline)
        wake(request)
    }

    private func startClock() {
        guard batch.deadline == nil else { return }
        batch.deadline = .now() + patience
        thread?.send()
    }

    private func wake(_ request: WriteRequest) {
        if let wake = request.wake.take() { wakeUps.append(wake) }
    }

    private func wakeThread() {
        if let thread { return thread.send() }
        let signal = Signal()
        thread = signal
        wakeUps.append { [self] in pacing.startThread(named: "ObjectDB writer") { self.serve(wokenBy: signal) } }
    }

    private func insert(_ request: WriteRequest) {
        request.stage = .waiting
        waiting.insert(
            request, at: waiting.lastIndex { $0.number < request.number }.map { $0 + 1 } ?? waiting.startIndex)
        if request.options.contains(.blocks) { blockedCount += 1 }
    }

    private func place(of request: WriteRequest) -> Int {
        waiting.firstIndex { $0 === request } ?? waiting.endIndex
    }

    @discardableResult
    private func remove(at place: Int) -> WriteRequest {
        let request = waiting.remove(at: place)
        if request.options.contains(.blocks) { blockedCount -= 1 }
        return request
    }
}
