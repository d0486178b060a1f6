import Foundation
import Synchronization

/// A database that this process has open. There is one for each file, shared by all its sessions.
package final class Database: Sendable {
    package enum Location: Hashable, Sendable {
        case file(path: String)
        /// Shared by name within the process, and gone when the last user lets go.
        case memory(name: String)
    }

    private enum Identity: Hashable {
        case file(DataFile.Identity)
        case memory(String)
    }

    /// An entry without a database is one that is being closed.
    private struct Registration {
        weak var database: Database?
    }

    /// A second LMDB environment on one file would take the first one's locks for its own.
    private static let registry: Guarded<[Identity: Registration]> = Guarded([:])

    private static let smallestMaximumSize: Int = 1 << 20

    /// The file's own identifier, which copies of it share.
    package let uuid: UUID
    private let maximumSize: Int?
    private let identity: Identity
    let file: DataFile
    let environment: Environment
    /// Says whether the caller is the one that has a write open, and so would wait for itself.
    private let writer: Guarded<(@Sendable () -> Bool)?> = Guarded(nil)

    /// Serial queues have threads of their own, so waiting on these takes none from the cooperative pool.
    let requestQueue: DispatchQueue = DispatchQueue(label: "ObjectDB write requests")
    let flushQueue: DispatchQueue = DispatchQueue(label: "ObjectDB flushes")
    /// The request that the write lock is being held for.
    let standingOffer: Guarded<WriteRequest?> = Guarded(nil)
    /// The schema that was last read, without a model.
    let latestLayout: Guarded<SchemaLayout?> = Guarded(nil)
    /// Whether the file has been opened with a model since this process opened it.
    let hasOpener: Atomic<Bool> = Atomic(false)
    let interleaver: Guarded<(any Interleaver)?> = Guarded(nil)
    private let growthCheck: Guarded<GrowthCheck> = Guarded(GrowthCheck())

    private init(identity: Identity, file: DataFile, environment: Environment, maximumSize: Int?) throws(DatabaseError)
    {
        self.maximumSize = maximumSize
        uuid = try FileHeader.read(from: environment).uuid
        self.identity = identity
        self.file = file
        self.environment = environment
    }

    deinit {
        if (try? file.withOpeningLock(environment.close)) == nil { environment.close() }
        // Looking at a successor retains it, and its last release must not happen under the lock.
        _ = Self.registry.withLock { registry -> Database? in
            let successor = registry[identity]?.database
            if successor == nil { registry[identity] = nil }
            return successor
        }
    }

    package var isWritable: Bool { environment.isWritable }

    package var fileSize: Int { file.size }

    /// The number of the newest commit, by any process.
    package var latestVersion: UInt64 { environment.latestVersion }

    /// How many versions the file has to keep: all from the oldest that anyone reads to the newest.
    package var activeVersionCount: UInt64 {
        let oldest = environment.oldestReader?.version
        return oldest.map { latestVersion - $0 + 1 } ?? 1
    }

    // MARK: Opening

    /// Returns the open database at `location`, or opens it.
    /// - Parameter creating: Whether to make the file if it is missing or empty.
    /// - Parameter seed: The path of a database that a new file starts as a copy of.
    /// - Parameter maximumSize: The size past which this process will not grow the file. Nil takes that of the open
    ///   database, or else 64 GiB or four times the file, whichever is more.
    package static func open(_ location: Location, creating: Bool, seed: String? = nil, maximumSize: Int? = nil)
        throws(DatabaseError) -> Database
    {
        if let maximumSize, maximumSize < smallestMaximumSize {
            throw DatabaseError(.invalidValue, "A maximum file size must be at least \(smallestMaximumSize) bytes.")
        }
        let database = try findOrOpen(location, creating: creating, seed: seed, maximumSize: maximumSize)
        guard maximumSize == nil || maximumSize == database.maximumSize else {
            throw DatabaseError(
                .alreadyOpen, "Cannot open '\(database.file.path)': this process has it open with another maximum size."
            )
        }
        return database
    }

    private static func findOrOpen(_ location: Location, creating: Bool, seed: String?, maximumSize: Int?)
        throws(DatabaseError) -> Database
    {
        switch location {
        case .memory(let name):
            return try openInMemory(name, maximumSize: maximumSize)
        case .file(let path):
            if let open = DataFile.Identity(path: path).flatMap({ registered(.file($0))?.database }) { return open }
            while true {
                let existed = DataFile.Identity(path: path) != nil
                let file = try DataFile(path: path, creating: creating)
                let database = try file.withOpeningLock { () throws(DatabaseError) in
                    try openLocked(file, creating: creating, seed: seed, existed: existed, maximumSize: maximumSize)
                }
                if let database { return database }
                sched_yield()
            }
        }
    }

    /// Returns nil when the caller should start again, because the file at the path has changed or is being closed.
    private static func openLocked(_ file: DataFile, creating: Bool, seed: String?, existed: Bool, maximumSize: Int?)
        throws(DatabaseError)
        -> Database?
    {
        let identity: Identity = .file(file.identity)
        guard file.isStillAtPath else { return nil }
        if let registration = registered(identity) { return registration.database }
        if creating, file.isWritable, file.size == 0 {
            do {
                try create(inPlaceOf: file, seed: seed)
                return nil
            } catch {
                if !existed { unlink(file.path) }
                throw error
            }
        }
        try FileInspection.verify(file)
        let isAlone = try file.prepareLockFile()
        do {
            let environment = try Environment(opening: file, isAlone: isAlone, maximumSize: maximumSize)
            // Whoever may write to the file must be able to share its lock file.
            if isAlone, environment.usesLockFile { file.lendAccess(to: file.lockPath) }
            try file.announcePresence(usingLockFile: environment.usesLockFile)
            let database = try Database(
                identity: identity, file: file, environment: environment, maximumSize: maximumSize)
            registry.withLock { $0[identity] = Registration(database: database) }
            return database
        } catch {
            if isAlone { unlink(file.lockPath) }
            throw error
        }
    }

    /// Builds the file beside its place and renames it there, since LMDB cannot open one that it half made.
    private static func create(inPlaceOf file: DataFile, seed: String?) throws(DatabaseError) {
        let draft = DraftFile(replacing: file)
        if let seed {
            try DataFile(path: seed, creating: false).copy(to: draft.path)
        } else {
            try FileHeader().write(to: Environment(creating: draft.path, inMemory: false))
        }
        try draft.publish()
    }

    private static func openInMemory(_ name: String, maximumSize: Int?) throws(DatabaseError) -> Database {
        if let open = registered(.memory(name))?.database { return open }
        // LMDB insists on paths. They are needed only for a moment, and no data is ever written under them.
        let directory = NSTemporaryDirectory() + "objectdb-" + UUID().uuidString
        guard mkdir(directory, 0o700) == 0 else { throw DatabaseError(code: errno, action: "create", path: directory) }
        defer { try? FileManager.default.removeItem(atPath: directory) }
        let file = try DataFile(inMemoryAt: directory + "/memory")
        let environment = try Environment(creating: file.path, inMemory: true, maximumSize: maximumSize)
        try FileHeader().write(to: environment)
        let made = try Database(identity: .memory(name), file: file, environment: environment, maximumSize: maximumSize)
        // Another thread may have got there first.
        let winner = registry.withLock { registry in
            let winner = registry[.memory(name)]?.database ?? made
            registry[.memory(name)] = Registration(database: winner)
            return winner
        }
        return withExtendedLifetime(made) { winner }
    }

    private static func registered(_ identity: Identity) -> Registration? {
        registry.withLock { $0[identity] }
    }

    // MARK: Transactions

    /// Starts reading the newest commit.
    func beginRead() throws(DatabaseError) -> Transaction {
        let transaction = try environment.beginRead()
        transaction.owner = self
        return transaction
    }

    /// Waits for the write lock, unless the wait could never end or the commit would be lost.
    func beginWrite(on thread: WriterThread?, isCaller: @escaping @Sendable () -> Bool) throws(DatabaseError)
        -> Transaction
    {
        guard writer.withLock({ $0 })?() != true else {
            throw DatabaseError(
                .deadlock,
                "This code already has a write open on '\(file.path)' through another handle. Finish that write first.")
        }
        // The caller cannot take up an offer while it waits here.
        if let offer = standingOffer.withLock({ $0 }), offer.isCaller() { offer.withdraw() }
        interleave { [environment] in environment.writerCount.load(ordering: .acquiring) == 0 }
        let transaction = try lockForWriting(on: thread)
        didBeginWrite(isCaller: isCaller)
        return transaction
    }

    /// Waits for the write lock on behalf of someone who has yet to begin the write.
    func lockForWriting(on thread: WriterThread?) throws(DatabaseError) -> Transaction {
        if let warning = growthCheck.withLock({ $0.warning(for: environment) }) { Log.write(.warn, warning) }
        let transaction = try environment.beginWrite(on: thread)
        transaction.owner = self
        do {
            try checkThatFileIsInPlace()
        } catch {
            transaction.abort()
            throw error
        }
        return transaction
    }

    /// Throws if a commit would go to a file that no one can open again.
    func checkThatFileIsInPlace() throws(DatabaseError) {
        guard case .file = identity, !file.isStillAtPath else { return }
        throw DatabaseError(
            .fileNotFound, "Cannot write to '\(file.path)': it was deleted, moved or replaced while it was open.")
    }

    func didBeginWrite(isCaller: @escaping @Sendable () -> Bool) {
        writer.withLock { $0 = isCaller }
    }

    /// Call just before the write lock is released.
    func willEndWrite() {
        writer.withLock { $0 = nil }
    }
}
