import ObjectDBCore
import Synchronization

/// Has a view follow others' commits, whether or not its context is used.
///
/// `@unchecked Sendable`: the view is used only under its lock, and `place` guards itself.
final class Follower: @unchecked Sendable {
    private struct Place {
        /// Where the context is used, if that is known.
        var queue: DispatchQueue?
        /// Whether the last fetch or save of a context with no known queue was on the main one.
        var seemsOnMain: Bool = false
    }

    private static let sharedQueue: DispatchQueue = DispatchQueue(label: "ObjectDB.ModelObservation")

    private weak var view: StoreView?
    private let place: Guarded<Place>
    private let isMoveScheduled: Atomic<Bool> = Atomic(false)
    private let isTendingScheduled: Atomic<Bool> = Atomic(false)
    private var watch: CommitWatch?

    init(_ view: StoreView, on queue: DispatchQueue?) {
        self.view = view
        place = Guarded(Place(queue: queue))
        watch = view.store.database.watchCommits { [weak self] in self?.wake() }
    }

    /// Says that the context is used only on `queue` from now on.
    func settle(on queue: DispatchQueue) {
        place.withLock { $0.queue = queue }
        isMoveScheduled.store(false, ordering: .releasing)
    }

    /// Call at each fetch and save.
    func noteCaller() {
        let isOnMain = DispatchQueue.getSpecific(key: DispatchQueue.mainQueueKey) == true
        place.withLock { $0.seemsOnMain = isOnMain }
    }

    /// Has the view look at the newest version soon. It moves on between the turns of its actor, if it has one.
    func wake() {
        let place = place.withLock { $0 }
        if let queue = place.queue ?? (place.seemsOnMain ? .main : nil),
            !isMoveScheduled.exchange(true, ordering: .acquiringAndReleasing)
        {
            queue.async { [weak self] in self?.moveOn(on: queue) }
        }
        if !isTendingScheduled.exchange(true, ordering: .acquiringAndReleasing) {
            Self.sharedQueue.async { [weak self] in self?.tend() }
        }
    }

    private func moveOn(on queue: DispatchQueue) {
        isMoveScheduled.store(false, ordering: .releasing)
        guard let view, place.withLock({ $0.queue.map { $0 === queue } ?? $0.seemsOnMain }) else { return }
        // If the file cannot be read, the context's next fetch says why.
        view.lock.withLock { try? view.moveOn() }
    }

    private func tend() {
        guard let view else { return }
        // Waiting for one busy context would hold up all the others.
        guard view.lock.tryLock() else {
            return Self.sharedQueue.asyncAfter(deadline: .now() + .milliseconds(2)) { [weak self] in self?.tend() }
        }
        defer { view.lock.unlock() }
        isTendingScheduled.store(false, ordering: .releasing)
        view.tend(tellingObservers: place.withLock { $0.queue == nil })
    }
}
