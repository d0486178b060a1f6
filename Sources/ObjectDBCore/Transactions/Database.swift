import Foundation
import Synchronization

/// A database that this process has open. There is one for each file, shared by all its sessions.
package final class Database: Sendable {
    package enum Location: Hashable, Sendable {
        case file(path: String)
        /// Shared by name within the process, and gone when the last user lets go.
        case memory(name: String)
    }

    /// What all who share the open database have to agree on.
    struct Options {
        let key: EncryptionKey?
        let maximumSize: Int?
    }

    enum Identity: Hashable {
        case file(DataFile.Identity)
        case memory(String)
    }

    /// The file's own identifier, which compaction keeps. A backup, or a file made from a seed, gets a new one.
    package let uuid: UUID
    /// The files that this one is a copy of and has taken the place of.
    let ancestors: [FileAncestor]
    let maximumSize: Int?
    private let identity: Identity
    let file: DataFile
    let environment: Environment
    let encoding: FileEncoding
    let writeQueue: WriteQueue = WriteQueue()
    let rebaser: Rebaser = Rebaser()
    let isWatchingForOldVersions: Atomic<Bool> = Atomic(false)
    /// The schema that was last read, without a model.
    let latestLayout: Guarded<SchemaLayout?> = Guarded(nil)
    /// Whether the file has been opened with a model since this process opened it.
    let hasOpener: Atomic<Bool> = Atomic(false)
    let openerLock: NSLock = NSLock()
    private let growthCheck: Guarded<GrowthCheck> = Guarded(GrowthCheck())

    init(identity: Identity, file: DataFile, environment: Environment, options: Options) throws(DatabaseError) {
        maximumSize = options.maximumSize
        let header: FileHeader
        (header, encoding) = try FileHeader.read(from: environment.beginRead(), key: options.key)
        uuid = header.uuid
        ancestors = header.ancestors(replacedAt: file.path)
        self.identity = identity
        self.file = file
        self.environment = environment
    }

    deinit {
        CommitMonitor.shared.remove(ObjectIdentifier(rebaser), from: self)
        if (try? file.withOpeningLock(environment.close)) == nil { environment.close() }
        Self.unregister(identity)
    }

    package var format: FileFormat { encoding.format }

    /// Nil unless the file is encrypted.
    package var key: EncryptionKey? { encoding.cipher?.key }

    /// Sets the most memory that the file's cache of decrypted values holds, and that each session keeps besides.
    package func limitDecryptedValues(to size: Int) {
        encoding.cipher?.cache.sizeLimit.store(size, ordering: .relaxed)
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

    /// Waits for LMDB's write lock. Only the write queue may call it.
    func lockForWriting() throws(DatabaseError) -> Transaction {
        if let warning = growthCheck.withLock({ $0.warning(for: environment) }) { Log.write(.warn, warning) }
        let transaction = try environment.beginWrite()
        transaction.owner = self
        do {
            try checkThatFileIsInPlace()
        } catch {
            transaction.abort()
            throw error
        }
        return transaction
    }

    /// Makes a write durable with its entry in the journal, and wakes those who watch the file.
    /// - Returns: The version that it made.
    func commit(_ writer: Transaction, recording changes: ChangeSet?) throws(DatabaseError) -> UInt64? {
        try checkThatFileIsInPlace()
        try Journal.append(changes, to: writer, encoding: encoding)
        let version = try writer.commit()
        interleave()
        announceCommit()
        return version
    }

    /// Throws if a commit would go to a file that no one can open again.
    private func checkThatFileIsInPlace() throws(DatabaseError) {
        guard case .file = identity, try !file.isStillAtPath else { return }
        throw DatabaseError(
            .fileNotFound, "Cannot write to '\(file.path)': it was deleted, moved or replaced while it was open.")
    }
}
