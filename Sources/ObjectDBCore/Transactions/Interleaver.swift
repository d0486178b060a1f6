import Foundation

/// Lets a simulation decide the order in which the sessions of a file take their steps.
package protocol Interleaver: AnyObject, Sendable {
    /// Called between any two steps of a begin, a commit or a refresh. It may hold the thread back for others to run.
    /// - Parameter isReady: Says whether the next step would go ahead without blocking.
    func pause(until isReady: @escaping @Sendable () -> Bool)

    /// Runs `body` on a new thread, whose steps it orders too.
    func start(_ body: @escaping @Sendable () -> Void)
}

/// How the threads that work on one file start and wait: by themselves, or as a simulation has it.
final class Pacing: Sendable {
    let interleaver: Guarded<(any Interleaver)?> = Guarded(nil)

    /// Marks a moment at which others may get in.
    func step() {
        interleaver.withLock { $0 }?.pause { true }
    }

    /// - Returns: False if the deadline passed first. In a simulation, any deadline may pass at any step.
    @discardableResult
    func wait(for signal: Signal, until deadline: DispatchTime = .distantFuture) -> Bool {
        guard let interleaver = interleaver.withLock({ $0 }) else { return signal.wait(until: deadline) }
        let isTimed = deadline != .distantFuture
        interleaver.pause { isTimed || signal.isPending }
        return signal.wait(until: isTimed ? .now() : deadline)
    }

    /// - Parameter hasTimedOut: Whether the last wait did, which is all that a simulation knows of time.
    func hasPassed(_ deadline: DispatchTime?, hasTimedOut: Bool) -> Bool {
        guard let deadline, deadline != .distantFuture else { return false }
        return interleaver.withLock { $0 != nil } ? hasTimedOut : deadline <= .now()
    }

    func startThread(named name: String, _ body: @escaping @Sendable () -> Void) {
        if let interleaver = interleaver.withLock({ $0 }) { return interleaver.start(body) }
        let thread = Thread(block: body)
        thread.name = name
        thread.start()
    }
}

extension Database {
    /// Has `interleaver` order every step from now on. Readers are rebased often, since a simulation is short.
    package func interleave(with interleaver: any Interleaver) {
        writeQueue.pacing.interleaver.withLock { $0 = interleaver }
        rebaser.interval.store(3, ordering: .relaxed)
    }

    /// Marks a moment at which others may get in.
    func interleave() {
        writeQueue.pacing.step()
    }
}
