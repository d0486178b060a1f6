import Foundation
import Synchronization

/// A database that this process has open. There is one for each file, shared by all its sessions.
package final class Database: Sendable {
    package enum Location: Hashable, Sendable {
        case file(path: String)
        /// Shared by name within the process, and gone when the last user lets go.
        case memory(name: String)
    }

    enum Identity: Hashable {
        case file(DataFile.Identity)
        case memory(String)
    }

    /// The file's own identifier, which copies of it share.
    package let uuid: UUID
    let maximumSize: Int?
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

    init(identity: Identity, file: DataFile, environment: Environment, maximumSize: Int?) throws(DatabaseError) {
        self.maximumSize = maximumSize
        uuid = try FileHeader.read(from: environment).uuid
        self.identity = identity
        self.file = file
        self.environment = environment
    }

    deinit {
        if (try? file.withOpeningLock(environment.close)) == nil { environment.close() }
        Self.unregister(identity)
    }

    package var isWritable: Bool { environment.isWritable }

    package var fileSize: Int { (try? file.size) ?? environment.extent.size }

    /// The number of the newest commit, by any process.
    package var latestVersion: UInt64 { environment.latestVersion }

    /// How many versions the file has to keep: all from the oldest that anyone reads to the newest.
    package var activeVersionCount: UInt64 {
        let oldest = environment.oldestReader?.version
        return oldest.map { latestVersion - $0 + 1 } ?? 1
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
        guard case .file = identity, try !file.isStillAtPath else { return }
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
