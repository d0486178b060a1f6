import Glibc

/// Locks on single bytes of an open file, which need not lie within it.
///
/// They are open-file-description locks. The kernel ties them to the descriptor and not to a process or thread id, so
/// they hold between PID namespaces, and end with a process that is killed.
struct ByteLocks {
    // Swift's Glibc module hides F_OFD_GETLK, F_OFD_SETLK and F_OFD_SETLKW.
    private static let test: Int32 = 36
    private static let set: Int32 = 37
    private static let setWaiting: Int32 = 38

    let descriptor: Int32
    let path: String

    /// Takes a shared lock on a byte that no one ever locks exclusively.
    func share(_ byte: off_t) throws(DatabaseError) {
        _ = try apply(Self.set, F_RDLCK, to: byte...byte)
    }

    /// Waits for an exclusive lock. It does not keep out other threads that use this descriptor.
    func lock(_ byte: off_t) throws(DatabaseError) {
        _ = try apply(Self.setWaiting, F_WRLCK, to: byte...byte)
    }

    func tryLock(_ byte: off_t) -> Bool {
        (try? apply(Self.set, F_WRLCK, to: byte...byte)) != nil
    }

    func unlock(_ byte: off_t) {
        _ = try? apply(Self.set, F_UNLCK, to: byte...byte)
    }

    /// Call before closing the descriptor. A child between fork and exec shares it, and would keep the locks.
    func unlockAll() {
        _ = try? apply(Self.set, F_UNLCK, to: 0...(.max - 1))
    }

    /// One of `bytes` that someone else has locked, with a lock of this kind or one that belongs to a process.
    func lockedByte(in bytes: ClosedRange<off_t>) throws(DatabaseError) -> off_t? {
        let found = try apply(Self.test, F_WRLCK, to: bytes)
        return found.l_type == F_UNLCK ? nil : found.l_start
    }

    func isLocked(_ byte: off_t) throws(DatabaseError) -> Bool {
        try lockedByte(in: byte...byte) != nil
    }

    private func apply(_ command: Int32, _ type: Int32, to bytes: ClosedRange<off_t>) throws(DatabaseError) -> flock {
        var request = flock(
            l_type: Int16(type), l_whence: Int16(SEEK_SET), l_start: bytes.lowerBound,
            l_len: bytes.upperBound - bytes.lowerBound + 1, l_pid: 0)
        while fcntl(descriptor, command, &request) != 0 {
            guard errno == EINTR else { throw DatabaseError(code: errno, action: "lock", path: path) }
        }
        return request
    }
}
