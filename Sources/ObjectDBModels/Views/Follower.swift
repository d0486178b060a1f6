import ObjectDBCore
import Synchronization

/// Has a view follow others' commits, whether or not its context is used.
///
/// `@unchecked Sendable`: the view is used only under its lock, and the rest guards itself.
final class Follower: @unchecked Sendable {
    private static let sharedQueue: DispatchQueue = DispatchQueue(label: "ObjectDB.ModelObservation")

    private let reference: LightReference
    /// Where the context is used, if that is known.
    private let home: Guarded<DispatchQueue?>
    /// Whether the last fetch or save of a context with no known queue was on the main one.
    private let seemsOnMain: Atomic<Bool> = Atomic(false)
    private let isMoveScheduled: Atomic<Bool> = Atomic(false)
    private let isTendingScheduled: Atomic<Bool> = Atomic(false)
    private var watch: CommitWatch?

    init(_ view: StoreView, on queue: DispatchQueue?) {
        reference = LightReference(view)
        home = Guarded(queue)
        watch = view.store.database.watchCommits { [weak self] in self?.wake() }
    }

    private var view: StoreView? { reference.object.map { unsafeDowncast($0, to: StoreView.self) } }

    /// Says that the context is used only on `queue` from now on.
    func settle(on queue: DispatchQueue) {
        home.withLock { $0 = queue }
        isMoveScheduled.store(false, ordering: .releasing)
    }

    /// Call at each fetch and save.
    func noteCaller() {
        let isOnMain = DispatchQueue.getSpecific(key: DispatchQueue.mainQueueKey) == true
        seemsOnMain.store(isOnMain, ordering: .relaxed)
    }

    /// Has the view look at the newest version soon. It moves on between the turns of its actor, if it has one.
    func wake() {
        if let queue = home.withLock({ $0 }) ?? (seemsOnMain.load(ordering: .relaxed) ? .main : nil),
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
        // The context may have gone to another queue meanwhile.
        let isHere = home.withLock { $0.map { $0 === queue } } ?? seemsOnMain.load(ordering: .relaxed)
        guard isHere, let view else { return }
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
        view.tend(tellingObservers: home.withLock { $0 == nil })
    }
}
