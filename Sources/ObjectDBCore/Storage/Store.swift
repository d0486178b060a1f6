/// What a session's tables read and change: the keys and values of its current snapshot, or of its open write.
///
/// It holds no data itself. Tables keep one store for life, and the session points it at whatever is current.
package final class Store {
    /// The version being read. In a write, the one that the write began on.
    private(set) var snapshot: Snapshot
    private(set) var write: WriteTransaction?
    /// Holds what has been decoded from the data as it now is.
    private(set) var caches: Lifetime

    /// Changes whenever a read might give another answer than before.
    package private(set) var changeStamp: UInt64 = 0
    /// The `changeStamp` when everything last may have changed at once.
    private(set) var resetStamp: UInt64 = 0
    /// Changes whenever bytes returned earlier may have moved. It is never zero.
    private(set) var generation: UInt64 = 1

    /// How many writes have been rolled back or versions released. A row is known by its key and this count.
    package private(set) var rollbackCount: Int = 0
    /// Rows that were read at a lower `rollbackCount` are no longer to be trusted: their version has been released.
    package private(set) var firstValidEpoch: Int = 0
    /// The `rollbackCount`, or -1 while nothing may be read. Every read asks, and finds it here with no retain.
    private(set) var undisturbedEpoch: Int = 0

    /// The damage that the open write, or an operation that can throw, has met.
    var damage: DatabaseError? {
        didSet { hasMetDamage = damage != nil }
    }
    /// Every read asks, and finds it here with no retain.
    package private(set) var hasMetDamage: Bool = false
    /// How deep in ``reading(_:)`` the operation is that tolerates damage, if there is one.
    var toleratedDepth: Int?

    let encoding: FileEncoding
    /// The owner of the bytes that ``get(_:in:)`` returned last, if they had to be decrypted.
    private(set) var lastPlaintext: Plaintext?
    /// The size of the decrypted chunks that the session's columns keep.
    let keptPlaintext: ChunkCache.Total = ChunkCache.Total()
    let hold: VersionHold = VersionHold()
    private var permitsRebasing: Bool = false

    /// The open write's buffer, which every change counts towards.
    private var buffer: Unmanaged<WriteBuffer>?

    init(snapshot: Snapshot, encoding: FileEncoding) {
        self.encoding = encoding
        self.snapshot = snapshot
        caches = snapshot.caches
    }

    var version: UInt64 { snapshot.version }

    package var isWriting: Bool { buffer != nil }

    /// Whether a call of ``reading(_:)`` is running.
    package var isReading: Bool { hold.isReading }

    package var isSuspended: Bool { undisturbedEpoch < 0 }

    /// Whether a write is open, and reads something that is not on disk.
    var hasUncommittedChanges: Bool { write?.differsFromBase == true }

    /// Why the open write cannot be stored, if it cannot. Reads may then miss what it has changed.
    package var failure: DatabaseError? { damage ?? write?.failure ?? snapshot.view?.failure }

    /// The reader of the snapshot's pages, for work on the file as a whole. After a rebase, they are a later version's.
    var reader: Transaction { snapshot.requireFooting().reader }

    /// Whether the snapshot's pages stay where they are for now.
    var isSafeToRead: Bool { !permitsRebasing || isWriting || hold.isReading }

    var openWrite: WriteTransaction {
        guard let write else { trap("The database was changed outside a write.") }
        return write
    }

    // MARK: Following the session

    /// Starts to read `snapshot`, or `write` on top of it. The caches that were in use end, unless they are handed on.
    func use(_ snapshot: Snapshot, write: WriteTransaction?, caches: Lifetime, isSuspended: Bool) {
        // Any two readers of one version see the same bytes at the same places.
        if self.write != nil || snapshot.version != version { forgetBytes() }
        if permitsRebasing, hold.follow(write == nil ? snapshot : nil) { forgetBytes() }
        if caches !== self.caches { forgetCaches() }
        if write !== self.write { damage = nil }
        self.snapshot = snapshot
        self.write = write
        self.caches = caches
        buffer = write.map { .passUnretained($0.buffer) }
        undisturbedEpoch = isSuspended ? -1 : rollbackCount
    }

    func permitRebasing() {
        permitsRebasing = true
        _ = hold.follow(write == nil ? snapshot : nil)
    }

    /// Call when bytes returned earlier may have moved.
    func forgetBytes() {
        generation += 1
    }

    /// Call when the data has changed in ways that the caches did not follow.
    func forgetCaches() {
        caches.end()
        forgetBytes()
        didReset()
    }

    /// Call when any answer may have changed.
    func didReset() {
        changeStamp += 1
        resetStamp = changeStamp
    }

    /// Makes those who hold rows check them before they next use them.
    /// - Parameter keepingRows: False if none of them is to be trusted again.
    func beginEpoch(keepingRows: Bool) {
        rollbackCount += 1
        if !keepingRows { firstValidEpoch = rollbackCount }
        if !isSuspended { undisturbedEpoch = rollbackCount }
    }

    // MARK: Reading

    /// Runs `body`, during which the snapshot is not rebased, and so the bytes that it reads stay where they are.
    @inline(__always)
    package func reading<Result, Failure>(_ body: () throws(Failure) -> Result) throws(Failure) -> Result {
        beginReading()
        defer { endReading() }
        return try body()
    }

    /// The first half of ``reading(_:)``, for callers in other modules, where that would not be inlined.
    @inline(__always)
    package func beginReading() {
        if hold.beginRead() { forgetBytes() }
        if hasMetDamage { dropWhatDamageReached() }
    }

    @inline(__always)
    package func endReading() {
        hold.endRead()
    }

    /// The bytes last until the next change. In an encrypted file they end with the next call too, unless the caller
    /// keeps ``lastPlaintext``.
    func get(_ key: StorageKey, in keyspace: Keyspace) -> Bytes? {
        key.withBytes { key in
            lookUp { values throws(DatabaseError) in
                guard let stored = try values.get(key, in: keyspace) else { return nil }
                guard let cipher = encoding.cipher else { return stored }
                lastPlaintext = cipher.openCaching(stored, at: key, in: keyspace)
                guard let lastPlaintext else { throw reader.authenticationError(in: keyspace) }
                return lastPlaintext.bytes
            }
        }
    }

    // In an encrypted file, these two give sealed values.

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) -> Transaction.Entry? {
        lookUp { values throws(DatabaseError) in try values.entry(atOrAfter: key, in: keyspace) }
    }

    func entry(before key: Bytes, in keyspace: Keyspace) -> Transaction.Entry? {
        lookUp { values throws(DatabaseError) in try values.entry(before: key, in: keyspace) }
    }

    var current: any KeyValues {
        assert(isSafeToRead)
        return write?.source ?? snapshot.source
    }

    // MARK: Writing

    func put(_ value: Bytes, at key: Bytes, in keyspace: Keyspace) {
        encoding.withSealed(value, at: key, in: keyspace) { openWrite.change(key, to: $0, in: keyspace) }
    }

    func put(_ value: Bytes, at key: StorageKey, in keyspace: Keyspace) {
        key.withBytes { put(value, at: $0, in: keyspace) }
    }

    @inline(never)
    func delete(_ key: Bytes, in keyspace: Keyspace) {
        openWrite.change(key, to: nil, in: keyspace)
    }

    func delete(_ key: StorageKey, in keyspace: Keyspace) {
        key.withBytes { delete($0, in: keyspace) }
    }

    @inline(never)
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

    /// Counts memory that a change in the write buffer takes.
    @inline(__always)
    func didBuffer(_ size: Int) {
        buffer?._withUnsafeGuaranteedRef { $0.size += size }
    }

    /// Call when a change is complete, and no chunk or collection is half way through one.
    /// - Returns: The new `changeStamp`.
    @inline(__always)
    @discardableResult
    func didChange() -> UInt64 {
        changeStamp &+= 1
        if buffer?._withUnsafeGuaranteedRef({ $0.isOverBudget }) == true { write?.makeRoom() }
        return changeStamp
    }
}
