import Glibc

// The two locks that every opener takes on the data file.
//
// - The *opening lock* (`flock`) is held through every open and close. Without it, one process's failing open can
//   reset LMDB's lock table under another's commits.
// - The *presence lock* is held, shared, for as long as the file is open. Its byte follows from the inode of the lock
//   file in use, so a newcomer can tell whether it would share the others' lock table.

extension DataFile {
    private static let presenceWithoutLockFile: off_t = 0
    private static let presencesWithLockFile: ClosedRange<off_t> = 1...(1 << 62)
    /// The first release writes under readers that have no lock file. It takes this byte for a foreign lock file's, and
    /// so stays out.
    private static let barrier: off_t = presencesWithLockFile.upperBound + 2

    static func presence(ofLockFile inode: UInt64) -> off_t { off_t(inode % (1 << 62)) + 1 }

    func withOpeningLock<Result>(_ body: () throws(DatabaseError) -> Result) throws(DatabaseError) -> Result {
        while flock(descriptor, LOCK_EX) != 0 {
            guard errno == EINTR else { throw DatabaseError(code: errno, action: "lock", path: path) }
        }
        defer { flock(descriptor, LOCK_UN) }
        return try body()
    }

    /// Runs `body` under the opening lock of the file that is at `path`, which makes everyone else wait for the outcome.
    static func holding<Result>(
        _ path: String, creating: Bool, _ body: (DataFile) throws(DatabaseError) -> Result
    ) throws(DatabaseError) -> Result {
        while true {
            let file = try DataFile(path: path, creating: creating)
            let result: Result? = try file.withOpeningLock { () throws(DatabaseError) in
                try file.isStillAtPath ? .some(body(file)) : .none
            }
            if let result { return result }
        }
    }

    /// Whether anyone else has announced their presence. Only under the opening lock does the answer last.
    var isOpenElsewhere: Bool {
        get throws(DatabaseError) { try locks.lockedByte(in: 0...Self.barrier) != nil }
    }

    /// The presence of those who have the file open with a lock file, if any do.
    var lockFilePresence: off_t? {
        get throws(DatabaseError) { try locks.lockedByte(in: Self.presencesWithLockFile) }
    }

    /// Whether someone reads the file who is not in LMDB's table of readers.
    var isReadWithoutLockFile: Bool {
        get throws(DatabaseError) { try locks.isLocked(Self.presenceWithoutLockFile) }
    }

    /// - Parameter inode: That of the lock file in use, if there is one.
    func announcePresence(lockFile inode: UInt64?) throws(DatabaseError) {
        if let inode { return try locks.share(Self.presence(ofLockFile: inode)) }
        try locks.share(Self.presenceWithoutLockFile)
        try locks.share(Self.barrier)
    }

    func withdrawPresence() {
        locks.unlockAll()
    }

    var locks: ByteLocks { ByteLocks(descriptor: descriptor, path: path) }
}
