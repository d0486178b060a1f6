import Foundation
import Synchronization

/// The layouts that a file may hold. Each format has all those of the ones before it, so only writers tell them apart.
package enum FileFormat: Int, Comparable, Codable, Sendable, AtomicRepresentable {
    case first = 1
    /// Adds packed index blocks, chunks of decimals, repeated values and UUIDs, and encryption.
    case second

    package static var current: FileFormat { .second }

    package static func < (left: FileFormat, right: FileFormat) -> Bool { left.rawValue < right.rawValue }
}

/// How the values of one file are written. All its sessions share it.
///
/// Encryption happens here, above the keys and values. So checksums, undo logs, overlays and rebasing all see sealed
/// values, and need no key.
final class FileEncoding: Sendable {
    /// Nil unless the file is encrypted.
    let cipher: Cipher?
    private let storedFormat: Atomic<FileFormat>

    init(format: FileFormat, cipher: Cipher?) {
        self.cipher = cipher
        storedFormat = Atomic(format)
    }

    /// The encoding of a new file. One that is encrypted has the current format.
    convenience init(format: FileFormat = .current, key: EncryptionKey?) {
        self.init(format: key == nil ? format : .current, cipher: key.map { Cipher(key: $0) })
    }

    var format: FileFormat { storedFormat.load(ordering: .relaxed) }

    /// Call once the header on the disk has the new format.
    func didUpgrade(to format: FileFormat) {
        storedFormat.store(format, ordering: .relaxed)
    }

    // MARK: Values

    /// Passes `body` a value in the form in which it is stored.
    @inline(__always)
    func withSealed<Failure>(
        _ value: Bytes, at key: Bytes, in keyspace: Keyspace, _ body: (Bytes) throws(Failure) -> Void
    )
        throws(Failure)
    {
        guard let cipher else { return try body(value) }
        var sealed = ByteBuffer()
        defer { sealed.truncate() }
        cipher.seal(value, at: key, in: keyspace, into: &sealed)
        try body(sealed.bytes)
    }

    /// Passes `body` the value that a stored entry holds. No cache is used, so an encrypted one is always verified.
    /// - Returns: Nil, without calling `body`, if the entry is not authentic.
    func withOpened<Result>(
        _ entry: Transaction.Entry, in keyspace: Keyspace, _ body: (Bytes) throws(DatabaseError) -> Result
    ) throws(DatabaseError) -> Result? {
        guard let cipher, keyspace != .meta || StorageKey.header.withBytes(entry.key.compare) != 0 else {
            return try body(entry.value)
        }
        guard let plaintext = cipher.open(entry.value, at: entry.key, in: keyspace) else { return nil }
        defer { withExtendedLifetime(plaintext) {} }
        return try body(plaintext.bytes)
    }

    func isAuthentic(_ entry: Transaction.Entry, in keyspace: Keyspace) -> Bool {
        (try? withOpened(entry, in: keyspace) { _ in true }) == true
    }

    /// A copy of the value at `key`, for readers that have no ``Store``.
    func value(at key: StorageKey, in keyspace: Keyspace, of footing: Footing) throws(DatabaseError) -> Data? {
        try key.withBytes { key throws(DatabaseError) in
            guard let stored = try footing.source.get(key, in: keyspace) else { return nil }
            guard let value = try withOpened((key, stored), in: keyspace, { Data($0) }) else {
                throw footing.reader.authenticationError(in: keyspace)
            }
            return value
        }
    }

    func put(_ value: Bytes, at key: StorageKey, in keyspace: Keyspace, of writer: Transaction) throws(DatabaseError) {
        try key.withBytes { key throws(DatabaseError) in
            try withSealed(value, at: key, in: keyspace) { stored throws(DatabaseError) in
                try writer.put(stored, at: key, in: keyspace)
            }
        }
    }
}

extension Transaction {
    func authenticationError(in keyspace: Keyspace) -> DatabaseError {
        damage("an entry of its \(keyspace) was changed or moved by someone without the key")
    }
}
