import Foundation
import ObjectDBCore

extension Realm {
    /// Writes a compact copy of the version that this Realm reads, while other threads and processes go on writing.
    ///
    /// The copy appears whole or not at all, and only its owner can read it. Each value's checksum is verified on the
    /// way. Inside a write, the copy holds what was committed before it.
    /// - Parameters:
    ///   - fileURL: Where the copy goes.
    ///   - encryptionKey: The copy's key. With nil the copy is not encrypted, even if this file is.
    /// - Throws: ``Error`` with the code `fileExists` if something is at `fileURL`, or `invalidDatabase` if this file
    ///   is damaged. Also if the key is not valid, or the copy cannot be written.
    /// - Complexity: O(size of the data)
    public func writeCopy(toFile fileURL: URL, encryptionKey: Data? = nil) throws {
        try writeCopy(configuration: Configuration(fileURL: fileURL, encryptionKey: encryptionKey))
    }

    /// Writes a copy, as ``writeCopy(toFile:encryptionKey:)`` does, with the configuration's file and key.
    /// - Throws: ``Error``, as that does, and if the configuration has no `fileURL`.
    public func writeCopy(configuration: Configuration) throws {
        try Error.translating(fileURL: configuration.fileURL) {
            try configuration.validate()
            guard let path = configuration.fileURL?.path else {
                throw DatabaseError(.invalidValue, "A copy needs a configuration with a fileURL.")
            }
            try instance.access("A Realm") { try instance.session.writeCopy(to: path, key: configuration.key) }
        }
    }

    /// Reads the whole file, to find whether any of it is not as it was written.
    ///
    /// Every read verifies what it uses, but a getter that meets damage can only trap. Call this at launch to get an
    /// error instead. Other threads and processes may go on writing.
    /// - Throws: ``Realm/Error/invalidDatabase`` if the file is damaged.
    /// - Complexity: O(size of the data)
    public func verifyIntegrity() throws {
        try instance.translatingErrors { try instance.access("A Realm") { try instance.session.verifyIntegrity() } }
    }

    /// Whether there is a file at the configuration's `fileURL`.
    public static func fileExists(for configuration: Configuration) -> Bool {
        configuration.fileURL.map { FileManager.default.fileExists(atPath: $0.path) } ?? false
    }

    /// Deletes the configuration's file and its lock file.
    /// - Returns: Whether there was a file to delete.
    /// - Throws: ``Error`` with the code `alreadyOpen` while any process has the file open, and with another if the
    ///   system refuses to delete it.
    @discardableResult
    public static func deleteFiles(for configuration: Configuration) throws -> Bool {
        guard let fileURL = configuration.fileURL else { return false }
        return try Error.translating(fileURL: fileURL) {
            try Configuration(fileURL: fileURL).validate()
            return try ClosedFile.delete(at: fileURL.path)
        }
    }
}

extension Realm.Configuration {
    /// Compacts the file if no one has it open and ``shouldCompactOnLaunch`` says so.
    func compactIfWanted() throws(DatabaseError) {
        // Whatever keeps the file from being measured, opening it either reports or does not mind.
        guard let shouldCompactOnLaunch, let path = fileURL?.path,
            let sizes = try? ClosedFile.sizes(at: path, key: key),
            shouldCompactOnLaunch(sizes.total, sizes.used)
        else { return }
        do {
            try ClosedFile.compact(at: path, key: key)
        } catch {
            // The file is as it was, and a program must be able to start on a full disk.
            guard [.alreadyOpen, .outOfSpace, .fileNotFound].contains(error.kind) else { throw error }
        }
    }
}
