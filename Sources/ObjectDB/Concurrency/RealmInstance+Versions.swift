import ObjectDBCore
import Synchronization

// A live Realm moves to another version only through `advance` or `resume`, and every commit ends in `didCommit`.

extension RealmInstance {
    /// Runs `move`, which may take the session to a newer version, by a refresh or by beginning a write.
    func advance<Failure>(by move: () throws(Failure) -> Void) throws(Failure) {
        let before = session.version
        try move()
        notifier?.didAdvance(toNewVersion: session.version != before)
    }

    /// Ends a suspension. After `invalidate()` that can be a move to a newer version, of which observers hear later.
    func resume() throws(DatabaseError) {
        session.finishPendingCommit()
        let before = session.version
        try session.resume()
        if session.version != before { notifier?.hasUnreportedMove = true }
    }

    /// Called when a write of this Realm is durable. The session is on its version, or a later one.
    func didCommit() {
        notifier?.didCommit()
    }

    /// Called on the Realm's own queue, actor or run loop some time after any commit, its own included.
    private func didWake() {
        if autorefresh {
            refresh()
        } else if !session.isWriting {
            notifier?.deliver()
            notifier?.announce(file.database.latestVersion)
        }
    }

    /// - Returns: Whether there was a newer version to move to.
    @discardableResult
    func refresh() -> Bool {
        guard !session.isWriting else { return false }
        let before = session.version
        do throws(DatabaseError) {
            try advance { () throws(DatabaseError) in try session.refresh() }
            refusal = nil
        } catch {
            if refusal != error.message { Log.write(.error, "\(subject) cannot refresh. \(error.message)") }
            refusal = error.message
        }
        return session.version != before
    }

    /// What to call this in a log.
    var subject: String { "The Realm '\(configuration.fileURL?.path ?? configuration.inMemoryIdentifier ?? "")'" }

    // MARK: Following commits

    /// The mailbox, after attaching a thread's Realm to its run loop if need be. Nil for a Realm that has nowhere to be
    /// called back: a task's, a frozen one or a migration's.
    func attachedMailbox() -> RealmMailbox? {
        if mailbox == nil, migration == nil, case .thread = confinement { attach(to: .currentRunLoop) }
        if mailbox != nil, confinement == .main { Scheduler.joinMainRunLoop() }
        return mailbox
    }

    /// Makes the Realm follow commits from the first time that `scheduler` runs anything, which may be never.
    func attach(to scheduler: Scheduler) {
        mailbox = RealmMailbox(for: self, on: scheduler)
        if confinement == .main { Scheduler.joinMainRunLoop() }
        if !configuration.readOnly { mailbox?.post { $0.followCommits() } }
    }

    /// Asks for a call of `didWake` without a new commit.
    func scheduleWake() {
        mailbox?.post { $0.wake() }
    }

    private func followCommits() {
        guard let mailbox else { return }
        // The commits that come while a wake-up is waiting to run share it.
        let pending = SharedFlag()
        commitWatch = file.database.watchCommits {
            guard !pending.isSet.exchange(true, ordering: .acquiringAndReleasing) else { return }
            mailbox.post { instance in
                _ = pending.isSet.exchange(false, ordering: .acquiringAndReleasing)
                instance.wake()
            }
        }
        wake()
    }

    private func wake() {
        // The end of a flush wakes the Realm again. An invalidated one takes a version only if it will move on from it.
        guard session.pendingCommit == nil else { return }
        if session.isSuspended, autorefresh { try? resume() }
        if !session.isSuspended { didWake() }
    }
}
