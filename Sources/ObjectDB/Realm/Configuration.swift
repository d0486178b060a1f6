import Foundation
import ObjectDBCore
import Synchronization

extension Realm {
    /// Says which database to open, and how.
    public struct Configuration: Sendable {
        private static let shared: Mutex<Configuration> = Mutex(Configuration())

        /// What `Realm()` opens.
        public static var defaultConfiguration: Configuration {
            get { shared.withLock { $0 } }
            set { shared.withLock { $0 = newValue } }
        }

        /// `default.realm` in a directory named after the program, under `$XDG_DATA_HOME` or `~/.local/share`.
        public static var _defaultFileURL: URL {
            let directory: URL = URL.applicationSupportDirectory.appending(path: ProcessInfo.processInfo.processName)
            return directory.appending(path: "default.realm")
        }

        /// The database file. Its directory must exist, unless it is the default one. Setting it clears
        /// ``inMemoryIdentifier``.
        public var fileURL: URL? {
            didSet { if fileURL != nil { inMemoryIdentifier = nil } }
        }
        /// The name of a database that has no file, and lasts while any Realm of this process has it open. Setting it
        /// clears ``fileURL``.
        public var inMemoryIdentifier: String? {
            didSet { if inMemoryIdentifier != nil { fileURL = nil } }
        }
        /// Encryption is not supported: opening throws if this is set.
        public var encryptionKey: Data?
        /// Opens an existing file without ever changing it. Such a Realm cannot write or refresh.
        public var readOnly: Bool
        /// The version of the model. Raise it whenever a property is added, removed or changed.
        public var schemaVersion: UInt64
        /// The classes to store; those that they link to are added. Nil means every top-level model class.
        public var objectTypes: [ObjectBase.Type]?

        public init(
            fileURL: URL? = _defaultFileURL,
            inMemoryIdentifier: String? = nil,
            encryptionKey: Data? = nil,
            readOnly: Bool = false,
            schemaVersion: UInt64 = 0,
            objectTypes: [ObjectBase.Type]? = nil
        ) {
            self.fileURL = inMemoryIdentifier == nil ? fileURL : nil
            self.inMemoryIdentifier = inMemoryIdentifier
            self.encryptionKey = encryptionKey
            self.readOnly = readOnly
            self.schemaVersion = schemaVersion
            self.objectTypes = objectTypes
        }
    }
}

extension Realm.Configuration: Equatable {
    /// Compares the location, the key, `readOnly` and the schema version.
    public static func == (left: Self, right: Self) -> Bool {
        left.fileURL == right.fileURL && left.inMemoryIdentifier == right.inMemoryIdentifier
            && left.encryptionKey == right.encryptionKey && left.readOnly == right.readOnly
            && left.schemaVersion == right.schemaVersion
    }
}

extension Realm.Configuration {
    func validate() throws(DatabaseError) {
        if encryptionKey != nil {
            throw DatabaseError(
                .unsupported, "ObjectDB does not encrypt files. Remove encryptionKey, and use an encrypted file system."
            )
        }
        if schemaVersion == .max { throw DatabaseError(.invalidValue, "The schema version UInt64.max is reserved.") }
        if let fileURL, !fileURL.isFileURL || fileURL.path.isEmpty || fileURL.path.utf8.contains(0) {
            throw DatabaseError(.invalidValue, "'\(fileURL)' is not the URL of a file. Use URL(filePath:).")
        }
        if fileURL == nil, inMemoryIdentifier?.isEmpty != false {
            trap("A configuration needs a fileURL or an inMemoryIdentifier that is not empty.")
        }
    }

    func openDatabase() throws(DatabaseError) -> Database {
        guard let fileURL else { return try Database.open(.memory(name: inMemoryIdentifier ?? ""), creating: true) }
        let location: Database.Location = .file(path: fileURL.path)
        do {
            return try Database.open(location, creating: !readOnly)
        } catch {
            let directory: String = Self._defaultFileURL.deletingLastPathComponent().path
            guard error.kind == .fileNotFound, !readOnly, fileURL.deletingLastPathComponent().path == directory else {
                throw error
            }
            // If this fails, the second try says so, with the path.
            try? FileManager.default.createDirectory(
                atPath: directory, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
            return try Database.open(location, creating: true)
        }
    }
}
