import Foundation

/// A table's row count and next row key, and the keys that its session issued in writes that were rolled back.
final class RowCounters {
    private struct State: BitwiseCopyable {
        var nextKey: RowKey = 0
        var rowCount: Int64 = 0
    }

    private struct TableIdentity: Hashable {
        let file: UUID
        let table: SchemaID
    }

    /// For each table that this process has added rows to, the key after the last, even if that was rolled back.
    private static let reservedKeys: Guarded<[TableIdentity: RowKey]> = Guarded([:])

    private let identity: TableIdentity
    private let store: Store
    /// Held by the store's caches.
    private var stored: State?
    /// Held by the write buffer.
    private var changed: State?
    /// The keys issued by the open write and those nested in it, even if they were undone. Held by the write.
    private var issued: Range<RowKey>?
    /// Disjoint and in ascending order, each with the session's rollback count while its write was open.
    /// Other threads read it, to compare objects.
    private let rolledBack: Guarded<[(keys: Range<RowKey>, epoch: Int)]> = Guarded([])

    init(table: SchemaID, store: Store, file: UUID) {
        identity = TableIdentity(file: file, table: table)
        self.store = store
    }

    var rowCount: Int { Int(state.rowCount) }

    var nextKey: RowKey { state.nextKey }

    /// The first row of the open write. From there on, chunks may be only in the write buffer.
    var firstBufferedKey: RowKey? { issued?.lowerBound }

    func issueKey() -> RowKey {
        let key = issued?.upperBound ?? max(nextKey, Self.reservedKeys.withLock { $0[identity] } ?? 0)
        change(State(nextKey: key + 1, rowCount: state.rowCount + 1))
        issue(key..<key + 1)
        return key
    }

    /// Makes `key` the next to be issued, unless that would be a step back.
    func skip(to key: RowKey) {
        guard key >= nextKey else { return }
        change(State(nextKey: key, rowCount: state.rowCount))
        issue(key..<key)
    }

    func didDeleteRow() {
        change(State(nextKey: nextKey, rowCount: state.rowCount - 1))
    }

    /// Keeps this process from issuing the open write's keys again, whatever becomes of that write.
    ///
    /// Call it while the write lock is still held, so that the next writer sees it.
    /// - Returns: Those from `first` on, if there are any.
    func reserveKeys(from first: RowKey) -> Range<RowKey>? {
        guard let keys = issued?.clamped(to: first..<RowKey.max), !keys.isEmpty else { return nil }
        Self.reservedKeys.withLock { $0[identity] = max($0[identity] ?? 0, keys.upperBound) }
        return keys
    }

    func didRollBack(_ keys: Range<RowKey>, epoch: Int) {
        rolledBack.withLock { rolledBack in
            // They take the place of those of the writes that were nested in theirs.
            let start = rolledBack.indices.partitionPoint { [rolledBack] in
                rolledBack[$0].keys.lowerBound < keys.lowerBound
            }
            let end = rolledBack.indices.partitionPoint { [rolledBack] in
                rolledBack[$0].keys.lowerBound < keys.upperBound
            }
            rolledBack.replaceSubrange(start..<end, with: [(keys, epoch)])
        }
    }

    func wasRolledBack(_ row: RowKey, since epoch: Int) -> Bool {
        rolledBack.withLock { rolledBack in
            let place = rolledBack.indices.partitionPoint { [rolledBack] in rolledBack[$0].keys.upperBound <= row }
            return place < rolledBack.count && rolledBack[place].keys.contains(row) && rolledBack[place].epoch >= epoch
        }
    }

    private var state: State {
        if let known = changed ?? stored { return known }
        var reader = store.get(StorageKey(identity.table), in: .meta).map(ByteReader.init)
        let state = trappingOnDamage { () throws(DatabaseError) in try reader?.read(raw: State.self) ?? State() }
        store.caches.hold(state, in: self, at: \.stored)
        return state
    }

    private func change(_ state: State) {
        guard changed == nil else {
            changed = state
            return
        }
        // A nested write begins with an empty buffer, so its first change always comes this way.
        let write = store.openWrite
        write.buffer.hold(state, in: self, at: \.changed)
        if write.level.firstKeys[identity.table] == nil {
            write.level.firstKeys[identity.table] = (self, issued?.upperBound ?? 0)
        }
    }

    private func issue(_ keys: Range<RowKey>) {
        guard let first = issued?.lowerBound else { return store.openWrite.lifetime.hold(keys, in: self, at: \.issued) }
        issued = first..<keys.upperBound
    }
}

extension RowCounters: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .counters(identity.table) }

    func flush() {
        withUnsafeBytes(of: state) { store.put($0, at: StorageKey(identity.table), in: .meta) }
        if stored != nil { stored = changed }
    }
}
