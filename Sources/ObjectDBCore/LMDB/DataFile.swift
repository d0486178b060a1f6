internal import CLMDB
import Foundation

/// Our own descriptor on a database file, and the two locks that LMDB needs around it.
///
/// - The *opening lock* (`flock`) is held through every open and close. Without it, one process's failing open can
///   reset LMDB's lock table under another's commits.
/// - The *presence lock* (an open-file-description lock) is held, shared, for as long as the file is open. Its offset
///   is the inode of the lock file in use, so a newcomer can tell whether it would share the others' lock table.
final class DataFile: Sendable {
    struct Identity: Hashable, Sendable {
        let device: UInt64
        let inode: UInt64

        init(_ status: stat) {
            device = UInt64(status.st_dev)
            inode = UInt64(status.st_ino)
        }

        init?(path: String) {
            // Once a file's times have been asked for, the next write to it dirties its inode, and so slows a commit.
            var brief = statx()
            var status = stat()
            if statx(AT_FDCWD, path, 0, STATX_INO, &brief) == 0 {
                status.st_dev = objectdb_device(brief.stx_dev_major, brief.stx_dev_minor)
                status.st_ino = ino_t(brief.stx_ino)
            } else if stat(path, &status) != 0 {
                // Some sandboxes refuse the newer call, so its failure alone says nothing.
                return nil
            }
            self.init(status)
        }
    }

    static let lockSuffix: String = "-lock"

    // Swift's Glibc module hides F_OFD_GETLK and F_OFD_SETLK.
    private static let getLock: Int32 = 36
    private static let setLock: Int32 = 37

    /// The path with symbolic links resolved, so that every opener finds the same lock file.
    let path: String
    let identity: Identity
    let isWritable: Bool
    let descriptor: Int32

    var lockPath: String { path + Self.lockSuffix }
    /// Where a file that is to replace this one is built.
    var draftPath: String { path + "-new" }

    private init(descriptor: Int32, path: String, isWritable: Bool) throws(DatabaseError) {
        var status = stat()
        guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
            close(descriptor)
            let what = status.st_mode & S_IFMT == S_IFDIR ? "a directory" : "not a regular file"
            throw DatabaseError(.fileAccess, "Cannot open '\(path)': it is \(what).")
        }
        self.descriptor = descriptor
        self.path = path
        self.isWritable = isWritable
        identity = Identity(status)
    }

    /// Opens the file, for writing if that is allowed. With `creating`, a missing file is made, empty.
    convenience init(path: String, creating: Bool) throws(DatabaseError) {
        reserveStandardDescriptors()
        // O_NONBLOCK keeps a FIFO at the path from hanging us.
        let flags = O_CLOEXEC | O_NONBLOCK
        var descriptor = open(path, flags | O_RDWR | (creating ? O_CREAT : 0), 0o600)
        let failure = errno
        let isWritable = descriptor >= 0
        if !isWritable, [EACCES, EPERM, EROFS].contains(failure) { descriptor = open(path, flags | O_RDONLY) }
        guard descriptor >= 0 else { throw DatabaseError(code: failure, action: "open", path: path) }
        let resolved = realpath(path, nil)
        defer { free(resolved) }
        try self.init(
            descriptor: descriptor, path: resolved.map { String(cString: $0) } ?? path, isWritable: isWritable)
    }

    /// Makes a file that exists only in memory, and links `path` to it.
    convenience init(inMemoryAt path: String) throws(DatabaseError) {
        reserveStandardDescriptors()
        let closeOnExec: UInt32 = 1
        let descriptor = memfd_create("objectdb", closeOnExec)
        guard descriptor >= 0 else { throw DatabaseError(code: errno, action: "create", path: path) }
        try self.init(descriptor: descriptor, path: path, isWritable: true)
        guard symlink("/proc/self/fd/\(descriptor)", path) == 0 else {
            throw DatabaseError(code: errno, action: "create", path: path)
        }
    }

    deinit {
        // A child between fork and exec shares the descriptor, and would keep the lock past our close.
        var release = Self.range(F_UNLCK, from: 0, length: 0)
        _ = fcntl(descriptor, Self.setLock, &release)
        close(descriptor)
    }

    var size: Int {
        var status = stat()
        return fstat(descriptor, &status) == 0 ? Int(status.st_size) : 0
    }

    /// False once the file has been deleted, moved or replaced.
    var isStillAtPath: Bool { Identity(path: path) == identity }

    /// Sets the modification time, which wakes the processes that watch the file. It costs the next commit a write of
    /// the inode, so it is left out while no other process has the file open.
    func touch() {
        if (try? isOpenElsewhere) != false { futimens(descriptor, nil) }
    }

    /// Reads up to `count` bytes without the memory map, so that a short file cannot raise a signal.
    func read(at offset: Int, count: Int) -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: count) { buffer, length in
            length = max(0, pread(descriptor, buffer.baseAddress, count, off_t(offset)))
        }
    }

    func withOpeningLock<Result>(_ body: () throws(DatabaseError) -> Result) throws(DatabaseError) -> Result {
        while flock(descriptor, LOCK_EX) != 0 {
            guard errno == EINTR else { throw DatabaseError(code: errno, action: "lock", path: path) }
        }
        defer { flock(descriptor, LOCK_UN) }
        return try body()
    }

    /// Makes sure that the lock file about to be used is the one that every other opener of this file uses.
    /// - Returns: Whether no one else has the file open.
    func prepareLockFile() throws(DatabaseError) -> Bool {
        guard let offset = try otherPresence(from: 1) else {
            // Whoever still uses this lock file has an earlier file of the same name open.
            unlink(lockPath)
            return true
        }
        guard offset == presenceOffset else {
            throw DatabaseError(
                .incompatibleLockFile,
                "Cannot open '\(path)': it is open elsewhere under another name, or its lock file was removed. "
                    + "Close it everywhere and try again.")
        }
        return false
    }

    /// Whether anyone else has announced their presence. Only under the opening lock does the answer last.
    var isOpenElsewhere: Bool {
        get throws(DatabaseError) { try otherPresence(from: 0) != nil }
    }

    func announcePresence(usingLockFile: Bool) throws(DatabaseError) {
        var presence = Self.range(F_RDLCK, from: usingLockFile ? presenceOffset : 0, length: 1)
        guard fcntl(descriptor, Self.setLock, &presence) == 0 else {
            throw DatabaseError(code: errno, action: "lock", path: path)
        }
    }

    /// Writes a durable copy at `destination`, if this is a database. No one may be writing to it.
    func copy(to destination: String) throws(DatabaseError) {
        try FileInspection.verify(self)
        let copy = try DataFile(path: destination, creating: true)
        var offset = 0
        while offset < size {
            let bytes = read(at: offset, count: 1 << 20)
            let written = bytes.isEmpty ? 0 : write(copy.descriptor, bytes, bytes.count)
            guard written > 0 else { throw DatabaseError(code: errno, action: "copy", path: path) }
            offset += written
        }
        guard fsync(copy.descriptor) == 0 else { throw DatabaseError(code: errno, action: "copy", path: path) }
    }

    /// Gives another file this one's owner and permissions, as far as that is allowed.
    func lendAccess(to other: String) {
        var status = stat()
        guard fstat(descriptor, &status) == 0 else { return }
        if lchown(other, status.st_uid, status.st_gid) != 0 { lchown(other, .max, status.st_gid) }
        fchmodat(AT_FDCWD, other, status.st_mode & 0o666, AT_SYMLINK_NOFOLLOW)
    }

    /// The presence lock of some other opener, from `offset` on.
    private func otherPresence(from offset: off_t) throws(DatabaseError) -> off_t? {
        var probe = Self.range(F_WRLCK, from: offset, length: 0)
        guard fcntl(descriptor, Self.getLock, &probe) == 0 else {
            throw DatabaseError(code: errno, action: "lock", path: path)
        }
        return probe.l_type == F_UNLCK ? nil : probe.l_start
    }

    /// Zero when there is no lock file. The lock file is only ever examined: closing it would drop LMDB's locks.
    private var presenceOffset: off_t {
        Identity(path: lockPath).map { off_t($0.inode % (1 << 62)) + 1 } ?? 0
    }

    private static func range(_ type: Int32, from start: off_t, length: off_t) -> flock {
        flock(l_type: Int16(type), l_whence: Int16(SEEK_SET), l_start: start, l_len: length, l_pid: 0)
    }
}
