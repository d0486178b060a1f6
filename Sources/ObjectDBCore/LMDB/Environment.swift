internal import CLMDB
import Foundation
import Synchronization

/// An open LMDB environment. A process must have only one for each file, which ``Database`` sees to.
///
/// `@unchecked Sendable`: LMDB allows any thread to use an environment, and nothing changes while it is open.
final class Environment: @unchecked Sendable {
    /// How much of the map the newest commit takes, free pages included.
    struct Extent {
        let size: Int
        let mapSize: Int
        let pageSize: Int
    }

    /// A later opener cannot raise this, and the slots cost 1 MB of a sparse file.
    static let readerLimit: UInt32 = 16384

    /// The map is never resized, since that is unsafe under readers. It costs address space only.
    private static let usualMapSize: Int = 64 << 30

    /// A write past the process's file-size limit raises a signal that kills by default. Catching it leaves an error.
    private static let survivesFileSizeLimit: Void = {
        var current = sigaction()
        sigaction(SIGXFSZ, nil, &current)
        // Unlike ignoring the signal, a handler is not passed on to other programs.
        if current.__sigaction_handler.sa_handler == nil { signal(SIGXFSZ) { _ in } }
    }()

    let path: String
    let isWritable: Bool
    /// False where the lock file could not be made.
    let usesLockFile: Bool
    /// LMDB's descriptor of the data file.
    let descriptor: Int32
    private let pageSize: Int
    private(set) var handle: OpaquePointer?
    private(set) var keyspaces: [UInt32] = []
    /// The writes of this process that are open or being flushed. One may begin just before the last is counted out.
    let writerCount: Atomic<Int> = Atomic(0)

    /// Opens a file that has passed inspection. The caller holds its opening lock.
    /// - Parameter isAlone: Whether no one else has the file open with a lock file.
    convenience init(opening file: DataFile, isAlone: Bool, maximumSize: Int?) throws(DatabaseError) {
        // Without a lock file a writer could overwrite what we read, so that is the last resort.
        let attempts = (file.isWritable ? [0] : []) + [MDB_RDONLY] + (isAlone ? [MDB_RDONLY | MDB_NOLOCK] : [])
        var outcome: (code: Int32, handle: OpaquePointer?) = (0, nil)
        for flags in attempts {
            outcome = Self.open(file.path, flags: flags, fileSize: file.size, maximumSize: maximumSize)
            guard [EACCES, EPERM, EROFS].contains(outcome.code) else { break }
        }
        if outcome.code == EACCES, !isAlone { throw DatabaseError(code: EACCES, action: "use", path: file.lockPath) }
        try self.init(outcome, path: file.path, creating: false)
    }

    /// Opens an inspected file that no one else has open. The caller holds its opening lock until this is released.
    convenience init(reading file: DataFile) throws(DatabaseError) {
        try self.init(
            Self.open(file.path, flags: MDB_RDONLY | MDB_NOLOCK, fileSize: file.size, maximumSize: file.size),
            path: file.path, creating: false)
    }

    /// Makes the keyspaces in a new file, which no one else may know of yet unless it is in memory.
    convenience init(creating path: String, inMemory: Bool, expectedSize: Int = 0, maximumSize: Int? = nil)
        throws(DatabaseError)
    {
        let flags = inMemory ? MDB_NOSYNC : MDB_NOLOCK
        try self.init(
            Self.open(path, flags: flags, fileSize: expectedSize, maximumSize: maximumSize), path: path, creating: true)
    }

    private init(_ opened: (code: Int32, handle: OpaquePointer?), path: String, creating: Bool) throws(DatabaseError) {
        guard let handle = opened.handle else { throw DatabaseError(code: opened.code, action: "open", path: path) }
        var flags: UInt32 = 0
        var descriptor: Int32 = -1
        mdb_env_get_flags(handle, &flags)
        mdb_env_get_fd(handle, &descriptor)
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        var statistics = MDB_stat()
        mdb_env_stat(handle, &statistics)
        pageSize = Int(statistics.ms_psize)
        usesLockFile = flags & UInt32(MDB_NOLOCK) == 0
        self.descriptor = descriptor
        self.handle = handle
        self.path = path
        isWritable = flags & UInt32(MDB_RDONLY) == 0
        try openKeyspaces(creating: creating)
    }

    deinit {
        close()
    }

    /// Call only when no transaction is left.
    func close() {
        mdb_env_close(handle.take())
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
    var oldestReader: OpenReader? { readers.min { $0.version < $1.version } }

    /// Starts reading the newest commit.
    func beginRead() throws(DatabaseError) -> Transaction {
        let latest = latestVersion
        var reader = try Transaction(begin(flags: MDB_RDONLY), of: self)
        // Readers lag while a commit is being flushed. If the writer dies just then, they lag until the next write.
        // Taking the write lock mends that, but could wait behind another write, so a slow disk gets half a second.
        var waits = 0
        while reader.version < latest, waits <= 100, writerCount.load(ordering: .acquiring) == 0 {
            if waits == 100, isWritable {
                mdb_txn_abort(try begin(flags: 0))
            } else {
                usleep(UInt32(100 * (waits + 1)))
            }
            waits += 1
            reader = try Transaction(begin(flags: MDB_RDONLY), of: self)
        }
        return reader
    }

    /// Waits for the write lock.
    /// - Parameter thread: The thread to hold the lock, when the caller may not be on this one at the write's end.
    func beginWrite(on thread: WriterThread? = nil) throws(DatabaseError) -> Transaction {
        // The readers of a killed process would pin their pages for ever.
        mdb_reader_check(handle, nil)
        let writer = try WriterThread.run(on: thread) { () throws(DatabaseError) in try begin(flags: 0) }
        writerCount.add(1, ordering: .releasing)
        return Transaction(writer, of: self, isWrite: true, lockHolder: thread)
    }

    private func begin(flags: Int32) throws(DatabaseError) -> OpaquePointer {
        var transaction: OpaquePointer?
        var code = mdb_txn_begin(handle, nil, UInt32(flags), &transaction)
        if code == MDB_READERS_FULL {
            mdb_reader_check(handle, nil)
            code = mdb_txn_begin(handle, nil, UInt32(flags), &transaction)
        }
        guard code == 0, let transaction else {
            throw DatabaseError(code: code, action: flags == 0 ? "write to" : "read", path: path)
        }
        return transaction
    }

    private func openKeyspaces(creating: Bool) throws(DatabaseError) {
        let transaction = try begin(flags: creating ? 0 : MDB_RDONLY)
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

    /// Halves the map until it fits the address space, with a fresh handle each time: a failed one is unusable.
    private static func open(_ path: String, flags: Int32, fileSize: Int, maximumSize: Int?) -> (
        code: Int32, handle: OpaquePointer?
    ) {
        _ = survivesFileSizeLimit
        var mapSize = maximumSize ?? max(usualMapSize, 4 * fileSize)
        while true {
            var handle: OpaquePointer?
            var code = mdb_env_create(&handle)
            guard code == 0 else { return (code, nil) }
            mdb_env_set_maxdbs(handle, MDB_dbi(Keyspace.allCases.count))
            mdb_env_set_maxreaders(handle, readerLimit)
            mdb_env_set_mapsize(handle, mapSize)
            code = mdb_env_open(handle, path, UInt32(flags | MDB_NOSUBDIR | MDB_NOTLS), 0o600)
            if code == 0 { return (0, handle) }
            mdb_env_close(handle)
            mapSize /= 2
            // Valgrind refuses a large map with EINVAL.
            guard code == ENOMEM || code == EINVAL, mapSize >= max(fileSize, 16 << 20) else { return (code, nil) }
        }
    }
}
