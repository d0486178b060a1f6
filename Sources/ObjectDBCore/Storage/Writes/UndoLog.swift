/// What the keys that a nested write has changed held before it.
///
/// LMDB's own nested transactions cannot spill to disk, and so fail inside a large write.
final class UndoLog {
    /// A value of this size is worth a second search, to see whether it has to be copied.
    private static let longValue: Int = 4096

    private var overlays: [Keyspace: Overlay] = [:]

    /// Call before each change to `current`.
    /// - Parameter base: The version that the outermost write began on. Its values last as long as that write.
    func note(_ key: Bytes, in keyspace: Keyspace, of current: any KeyValues, base: any KeyValues)
        throws(DatabaseError)
    {
        let overlay = overlay(for: keyspace)
        guard overlay.change(at: key) == nil else { return }
        let value = try current.get(key, in: keyspace)
        if let value, value.count >= Self.longValue, try base.get(key, in: keyspace)?.baseAddress == value.baseAddress {
            overlay.record(Overlay.Change(key: key, borrowing: value))
        } else {
            overlay.record(Overlay.Change(key: key, value: value))
        }
    }

    /// Takes over the log of a write that was nested in this one, and has been committed.
    func absorb(_ inner: UndoLog) {
        inner.forEachChange { change, keyspace in
            let overlay = overlay(for: keyspace)
            if overlay.change(at: change.key) == nil { overlay.record(change) }
        }
    }

    /// Passes `body` the changes that put everything back.
    func forEachChange(_ body: (Overlay.Change, Keyspace) -> Void) {
        for keyspace in Keyspace.allCases {
            guard let overlay = overlays[keyspace] else { continue }
            for change in overlay.all { body(change, keyspace) }
        }
    }

    private func overlay(for keyspace: Keyspace) -> Overlay {
        if let overlay = overlays[keyspace] { return overlay }
        let overlay = Overlay()
        overlays[keyspace] = overlay
        return overlay
    }
}
