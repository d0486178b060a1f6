/// A session's keys and values: those of the version that it reads, or of the write that it has open.
///
/// Changes do not throw. LMDB cannot carry on after one fails, so the first failure is kept for the commit to report,
/// later changes are dropped, and reads go back to the version that the write began on. A lack of room is usually
/// foreseen, and then does not come to that: see `HeldChanges`.
package final class Store {
    /// The version being read. In a write, the one that the write began on.
    package private(set) var snapshot: Transaction
    private(set) var writer: Transaction?
    package internal(set) var failure: DatabaseError? {
        didSet { isWriting = writer != nil || failure != nil }
    }
    /// True also for a write that failed to begin, which has no transaction.
    private(set) var isWriting: Bool = false
    /// The session's rollback count, or -1 while it is suspended. Every read asks, and finds it here with no retain.
    var undisturbedEpoch: Int = 0
    /// Changes whenever bytes returned earlier may have moved. It is never zero.
    private(set) var generation: UInt64 = 1
    let buffer: WriteBuffer = WriteBuffer()
    let changes: ChangeRecorder = ChangeRecorder()
    /// Keeps whatever the open write overwrites, while a migration needs it.
    var savepoint: Savepoint?
    /// What to read in place of the snapshot.
    var source: (any KeyValues)?

    init(snapshot: Transaction) {
        self.snapshot = snapshot
    }

    func use(_ snapshot: Transaction, writer: Transaction? = nil, failure: DatabaseError? = nil) {
        self.snapshot = snapshot
        self.writer = writer
        self.failure = failure
        generation += 1
    }

    /// Changes readers and keeps what is cached. Any two readers of one version see the same bytes at the same places.
    func exchangeReader(for reader: Transaction) {
        snapshot = reader
    }

    /// Call when bytes returned earlier may have moved through no doing of this store.
    func forgetBytes() {
        generation += 1
    }

    /// Writes out the buffered changes. After a failure they stay in memory, where reads still find them.
    func flush() {
        guard failure == nil else { return }
        buffer.flush()
        generation += 1
    }

    /// Writes out enough of them to bring the buffer within its budget.
    func makeRoom() {
        guard failure == nil else { return }
        buffer.makeRoom()
        generation += 1
    }

    func get(_ key: StorageKey, in keyspace: Keyspace) -> Bytes? {
        key.withBytes { key in trappingOnDamage { () throws(DatabaseError) in try current.get(key, in: keyspace) } }
    }

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) -> Transaction.Entry? {
        trappingOnDamage { () throws(DatabaseError) in try current.entry(atOrAfter: key, in: keyspace) }
    }

    func entry(before key: Bytes, in keyspace: Keyspace) -> Transaction.Entry? {
        trappingOnDamage { () throws(DatabaseError) in try current.entry(before: key, in: keyspace) }
    }

    func put(_ value: Bytes, at key: Bytes, in keyspace: Keyspace) {
        change(key, in: keyspace) { writer throws(DatabaseError) in try writer.put(value, at: key, in: keyspace) }
    }

    func put(_ value: Bytes, at key: StorageKey, in keyspace: Keyspace) {
        key.withBytes { put(value, at: $0, in: keyspace) }
    }

    func delete(_ key: Bytes, in keyspace: Keyspace) {
        change(key, in: keyspace) { writer throws(DatabaseError) in try writer.delete(key, in: keyspace) }
    }

    func delete(_ key: StorageKey, in keyspace: Keyspace) {
        key.withBytes { delete($0, in: keyspace) }
    }

    func deleteAll(under prefix: StorageKey, in keyspace: Keyspace) {
        prefix.withBytes { prefix in
            var last = Array(prefix)
            while failure == nil, let key = last.withUnsafeBytes({ entry(atOrAfter: $0, in: keyspace)?.key }),
                key.hasPrefix(prefix)
            {
                last = Array(key)
                last.withUnsafeBytes { delete($0, in: keyspace) }
            }
        }
    }

    var current: any KeyValues { source ?? (failure == nil ? writer ?? snapshot : snapshot) }

    private func change(_ key: Bytes, in keyspace: Keyspace, _ body: (Transaction) throws(DatabaseError) -> Void) {
        generation += 1
        guard failure == nil else { return }
        guard let writer else { trap("The database was changed outside a write.") }
        do {
            try savepoint?.preserve(key, in: keyspace, of: writer)
            try body(writer)
        } catch {
            failure = error
            savepoint?.didFail(with: error)
        }
    }
}
