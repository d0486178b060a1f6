internal import CLMDB
import Foundation
import Synchronization

/// An open LMDB environment. A process must have only one for each file, which ``Database`` sees to.
///
/// `@unchecked Sendable`: LMDB allows any thread to use an environment. While it is open, only atomics and guarded
/// values change.
final class Environment: @unchecked Sendable {
    /// How much of the map the newest commit takes, free pages included.
    struct Extent {
        let size: Int
        let mapSize: Int
        let pageSize: Int
    }

    let path: String
    let isWritable: Bool
    let isInMemory: Bool
    /// LMDB's descriptor of the data file.
    let descriptor: Int32
    let readerTable: ReaderTable
    private(set) var handle: OpaquePointer?
    private(set) var keyspaces: [UInt32] = []
    /// The writes of this process that are open or being flushed. One may begin just before the last is counted out.
    let writerCount: Atomic<Int> = Atomic(0)

    private let pageSize: Int
    /// Nil if no other process can have the file open.
    private let sharedFile: DataFile?
    private let lockFile: LockFile?
    private let writeLock: SharedLock
    /// Whether a commit that failed may have left its meta page on the disk all the same.
    private let hasCommitInDoubt: Atomic<Bool> = Atomic(false)
    /// Until our first write, the newest commit may be one that failed in a process that has closed the file since.
    private let hasInheritedCommit: Atomic<Bool> = Atomic(true)
    /// Readers without a lock file cannot arrive while we have the file open, so once they are gone this stays false.
    private let mayHaveUnlistedReaders: Atomic<Bool> = Atomic(true)
    /// Those of the newest version that has been read, so that its transactions verify each page once between them.
    private let latestPages: Guarded<VersionPages?> = Guarded(nil)
    /// What was wrong with the list of free pages at opening. A write would overwrite data by it.
    private var freeListDamage: DatabaseError?

    /// Takes over an open handle and its lock file, and closes them if it throws.
    init(
        _ handle: OpaquePointer, path: String, creating: Bool, sharing file: DataFile? = nil, lockFile: LockFile? = nil
    ) throws(DatabaseError) {
        var flags: UInt32 = 0
        var descriptor: Int32 = -1
        var statistics = MDB_stat()
        mdb_env_get_flags(handle, &flags)
        mdb_env_get_fd(handle, &descriptor)
        mdb_env_stat(handle, &statistics)
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        self.descriptor = descriptor
        self.handle = handle
        self.path = path
        self.lockFile = lockFile
        sharedFile = file
        pageSize = Int(statistics.ms_psize)
        isWritable = flags & UInt32(MDB_RDONLY) == 0
        isInMemory = flags & UInt32(MDB_NOSYNC) != 0
        readerTable = ReaderTable(of: handle, path: path, lockFile: lockFile)
        writeLock = SharedLock(byte: LockFile.writeLockByte, waiters: LockFile.waitersByte, of: lockFile?.locks)
        AddressSpace.mapCount.add(1, ordering: .relaxed)

        try openKeyspaces(creating: creating)
        try readFreeList()
        guard let file else { return }
        if lockFile != nil, !readerTable.exists { throw DatabaseError(code: EROFS, action: "use", path: file.lockPath) }
        // Whoever retracted a commit may not have been able to sync that.
        if isWritable, try MetaPage.showsRetraction(in: file, pageSize: pageSize) {
            hasCommitInDoubt.store(true, ordering: .relaxed)
        }
        try file.announcePresence(lockFile: lockFile?.inode)
    }

    deinit {
        close()
    }

    /// Call only when no transaction is left, and for a shared file under its opening lock.
    func close() {
        guard let handle = handle.take() else { return }
        sharedFile?.withdrawPresence()
        readerTable.close()
        mdb_env_close(handle)
        lockFile?.close()
        AddressSpace.mapCount.subtract(1, ordering: .relaxed)
    }

    /// The number of the newest commit, by any process. It may be a moment before readers can see it.
    var latestVersion: UInt64 {
        var info = MDB_envinfo()
        mdb_env_info(handle, &info)
        return UInt64(info.me_last_txnid)
    }

    var extent: Extent {
        var info = MDB_envinfo()
        mdb_env_info(handle, &info)
        return Extent(size: (info.me_last_pgno + 1) * pageSize, mapSize: info.me_mapsize, pageSize: pageSize)
    }

    /// Whoever reads the oldest version, in any process. Every page freed since then has to be kept.
    var oldestReader: OpenReader? { readerTable.openReaders.min { $0.version < $1.version } }

    // MARK: Reading

    /// Starts reading the newest commit.
    func beginRead() throws(DatabaseError) -> Transaction {
        let latest = latestVersion
        var reader = try makeReader()
        // Readers lag while a commit is being flushed. If the writer dies just then, they lag until the next write.
        // A slow disk gets half a second. A free write lock cuts that short, though not at once: a writer of the first
        // release does not take it, and we could find ourselves waiting behind the write after that one.
        for waits in 1...100 {
            guard reader.version < latest, writerCount.load(ordering: .acquiring) == 0,
                !hasCommitInDoubt.load(ordering: .relaxed)
            else { break }
            if waits > 15, isWritable, writeLock.tryLock() {
                if let writer = try? beginLockedWrite() { mdb_txn_abort(writer) }
                writeLock.unlock()
                return try makeReader()
            }
            usleep(UInt32(100 * waits))
            reader = try makeReader()
        }
        return reader
    }

    /// The pages of the version that a transaction reads or is made on. It must not have changed anything.
    func pages(of version: UInt64, in transaction: OpaquePointer) throws(DatabaseError) -> VersionPages {
        let directory = try VersionPages.directory(of: transaction, pageSize: pageSize, path: path)
        let known = latestPages.withLock { $0 }
        if let known, known.version == version, known.directory.start == directory.start { return known }
        let pages = try VersionPages(version: version, directory: directory, in: self)
        if version >= known?.version ?? 0 { latestPages.withLock { $0 = pages } }
        return pages
    }

    private func makeReader() throws(DatabaseError) -> Transaction {
        let reader = try readerTable.begin()
        do {
            return try Transaction(reader, of: self)
        } catch {
            readerTable.end(reader)
            throw error
        }
    }

    /// Verifies the list of free pages, and keeps the version that was found at opening from leading to any of them.
    ///
    /// Later versions do without, since reading the list would add its length to the cost of every commit.
    private func readFreeList() throws(DatabaseError) {
        let reader = try makeReader()
        defer { reader.abort() }
        let free: FreePages?
        do {
            free = try FreePages(of: reader.pages)
        } catch {
            freeListDamage = error
            return
        }
        guard free?.contains(reader.pages.directory.number) != true else {
            throw reader.damage("its header leads to a page that is free")
        }
        latestPages.withLock { $0 = VersionPages(reader.pages, excluding: free) }
    }

    // MARK: Writing

    /// Waits for the write lock. The write must end on this thread.
    func beginWrite() throws(DatabaseError) -> Transaction {
        try checkThatWritingIsAllowed()
        try readerTable.prepareForWrite()
        try writeLock.lock()
        do throws(DatabaseError) {
            let writer = try beginLockedWrite()
            do {
                let transaction = try Transaction(writer, of: self, isWrite: true)
                writerCount.add(1, ordering: .releasing)
                return transaction
            } catch {
                mdb_txn_abort(writer)
                throw error
            }
        } catch {
            writeLock.unlock()
            throw error
        }
    }

    /// Keeps other processes from writing between the writes that `body` makes on this thread.
    func holdingWriteLock<Result>(_ body: () throws(DatabaseError) -> Result) throws(DatabaseError) -> Result {
        try checkThatWritingIsAllowed()
        return try writeLock.withLock(body)
    }

    /// Ends a write and releases the write lock, on the thread that holds it.
    /// - Returns: LMDB's result.
    func endWrite(_ writer: OpaquePointer, committing: Bool) -> Int32 {
        defer {
            writeLock.unlock()
            writerCount.subtract(1, ordering: .releasing)
        }
        guard committing else {
            mdb_txn_abort(writer)
            return 0
        }
        let code = mdb_txn_commit(writer)
        // LMDB's own codes are negative, and come before it writes anything.
        if code > 0, sharedFile != nil {
            hasCommitInDoubt.store(true, ordering: .relaxed)
            // This retracts the commit before other processes write. If it fails, our next write tries again.
            if let next = try? beginLockedWrite() { mdb_txn_abort(next) }
        }
        return code
    }

    private func checkThatWritingIsAllowed() throws(DatabaseError) {
        guard isWritable else { throw DatabaseError(code: EACCES, action: "write to", path: path) }
        if let freeListDamage { throw freeListDamage }
        guard mayHaveUnlistedReaders.load(ordering: .relaxed) else { return }
        guard try sharedFile?.isReadWithoutLockFile != true else {
            throw DatabaseError(
                .alreadyOpen,
                "Cannot write to '\(path)': another process is reading it without the lock file, as on a read-only "
                    + "mount, and a write could overwrite what it reads. Close it there, or mount its volume read-write."
            )
        }
        mayHaveUnlistedReaders.store(false, ordering: .relaxed)
    }

    /// Begins LMDB's write. The caller holds the write lock.
    private func beginLockedWrite() throws(DatabaseError) -> OpaquePointer {
        let writer = try Self.beginTransaction(in: handle, flags: 0, path: path)
        do {
            try settleMetaPages(before: UInt64(mdb_txn_id(writer)))
            return writer
        } catch {
            mdb_txn_abort(writer)
            throw error
        }
    }

    /// Makes the meta pages on the disk agree with those in memory, which a failed commit may have left otherwise.
    ///
    /// The next write reuses that commit's pages. A crash must not find its meta page on the disk, pointing at them.
    private func settleMetaPages(before version: UInt64) throws(DatabaseError) {
        guard let sharedFile else { return }
        if hasInheritedCommit.load(ordering: .relaxed) {
            try MetaPage.rewrite(version - 1, in: sharedFile, pageSize: pageSize)
            hasInheritedCommit.store(false, ordering: .relaxed)
        }
        // A page that is ahead of the lock file is another process's failed commit.
        if latestVersion >= version { hasCommitInDoubt.store(true, ordering: .relaxed) }
        guard hasCommitInDoubt.load(ordering: .relaxed) else { return }
        try MetaPage.retract(version, in: sharedFile, pageSize: pageSize)
        let code = mdb_env_sync(handle, 1)
        guard code == 0 else { throw DatabaseError(code: code, action: "write to", path: path) }
        hasCommitInDoubt.store(false, ordering: .relaxed)
    }

    // MARK: LMDB's transactions

    /// Begins a transaction. The caller holds our lock around the mutex that LMDB takes for it.
    static func beginTransaction(in handle: OpaquePointer?, flags: Int32, path: String) throws(DatabaseError)
        -> OpaquePointer
    {
        var transaction: OpaquePointer?
        var code = mdb_txn_begin(handle, nil, UInt32(flags), &transaction)
        // A failed write of a meta page harms no reader, and `settleMetaPages` mends it for writers.
        if code == MDB_PANIC, objectdb_clear_fatal_error(handle) {
            code = mdb_txn_begin(handle, nil, UInt32(flags), &transaction)
        }
        guard code == 0, let transaction else {
            throw DatabaseError(code: code, action: flags == 0 ? "write to" : "read", path: path)
        }
        return transaction
    }

    private func openKeyspaces(creating: Bool) throws(DatabaseError) {
        let transaction = try creating ? Self.beginTransaction(in: handle, flags: 0, path: path) : readerTable.begin()
        for keyspace in Keyspace.allCases {
            var number: MDB_dbi = 0
            let code = mdb_dbi_open(transaction, keyspace.name, creating ? UInt32(MDB_CREATE) : 0, &number)
            guard code == 0 else {
                mdb_txn_abort(transaction)
                throw DatabaseError(code: code, action: "open", path: path)
            }
            keyspaces.append(number)
        }
        let code = mdb_txn_commit(transaction)
        guard code == 0 else { throw DatabaseError(code: code, action: "open", path: path) }
    }
}
