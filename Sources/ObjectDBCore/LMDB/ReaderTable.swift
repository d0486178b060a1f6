internal import CLMDB
import Foundation

/// LMDB's table of readers, in which each read of any process takes a slot.
///
/// `@unchecked Sendable`: `idleLock` guards `idle`, and `tableLock` guards `allocatedSlots`.
final class ReaderTable: @unchecked Sendable {
    /// A later opener cannot raise this, and the slots cost 1 MB of a sparse file.
    static let capacity: UInt32 = 16384
    /// How many slots get their blocks on the disk at a time.
    static let allocationStep: Int = 1020
    private static let idleLimit: Int = 16

    private let environment: OpaquePointer
    private let path: String
    private let lockFile: LockFile?
    private let tableLock: SharedLock
    private var allocatedSlots: Int = ReaderTable.allocationStep
    private let idleLock: NSLock = NSLock()
    /// Reads that have ended but keep their slots. They pin nothing, and begin again without `tableLock`.
    private var idle: [OpaquePointer] = []

    init(of environment: OpaquePointer, path: String, lockFile: LockFile?) {
        self.environment = environment
        self.path = path
        self.lockFile = lockFile
        tableLock = SharedLock(byte: LockFile.readerTableByte, of: lockFile?.locks)
    }

    /// Starts a read of the newest commit that LMDB shows to readers.
    func begin() throws(DatabaseError) -> OpaquePointer {
        if let reader = idleLock.withLock({ idle.popLast() }) {
            if mdb_txn_renew(reader) == 0 { return reader }
            mdb_txn_abort(reader)
        }
        return try tableLock.withLock { () throws(DatabaseError) in
            var info = MDB_envinfo()
            mdb_env_info(environment, &info)
            if info.me_numreaders >= allocatedSlots {
                let wanted = Int(info.me_numreaders) + Self.allocationStep
                try lockFile?.allocate(slots: wanted)
                allocatedSlots = wanted
            }
            if info.me_numreaders == info.me_maxreaders { mdb_reader_check(environment, nil) }
            return try Environment.beginTransaction(in: environment, flags: MDB_RDONLY, path: path)
        }
    }

    func end(_ reader: OpaquePointer) {
        mdb_txn_reset(reader)
        let isKept = idleLock.withLock {
            guard idle.count < Self.idleLimit else { return false }
            idle.append(reader)
            return true
        }
        if !isKept { mdb_txn_abort(reader) }
    }

    /// Gives up the idle slots. Call before the environment is closed.
    func close() {
        for reader in idleLock.withLock({ exchange(&idle, with: []) }) { mdb_txn_abort(reader) }
    }

    /// Frees the slots of killed processes, and makes sure of one for the read that will follow the commit.
    ///
    /// Once a commit is durable, it is too late to report that its writer cannot read it.
    func prepareForWrite() throws(DatabaseError) {
        try removeDeadReaders()
        if idleLock.withLock({ idle.isEmpty }) { end(try begin()) }
    }

    private func removeDeadReaders() throws(DatabaseError) {
        _ = try tableLock.withLock { mdb_reader_check(environment, nil) }
    }

    /// The open reads of all processes that are alive.
    var openReaders: [OpenReader] {
        try? removeDeadReaders()
        return listing.compactMap { fields in
            guard fields.count == 3, let process = Int32(fields[0]), let version = UInt64(fields[2]) else { return nil }
            return OpenReader(process: process, version: version)
        }
    }

    /// Whether any slot has this process's id.
    var namesThisProcess: Bool { listing.contains { $0.first.flatMap { Int32($0) } == getpid() } }

    /// False if LMDB does without a table, as it will unasked when it finds the lock file on a read-only mount.
    var exists: Bool { listing.first != ["(no", "reader", "locks)"] }

    /// The words of each line of LMDB's description: a heading, then a process, a thread and a version for each slot.
    private var listing: [[Substring]] {
        var lines: [String] = []
        withUnsafeMutablePointer(to: &lines) { lines in
            let collect: @convention(c) (UnsafePointer<CChar>?, UnsafeMutableRawPointer?) -> Int32 = { line, lines in
                if let line { lines?.assumingMemoryBound(to: [String].self).pointee.append(String(cString: line)) }
                return 0
            }
            mdb_reader_list(environment, collect, lines)
        }
        return lines.map { $0.split(whereSeparator: \.isWhitespace) }
    }
}
