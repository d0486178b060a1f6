/// Lets a simulation decide the order in which the sessions of a file take their steps.
package protocol Interleaver: AnyObject, Sendable {
    /// Called between any two steps of a begin, a commit or a refresh. It may hold the thread back for others to run.
    /// - Parameter isReady: Says whether the next step would go ahead without blocking.
    func pause(until isReady: @escaping @Sendable () -> Bool)
}

extension Database {
    /// Has `interleaver` called at every step from now on.
    package func interleave(with interleaver: any Interleaver) {
        self.interleaver.withLock { $0 = interleaver }
    }

    /// Marks a moment at which others may get in.
    func interleave(until isReady: @escaping @Sendable () -> Bool = { true }) {
        interleaver.withLock { $0 }?.pause(until: isReady)
    }
}
