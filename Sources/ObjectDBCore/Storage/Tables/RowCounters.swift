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

    /// For each table with a rollback in this process, the key after the last that was rolled back.
    private static let abandonedKeys: Guarded<[TableIdentity: RowKey]> = Guarded([:])

    private let identity: TableIdentity
    private let store: Store
    private var loaded: State?
    private var isChanged: Bool = false
    /// The keys issued by the open write.
    private var issued: Range<RowKey>?
    /// In ascending order, each with the session's rollback count while its write was open.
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
        let key = issued?.upperBound ?? max(nextKey, Self.abandonedKeys.withLock { $0[identity] } ?? 0)
        issued = (issued?.lowerBound ?? key)..<key + 1
        change(State(nextKey: key + 1, rowCount: state.rowCount + 1))
        return key
    }

    /// Makes `key` the next to be issued, unless that would be a step back.
    func skip(to key: RowKey) {
        guard key >= nextKey else { return }
        issued = (issued?.lowerBound ?? key)..<key
        change(State(nextKey: key, rowCount: state.rowCount))
    }

    func didDeleteRow() {
        change(State(nextKey: nextKey, rowCount: state.rowCount - 1))
    }

    func didCommit() {
        issued = nil
    }

    /// Call while the write lock is still held, so that the next writer sees it.
    func willRollBack(epoch: Int) {
        guard let keys = issued.take() else { return }
        rolledBack.withLock { $0.append((keys, epoch)) }
        Self.abandonedKeys.withLock { $0[identity] = max($0[identity] ?? 0, keys.upperBound) }
    }

    func wasRolledBack(_ row: RowKey, since epoch: Int) -> Bool {
        for rollback in rolledBack.withLock({ $0 }).reversed() {
            if rollback.epoch < epoch || rollback.keys.upperBound <= row { break }
            if rollback.keys.contains(row) { return true }
        }
        return false
    }

    private var state: State {
        if let loaded { return loaded }
        var reader = store.get(StorageKey(identity.table), in: .meta).map(ByteReader.init)
        let state = trappingOnDamage { () throws(DatabaseError) in try reader?.read(raw: State.self) ?? State() }
        loaded = state
        return state
    }

    private func change(_ state: State) {
        if !isChanged { store.buffer.enlist(self) }
        isChanged = true
        loaded = state
    }
}

extension RowCounters: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .counters(identity.table) }

    func flush() {
        withUnsafeBytes(of: state) { store.put($0, at: StorageKey(identity.table), in: .meta) }
        isChanged = false
    }

    func discard() {
        loaded = nil
        isChanged = false
    }
}
