import ObjectDBCore
import Synchronization

/// A context's instances for the rows of one store, held weakly. It tells their observers of what others save.
///
/// `@unchecked Sendable`: `lock` guards the state, and another thread touches only an instance's `signals` and class.
final class Registry: @unchecked Sendable {
    private struct Entry {
        weak var model: AnyModel?
    }

    /// Where observers hear of commits when their context has no queue that is known.
    private static let sharedQueue: DispatchQueue = DispatchQueue(label: "ObjectDB.ModelObservation")

    private let lock: NSLock = NSLock()
    /// Held while the context commits, so that no one announces that commit before it is known to be its own.
    private let commitLock: NSLock = NSLock()
    private var entries: [RowID: Entry] = [:]
    private var sweepThreshold: Int = 1024
    private var listeners: [Listener] = []
    /// The last commit that observers know of.
    private var announced: UInt64
    private var watch: CommitWatch?
    private let isCatchUpScheduled: Atomic<Bool> = Atomic(false)

    init(version: UInt64) {
        announced = version
    }

    subscript(row: RowID) -> AnyModel? { lock.withLock { entries[row]?.model } }

    var models: [AnyModel] { lock.withLock { entries.values.compactMap(\.model) } }

    func insert(_ model: AnyModel, at row: RowID) {
        let isFull = lock.withLock {
            entries[row] = Entry(model: model)
            return entries.count > sweepThreshold
        }
        if isFull { makeRoom(for: 0) }
    }

    /// Registers many instances, under one lock and with no rehashing on the way.
    func insert(_ newcomers: [(row: RowID, model: AnyModel)]) {
        makeRoom(for: newcomers.count)
        lock.withLock { for (row, model) in newcomers { entries[row] = Entry(model: model) } }
    }

    /// Drops the entries of released instances if that is due, and lets `count` more come with no rehashing.
    private func makeRoom(for count: Int) {
        // Declared first, so that no object's deinitializer runs under the lock.
        var living: [AnyModel] = []
        lock.withLock {
            guard entries.count + count > sweepThreshold else { return }
            living = entries.values.compactMap(\.model)
            if living.count < entries.count { entries = entries.filter { $0.value.model != nil } }
            sweepThreshold = 2 * entries.count + count + 1024
            entries.reserveCapacity(entries.count + count)
        }
        withExtendedLifetime(living) {}
    }

    func remove(_ row: RowID) {
        lock.withLock { entries[row] = nil }
    }

    func add(_ listener: Listener) {
        lock.withLock { listeners = listeners.filter { !$0.isCancelled } + [listener] }
    }

    // MARK: Telling observers

    /// Has observers told of each commit soon after it, whether or not the context is used.
    func watch(_ store: ModelStore, on queue: DispatchQueue?) {
        let made = store.database.watchCommits { [weak self] in
            guard self?.isCatchUpScheduled.exchange(true, ordering: .acquiringAndReleasing) == false else { return }
            (queue ?? Self.sharedQueue).async { [weak self] in self?.catchUp(with: store) }
        }
        lock.withLock { watch = made }
    }

    /// Commits the session's write without announcing it, since observers heard of its changes as they were made.
    ///
    /// A version that it shares with other writes is announced all the same.
    func commitQuietly(_ session: Session) throws(DatabaseError) {
        commitLock.lock()
        defer { commitLock.unlock() }
        let base = session.version
        guard let commit = try session.commit(), !commit.isShared else { return }
        lock.withLock { if announced == base { announced = commit.version } }
    }

    /// Tells observers of the commits up to the session's, unless that has been done.
    func announce(changesIn session: Session) {
        commitLock.withLock {}
        let news: (after: UInt64, listeners: [Listener])? = lock.withLock {
            guard announced < session.version else { return nil }
            defer { announced = session.version }
            return entries.isEmpty && listeners.isEmpty ? nil : (announced, listeners)
        }
        guard let news else { return }
        let edits = session.edits(after: news.after)
        for (row, model) in instances(touchedBy: edits) {
            guard let signals = model._modelState.signals.load() else { continue }
            for property in model._modelState.type.properties {
                let column = session.table(row.table)?.column(storedAs: property.name)?.id
                let isChanged = edits.map { edits in
                    edits.deleted.contains(row) || column.flatMap { edits.changed[$0] }?.contains(row) == true
                }
                if isChanged != false { signals.change(property.signal) }
            }
        }
        let names = edits?.tables.compactMap { session.table($0)?.schema.name }
        for listener in news.listeners where names?.contains(where: listener.classNames.contains) != false {
            listener.fire()
        }
    }

    private func catchUp(with store: ModelStore) {
        isCatchUpScheduled.store(false, ordering: .releasing)
        let isNeeded = lock.withLock {
            announced < store.database.latestVersion && !(entries.isEmpty && listeners.isEmpty)
        }
        // If the file cannot be read, the context's next fetch says why.
        if isNeeded, let session = try? Session(database: store.database) { announce(changesIn: session) }
    }

    /// The instances of the edited rows, or all if those are not known.
    private func instances(touchedBy edits: Edits?) -> [(RowID, AnyModel)] {
        let rows = edits.map { Set(([$0.deleted] + $0.changed.values).flatMap { $0.members }) }
        return lock.withLock { (rows ?? Set(entries.keys)).compactMap { row in entries[row]?.model.map { (row, $0) } } }
    }
}
