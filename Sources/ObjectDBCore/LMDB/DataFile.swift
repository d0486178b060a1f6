internal import CLMDB
import Foundation

/// Our own descriptor on a database file, beside LMDB's.
final class DataFile: Sendable {
    struct Identity: Hashable, Sendable {
        let device: UInt64
        let inode: UInt64

        init(_ status: stat) {
            device = UInt64(status.st_dev)
            inode = UInt64(status.st_ino)
        }

        /// Nil if nothing is there.
        init?(path: String) throws(DatabaseError) {
            // Once a file's times have been asked for, the next write to it dirties its inode, and so slows a commit.
            var brief = statx()
            var status = stat()
            if statx(AT_FDCWD, path, 0, STATX_INO, &brief) == 0 {
                status.st_dev = objectdb_device(brief.stx_dev_major, brief.stx_dev_minor)
                status.st_ino = ino_t(brief.stx_ino)
            } else if stat(path, &status) != 0 {
                // Some sandboxes refuse the newer call, so its failure alone says nothing.
                if errno == ENOENT || errno == ENOTDIR { return nil }
                throw DatabaseError(code: errno, action: "examine", path: path)
            }
            self.init(status)
        }
    }

    static let lockSuffix: String = "-lock"

    /// The path with symbolic links resolved, so that every opener finds the same lock file.
    let path: String
    let identity: Identity
    let isWritable: Bool
    let descriptor: Int32

    var lockPath: String { path + Self.lockSuffix }
    /// Where a file that is to replace this one is built.
    var draftPath: String { path + "-new" }

    private init(descriptor: Int32, path: String, isWritable: Bool) throws(DatabaseError) {
        do throws(DatabaseError) {
            let status = try Self.status(of: descriptor, path: path)
            guard status.st_mode & S_IFMT == S_IFREG else {
                let what = status.st_mode & S_IFMT == S_IFDIR ? "a directory" : "not a regular file"
                throw DatabaseError(.fileAccess, "Cannot open '\(path)': it is \(what).")
            }
            identity = Identity(status)
        } catch {
            close(descriptor)
            throw error
        }
        self.descriptor = descriptor
        self.path = path
        self.isWritable = isWritable
    }

    /// Opens the file, for writing if that is allowed. With `creating`, a missing file is made, empty.
    convenience init(path: String, creating: Bool) throws(DatabaseError) {
        reserveStandardDescriptors()
        catchFileSizeSignal()
        // O_NONBLOCK keeps a FIFO at the path from hanging us.
        let flags = O_CLOEXEC | O_NONBLOCK
        var descriptor = open(path, flags | O_RDWR | (creating ? O_CREAT : 0), 0o600)
        let failure = errno
        let isWritable = descriptor >= 0
        if !isWritable, [EACCES, EPERM, EROFS].contains(failure) { descriptor = open(path, flags | O_RDONLY) }
        guard descriptor >= 0 else { throw DatabaseError(code: failure, action: "open", path: path) }
        guard let resolved = realpath(path, nil) else {
            // A file that was deleted just now is for the caller to notice, under the opening lock.
            let failure = errno
            if failure == ENOENT {
                try self.init(descriptor: descriptor, path: path, isWritable: isWritable)
                return
            }
            close(descriptor)
            throw DatabaseError(code: failure, action: "open", path: path)
        }
        defer { free(resolved) }
        try self.init(descriptor: descriptor, path: String(cString: resolved), isWritable: isWritable)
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
        close(descriptor)
    }

    static func status(of descriptor: Int32, path: String) throws(DatabaseError) -> stat {
        var status = stat()
        guard fstat(descriptor, &status) == 0 else { throw DatabaseError(code: errno, action: "examine", path: path) }
        return status
    }

    var size: Int {
        get throws(DatabaseError) { Int(try Self.status(of: descriptor, path: path).st_size) }
    }

    /// False once the file has been deleted, moved or replaced.
    var isStillAtPath: Bool {
        get throws(DatabaseError) { try Identity(path: path) == identity }
    }

    /// Sets the modification time, which wakes the processes that watch the file. It costs the next commit a write of
    /// the inode, so it is left out while no other process has the file open.
    func touch() {
        if (try? isOpenElsewhere) != false { futimens(descriptor, nil) }
    }

    /// Reads up to `count` bytes without the memory map, so that a short file cannot raise a signal.
    func read(at offset: Int, count: Int) throws(DatabaseError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        var length = 0
        while length < count {
            let added = bytes[length...].withUnsafeMutableBytes {
                pread(descriptor, $0.baseAddress, $0.count, off_t(offset + length))
            }
            if added == 0 { break }
            guard added > 0 || errno == EINTR else { throw DatabaseError(code: errno, action: "read", path: path) }
            length += max(added, 0)
        }
        bytes.removeLast(count - length)
        return bytes
    }

    func write(_ bytes: [UInt8], at offset: Int) throws(DatabaseError) {
        var length = 0
        while length < bytes.count {
            let added = bytes[length...].withUnsafeBytes {
                pwrite(descriptor, $0.baseAddress, $0.count, off_t(offset + length))
            }
            guard added >= 0 || errno == EINTR else { throw DatabaseError(code: errno, action: "write to", path: path) }
            length += max(added, 0)
        }
    }

    /// Puts the file's contents, owner and permissions on the disk.
    func sync() throws(DatabaseError) {
        guard fsync(descriptor) == 0 else { throw DatabaseError(code: errno, action: "write to", path: path) }
    }

    /// Puts the names in the file's directory on the disk.
    func syncDirectory() throws(DatabaseError) {
        let parent = URL(filePath: path).deletingLastPathComponent().path
        let directory = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        defer { if directory >= 0 { close(directory) } }
        if directory >= 0, fsync(directory) == 0 { return }
        // A directory may allow writing but not reading, and some file systems cannot sync one by itself.
        if errno == EACCES || errno == EINVAL, syncfs(descriptor) == 0 { return }
        throw DatabaseError(
            .fileAccess,
            "Cannot sync the directory '\(parent)' (\(String(cString: strerror(errno)))), so a power cut could undo "
                + "changes to the names in it. Check the disk, and try again.")
    }

    /// Writes a copy at `destination`, if this is a database. No one may be writing to it.
    func copy(to destination: String) throws(DatabaseError) {
        try FileInspection.verify(self)
        try copyBytes(to: destination)
    }

    func copyBytes(to destination: String) throws(DatabaseError) {
        let copy = try DataFile(path: destination, creating: true)
        let step = 1 << 20
        for offset in stride(from: 0, to: try size, by: step) {
            try copy.write(read(at: offset, count: step), at: offset)
        }
    }

    /// Gives another file this one's owner and permissions, as far as that is allowed.
    func copyPermissions(to other: String) throws(DatabaseError) {
        let status = try Self.status(of: descriptor, path: path)
        if lchown(other, status.st_uid, status.st_gid) != 0 { lchown(other, .max, status.st_gid) }
        fchmodat(AT_FDCWD, other, status.st_mode & 0o666, AT_SYMLINK_NOFOLLOW)
    }
}
