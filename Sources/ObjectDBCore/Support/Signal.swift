import Dispatch
import Synchronization

/// Wakes one waiting thread, with no help from Dispatch's workers. Several signals before a wait count as one.
final class Signal: Sendable {
    private let semaphore: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let isRaised: Atomic<Bool> = Atomic(false)

    /// Whether a wait would return at once.
    var isPending: Bool { isRaised.load(ordering: .acquiring) }

    func send() {
        if !isRaised.exchange(true, ordering: .acquiringAndReleasing) { semaphore.signal() }
    }

    /// - Returns: False if the deadline passed first.
    @discardableResult
    func wait(until deadline: DispatchTime = .distantFuture) -> Bool {
        guard semaphore.wait(timeout: deadline) == .success else { return false }
        return isRaised.exchange(false, ordering: .acquiringAndReleasing)
    }
}
