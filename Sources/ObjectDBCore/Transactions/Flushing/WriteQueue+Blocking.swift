import Foundation
import Synchronization

// Waiting for a turn on the caller's own thread, unless that wait could never end.

extension WriteQueue {
    /// How many threads of Swift's cooperative pool are waiting for a turn, on any file.
    private static let blockedTasks: Atomic<Int> = Atomic(0)
    /// How long a task's write may be idle while every thread that could resume it waits, and how long in any case.
    private static let starvedTime: Duration = .seconds(1)
    private static let stalledTime: Duration = .seconds(10)

    /// - Parameter canHoldLock: Whether the write will end on this thread.
    func waitForTurn(of request: WriteRequest, canHoldLock: Bool) throws(DatabaseError) -> WriteTurn {
        let database = request.database
        pacing.step()
        if canHoldLock, beginLoneTurn(for: request) {
            do {
                return WriteTurn(of: request, holding: try database.lockForWriting())
            } catch {
                endLoneTurn()
                throw error
            }
        }
        try checkThatCallerIsFree(toWaitFor: database)
        let isInTask = withUnsafeCurrentTask { $0 != nil }
        let takesPoolThread = isInTask && DispatchQueue.getSpecific(key: DispatchQueue.mainQueueKey) == nil
        if takesPoolThread { Self.blockedTasks.add(1, ordering: .relaxed) }
        defer { if takesPoolThread { Self.blockedTasks.subtract(1, ordering: .relaxed) } }
        let signal = Signal()
        while true {
            request.whenReady { signal.send() }
            while !pacing.wait(for: signal, until: isInTask ? .now() + .milliseconds(100) : .distantFuture) {
                guard isHolderStuck else { continue }
                request.withdraw()
                throw database.stuckTaskError
            }
            if let turn = try claim(request) { return turn }
        }
    }

    private func checkThatCallerIsFree(toWaitFor database: Database) throws(DatabaseError) {
        guard let holder = update({ holder }), holder.isCaller() else { return }
        // The caller cannot take up an offer while it waits here.
        decline(holder)
        guard update({ holder === self.holder }) else { return }
        throw DatabaseError(
            .deadlock,
            "This code already has a write open on '\(database.file.path)' through another handle. Finish that write first."
        )
    }

    /// Whether the turn is with a suspended task that seems unable to go on while the caller blocks its thread.
    private var isHolderStuck: Bool {
        update {
            guard let holder, holder.options.contains(.spansAwaits), case .running = holder.stage else { return false }
            let progress = holder.progress.load(ordering: .relaxed)
            if holder.lastSeen?.progress != progress { holder.lastSeen = (progress, .now) }
            let isStarved = Self.blockedTasks.load(ordering: .relaxed) >= ProcessInfo.processInfo.activeProcessorCount
            return holder.lastSeen.map { .now - $0.time > (isStarved ? Self.starvedTime : Self.stalledTime) } == true
        }
    }
}

extension Database {
    fileprivate var stuckTaskError: DatabaseError {
        DatabaseError(
            .deadlock,
            "Cannot write to '\(file.path)': a task is keeping a write open across an await, and may be unable to "
                + "resume while this one blocks a thread. Use asyncWrite, or end that write before the await.")
    }
}
