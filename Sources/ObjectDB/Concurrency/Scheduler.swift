import Foundation
import ObjectDBCore
import Synchronization

/// Runs work where the Realms of one confinement may be used: on their queue, actor or run loop.
final class Scheduler: Sendable {
    /// Arranges for a function to be called once in the right place. It may be called from anywhere.
    typealias Wake = @Sendable (_ run: @escaping @Sendable () -> Void) -> Void

    private struct Job {
        let mailbox: RealmMailbox
        let work: RealmMailbox.Work
    }

    private struct Backlog {
        var jobs: [Job] = []
        var isAwake: Bool = false
    }

    let confinement: Confinement
    /// The actor, if there is one and it is alive. Work that must not be dropped holds on to it.
    let owner: @Sendable () -> (any Actor)?
    private let wake: Wake
    private let backlog: Guarded<Backlog> = Guarded(Backlog())

    init(_ confinement: Confinement, owner: @escaping @Sendable () -> (any Actor)? = { nil }, wake: @escaping Wake) {
        self.confinement = confinement
        self.owner = owner
        self.wake = wake
    }

    fileprivate func schedule(_ work: @escaping RealmMailbox.Work, for mailbox: RealmMailbox) {
        let needsWaking = backlog.withLock { backlog in
            guard !mailbox.isClosed else { return false }
            backlog.jobs.append(Job(mailbox: mailbox, work: work))
            return !exchange(&backlog.isAwake, with: true)
        }
        if needsWaking { wake { [weak self] in self?.runJobs() } }
    }

    /// A run loop may never turn, and a job keeps the scheduler alive, and with it the run loop and its descriptors.
    fileprivate func dropJobs(for mailbox: RealmMailbox) {
        // They are released outside the lock.
        _ = backlog.withLock { backlog -> [Job] in
            let kept = backlog.jobs.filter { $0.mailbox !== mailbox }
            return exchange(&backlog.jobs, with: kept)
        }
    }

    func runJobs() {
        for job in backlog.withLock({ exchange(&$0, with: Backlog()).jobs }) {
            if let instance = job.mailbox.instance.object { job.work(instance) }
        }
    }
}

/// Reaches a Realm from any thread, without keeping it open.
final class RealmMailbox: Sendable {
    typealias Work = @Sendable (RealmInstance) -> Void

    let scheduler: Scheduler
    fileprivate let instance: Tether<RealmInstance>
    private let closed: Atomic<Bool> = Atomic(false)

    init(for instance: RealmInstance, on scheduler: Scheduler) {
        self.instance = instance.tether
        self.scheduler = scheduler
    }

    fileprivate var isClosed: Bool { closed.load(ordering: .relaxed) }

    /// Runs `work` later on the Realm's own queue, actor or run loop, in order, if the Realm is still open by then.
    func post(_ work: @escaping Work) {
        scheduler.schedule(work, for: self)
    }

    /// Call when the Realm is gone.
    func close() {
        closed.store(true, ordering: .relaxed)
        scheduler.dropJobs(for: self)
    }
}
