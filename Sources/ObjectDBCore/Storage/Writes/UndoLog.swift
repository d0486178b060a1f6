/// What the keys that a nested write has changed held before it.
///
/// LMDB's own nested transactions cannot spill to disk, and so fail inside a large write.
final class UndoLog {
    /// A value of this size is worth a second search, to see whether it has to be copied.
    private static let longValue: Int = 4096

    /// The changes that put everything back.
    let changes: Overlay = Overlay()
    /// A version whose values stay where they are for as long as the outermost write lasts.
    private let base: Transaction

    init(base: Transaction) {
        self.base = base
    }

    /// Call before each change to `current`.
    func note(_ key: Bytes, in keyspace: Keyspace, of current: any KeyValues) throws(DatabaseError) {
        guard changes.change(at: key, in: keyspace) == nil else { return }
        let value = try current.get(key, in: keyspace)
        if let value, value.count >= Self.longValue, try base.get(key, in: keyspace)?.baseAddress == value.baseAddress {
            changes.record(Overlay.Change(key: key, borrowing: value), in: keyspace)
        } else {
            changes.record(Overlay.Change(key: key, value: value), in: keyspace)
        }
    }

    /// Takes over the log of a write that was nested in this one, and has been committed.
    func absorb(_ inner: UndoLog) {
        inner.changes.forEachChange { change, keyspace in
            if changes.change(at: change.key, in: keyspace) == nil { changes.record(change, in: keyspace) }
        }
    }
}
