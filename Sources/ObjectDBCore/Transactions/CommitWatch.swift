/// A subscription to a database's commits. Releasing it ends it.
package final class CommitWatch: Sendable {
    private let database: Database

    fileprivate init(_ database: Database, handler: @escaping @Sendable () -> Void) {
        self.database = database
        CommitMonitor.shared.add(for: ObjectIdentifier(self), on: database) { _ in handler() }
    }

    deinit {
        CommitMonitor.shared.remove(ObjectIdentifier(self), from: database)
    }
}

extension Database {
    /// Calls `handler` after each later commit, by any thread or process.
    ///
    /// It runs on any thread, the committing one included, so it should only schedule work. Several commits may share a
    /// call, a call may come without a new commit, and one under way may finish after the watch is released.
    package func watchCommits(_ handler: @escaping @Sendable () -> Void) -> CommitWatch {
        CommitWatch(self, handler: handler)
    }

    /// Wakes the watchers. Call once a commit is visible: woken by the write itself, they could come too early.
    func announceCommit() {
        CommitMonitor.shared.wakeWatchers(of: self)
        file.touch()
    }
}
