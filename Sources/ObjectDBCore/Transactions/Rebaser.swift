import Synchronization

/// Keeps readers of old versions from making a file grow.
///
/// LMDB reuses no page that was freed after the oldest version that anyone reads. So a snapshot that lags is *rebased*:
/// its own values of the keys that have changed are copied into memory, and it reads the rest from the newest version.
final class Rebaser: Sendable {
    /// A round runs after this many commits, and moves the snapshots whose pages are at least half as far behind.
    let interval: Atomic<UInt64> = Atomic(32)
    private let holds: Guarded<[ObjectIdentifier: VersionHold]> = Guarded([:])
    private let lastRound: Atomic<UInt64> = Atomic(0)
    private let isRunning: Atomic<Bool> = Atomic(false)

    func add(_ hold: VersionHold) {
        holds.withLock { $0[ObjectIdentifier(hold)] = hold }
    }

    func remove(_ hold: VersionHold) {
        holds.withLock { $0[ObjectIdentifier(hold)] = nil }
    }

    /// Call after commits, on any thread. Outside a round it costs nothing.
    /// - Parameter database: Nil if it is being closed.
    func didSee(_ version: UInt64, of database: @autoclosure () -> Database?) {
        let interval = interval.load(ordering: .relaxed)
        guard version >= lastRound.load(ordering: .relaxed) + interval,
            !isRunning.exchange(true, ordering: .acquiring)
        else { return }
        defer { isRunning.store(false, ordering: .releasing) }
        lastRound.store(version, ordering: .relaxed)
        let lagging = holds.withLock { Array($0.values) }.filter {
            $0.position.map { $0.footing.reader.version + interval / 2 <= version } == true
        }
        // If the file cannot be read, the snapshots stay as they are, which costs only space.
        if !lagging.isEmpty, let newest = try? database()?.beginRead() { rebase(lagging, onto: newest) }
    }

    private func rebase(_ holds: [VersionHold], onto newest: Transaction) {
        // Snapshots of one version share their footing, and those on the same pages share the work.
        var footings: [UInt64: Footing] = [:]
        var differences: [UInt64: Overlay?] = [:]
        for hold in holds {
            guard let (version, old) = hold.position, old.reader.version < newest.version else { continue }
            if footings[version] == nil, case let values = old.oldValues ?? OldValues(), values.canFollow {
                let changes = differences[old.reader.version] ?? (try? Self.values(of: old.reader, changedIn: newest))
                differences[old.reader.version] = .some(changes)
                values.keep(changes)
                footings[version] = Footing(changes == nil ? old.reader : newest, under: values)
            }
            if let footing = footings[version] { hold.offer(footing, for: version) }
        }
        VersionHold.moveIdle(holds)
    }

    /// Nil if they are too many to keep.
    private static func values(of old: Transaction, changedIn new: Transaction) throws(DatabaseError) -> Overlay? {
        let values = Overlay()
        // A journal entry names its commit, so one that has been overwritten reads as missing.
        for keyspace in Keyspace.contents {
            try old.tree(of: keyspace).forEachKey(differingIn: new.tree(of: keyspace)) { key throws(DatabaseError) in
                guard values.size < OldValues.sizeLimit else { return }
                values.record(Overlay.Change(key: key, value: try old.get(key, in: keyspace)), in: keyspace)
            }
        }
        return values.size < OldValues.sizeLimit ? values : nil
    }
}

extension Session {
    /// Lets the session's version be moved off old pages whenever it is not being read.
    ///
    /// From now on, everything that reads the session's tables outside a write has to run in ``Store/reading(_:)``.
    package func permitRebasing() {
        store.permitRebasing()
        database.watchForOldVersions()
        database.rebaser.add(store.hold)
    }

    /// Whether so much has changed since the session's version that it can no longer be rebased.
    package var pinsOldPages: Bool { store.hold.position?.footing.oldValues?.canFollow == false }
}

extension Database {
    /// Has lagging sessions rebased after at most this many commits, which bounds the pages that an idle one keeps.
    package func rebase(atLeastEvery commits: UInt64) {
        rebaser.interval.min(commits, ordering: .relaxed)
    }

    /// A commit in this process runs a round on its own thread, and one in another on the monitor's.
    fileprivate func watchForOldVersions() {
        guard !isWatchingForOldVersions.exchange(true, ordering: .relaxed) else { return }
        CommitMonitor.shared.add(for: ObjectIdentifier(rebaser), on: self) { [rebaser, weak self] version in
            rebaser.didSee(version, of: self)
        }
    }
}
