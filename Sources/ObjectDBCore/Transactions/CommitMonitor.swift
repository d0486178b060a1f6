import Foundation

/// Tells the watchers of every database in this process about commits.
///
/// A committer touches the file, which one inotify instance reports. A slow poll covers a committer that was killed
/// before its touch, and a system that has no inotify instances or watches left.
final class CommitMonitor: Sendable {
    /// It is given the number of the newest commit.
    private typealias Handler = @Sendable (UInt64) -> Void

    /// A watched database. It is not retained, so that it closes on the thread that lets go of it.
    private struct Entry {
        let environment: Environment
        /// Negative if inotify refused.
        let watchDescriptor: Int32
        var announcedVersion: UInt64
        var handlers: [ObjectIdentifier: Handler] = [:]

        mutating func announce() -> [@Sendable () -> Void] {
            announcedVersion = environment.latestVersion
            return handlers.values.map { [announcedVersion] handler in { handler(announcedVersion) } }
        }
    }

    private struct State {
        var entries: [ObjectIdentifier: Entry] = [:]
        /// Made on first use and then kept, since closing one takes milliseconds.
        var inotify: (descriptor: Int32, source: any DispatchSourceRead)?
        var poll: (any DispatchSourceTimer)?
    }

    static let shared: CommitMonitor = CommitMonitor()
    private static let pollInterval: DispatchTimeInterval = .seconds(1)

    private let queue: DispatchQueue = DispatchQueue(label: "ObjectDB commit monitor")
    private let state: Guarded<State> = Guarded(State())

    func add(for watch: ObjectIdentifier, on database: Database, _ handler: @escaping @Sendable (UInt64) -> Void) {
        state.withLock { state in
            let key = ObjectIdentifier(database)
            if state.entries[key] == nil {
                if state.inotify == nil { state.inotify = startInotify() }
                if state.poll == nil { state.poll = startPolling() }
                let path = "/proc/self/fd/\(database.file.descriptor)"
                state.entries[key] = Entry(
                    environment: database.environment,
                    watchDescriptor: inotify_add_watch(state.inotify?.descriptor ?? -1, path, UInt32(IN_ATTRIB)),
                    announcedVersion: database.latestVersion)
            }
            state.entries[key]?.handlers[watch] = handler
        }
    }

    func remove(_ watch: ObjectIdentifier, from database: Database) {
        // The handler is released outside the lock, since what it holds may own other watches.
        _ = state.withLock { state -> Handler? in
            let key = ObjectIdentifier(database)
            let handler = state.entries[key]?.handlers.removeValue(forKey: watch)
            if let entry = state.entries[key], entry.handlers.isEmpty {
                inotify_rm_watch(state.inotify?.descriptor ?? -1, entry.watchDescriptor)
                state.entries[key] = nil
            }
            if state.entries.isEmpty { state.poll.take()?.cancel() }
            return handler
        }
    }

    func wakeWatchers(of database: Database) {
        let handlers = state.withLock { $0.entries[ObjectIdentifier(database)]?.announce() ?? [] }
        for handler in handlers { handler() }
    }

    private func announceNewVersions() {
        let handlers = state.withLock { state in
            let changed = state.entries.filter {
                $0.value.environment.latestVersion > $0.value.announcedVersion
            }
            return changed.keys.flatMap { state.entries[$0]?.announce() ?? [] }
        }
        for handler in handlers { handler() }
    }

    private func startInotify() -> (descriptor: Int32, source: any DispatchSourceRead)? {
        let descriptor = inotify_init1(O_NONBLOCK | O_CLOEXEC)
        guard descriptor >= 0 else { return nil }
        let source = DispatchSource.makeReadSource(fileDescriptor: descriptor, queue: queue)
        source.setEventHandler { [self] in
            // The events say nothing that the files' versions do not.
            var events: [UInt8] = Array(repeating: 0, count: 1024)
            while read(descriptor, &events, events.count) == events.count {}
            announceNewVersions()
        }
        source.activate()
        return (descriptor, source)
    }

    private func startPolling() -> any DispatchSourceTimer {
        let timer = DispatchSource.makeTimerSource(queue: queue)
        timer.schedule(deadline: .now() + Self.pollInterval, repeating: Self.pollInterval, leeway: .milliseconds(100))
        timer.setEventHandler { [self] in announceNewVersions() }
        timer.activate()
        return timer
    }
}
