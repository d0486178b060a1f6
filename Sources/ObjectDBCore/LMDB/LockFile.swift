import Glibc

/// Our own descriptor on LMDB's lock file, which holds the table of readers and the write mutex.
///
/// Closing any descriptor of that file drops the locks that LMDB has on it. So this is opened before LMDB's and closed
/// after it, both under the opening lock.
struct LockFile {
    // LMDB locks byte 0 while it has the file open, and the byte at its process id. Ours lie beyond all such ids.
    static let writeLockByte: off_t = 1 << 32
    static let readerTableByte: off_t = writeLockByte + 2
    static let waitersByte: off_t = writeLockByte + 4

    private static let headerSize: Int = 256
    private static let slotSize: Int = 64
    /// How long a process that is going may keep one of its locks after the other, in milliseconds.
    private static let partingTime: Int = 1000

    let locks: ByteLocks
    let inode: UInt64

    /// Opens the lock file that the other users of `file` share, or makes one if there are none.
    ///
    /// The caller holds the opening lock.
    /// - Returns: Nil if it cannot be written to, as on a read-only mount, and no one else uses one.
    static func open(for file: DataFile) throws(DatabaseError) -> LockFile? {
        for _ in 0..<partingTime {
            guard let presence = try file.lockFilePresence else { return try create(for: file) }
            guard let inode = try DataFile.Identity(path: file.lockPath)?.inode,
                DataFile.presence(ofLockFile: inode) == presence
            else { break }
            if let shared = try join(at: file.lockPath) { return shared }
            usleep(1000)
        }
        throw DatabaseError(
            .incompatibleLockFile,
            "Cannot open '\(file.path)': it is open elsewhere under another name, or its lock file was removed. "
                + "Close it everywhere and try again. Containers must share its directory, and not just the file.")
    }

    /// Gives blocks on the disk to the first `count` slots of the table, which LMDB leaves sparse.
    ///
    /// LMDB writes to them through a map, where a full disk raises SIGBUS.
    func allocate(slots count: Int) throws(DatabaseError) {
        let wanted = Self.headerSize + count * Self.slotSize
        // A later opener would take a longer file for a longer table than the others have mapped.
        let size = try DataFile.status(of: locks.descriptor, path: locks.path).st_size
        var code = EINTR
        while code == EINTR { code = posix_fallocate(locks.descriptor, 0, size == 0 ? wanted : min(wanted, size)) }
        guard code == 0 else { throw DatabaseError(code: code, action: "use", path: locks.path) }
    }

    func close() {
        locks.unlockAll()
        Glibc.close(locks.descriptor)
    }

    private static func create(for file: DataFile) throws(DatabaseError) -> LockFile? {
        // A lock file vouches for the database's name being on the disk. Without one, the file may have been renamed
        // here by a process that did not live to sync that, and a power cut would take our commits away with it.
        if file.isWritable, try DataFile.Identity(path: file.lockPath) == nil { try file.syncDirectory() }
        // Whoever still uses the old one has an earlier file of the same name open.
        if unlink(file.lockPath) != 0, ![ENOENT, EACCES, EPERM, EROFS, EBUSY].contains(errno) {
            throw DatabaseError(code: errno, action: "replace", path: file.lockPath)
        }
        let made: LockFile
        do {
            made = try LockFile(path: file.lockPath, flags: O_CREAT)
        } catch  where error.kind == .permissionDenied {
            return nil
        }
        return try made.closingOnError { () throws(DatabaseError) in
            // Whoever may write to the file must be able to share its lock file.
            try file.copyPermissions(to: file.lockPath)
            return made
        }
    }

    /// Returns nil if LMDB is not using the file at `path`. The lock file in use may be its twin on another mount.
    private static func join(at path: String) throws(DatabaseError) -> LockFile? {
        let shared: LockFile
        do {
            shared = try LockFile(path: path, flags: 0)
        } catch  where error.kind == .permissionDenied {
            throw DatabaseError(
                .permissionDenied,
                error.message + " Another process has the database open, and could overwrite what is read without the "
                    + "lock file. Make that file writable and its volume read-write, or read a backup.")
        }
        return try shared.closingOnError { () throws(DatabaseError) in
            guard try shared.locks.isLocked(0) else {
                shared.close()
                return nil
            }
            guard try shared.locks.isLocked(off_t(getpid())) else { return shared }
            throw DatabaseError(
                .incompatibleLockFile,
                "Cannot use '\(path)': a process in another PID namespace has the database open with the same process "
                    + "id, \(getpid()), and LMDB could not tell their readers apart. Stop that process first, or let "
                    + "the containers share a PID namespace (`--pid` in Docker, `shareProcessNamespace` in Kubernetes)."
            )
        }
    }

    private init(path: String, flags: Int32) throws(DatabaseError) {
        let descriptor = Glibc.open(path, O_RDWR | O_CLOEXEC | flags, 0o600)
        guard descriptor >= 0 else { throw DatabaseError(code: errno, action: "use", path: path) }
        locks = ByteLocks(descriptor: descriptor, path: path)
        do {
            inode = UInt64(try DataFile.status(of: descriptor, path: path).st_ino)
        } catch {
            Glibc.close(descriptor)
            throw error
        }
    }

    /// Runs `body`, and closes the file if that throws.
    private func closingOnError<Result>(_ body: () throws(DatabaseError) -> Result) throws(DatabaseError) -> Result {
        do {
            return try body()
        } catch {
            close()
            throw error
        }
    }
}
