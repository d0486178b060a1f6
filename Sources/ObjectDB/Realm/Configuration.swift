import Foundation
import ObjectDBCore

extension Realm {
    /// Says which database to open, and how.
    ///
    /// ```swift
    /// var configuration = Realm.Configuration(fileURL: URL(filePath: "dogs.realm"))
    /// configuration.objectTypes = [Dog.self, Person.self]
    /// configuration.schemaVersion = 2
    /// let realm = try Realm(configuration: configuration)
    /// ```
    public struct Configuration: Sendable {
        private static let shared: Guarded<Configuration> = Guarded(Configuration())

        /// What `Realm()` opens.
        public static var defaultConfiguration: Configuration {
            get { shared.withLock { $0 } }
            set { shared.withLock { $0 = newValue } }
        }

        /// `default.realm` in a directory named after the program, under `$XDG_DATA_HOME` or `~/.local/share`.
        public static var _defaultFileURL: URL { ProgramDirectory.current.url.appending(path: "default.realm") }

        /// The database file. Setting it clears ``inMemoryIdentifier``.
        ///
        /// Its directory must exist, unless it is the default one.
        public var fileURL: URL? {
            didSet { if fileURL != nil { inMemoryIdentifier = nil } }
        }
        /// The name of a database that has no file. Setting it clears ``fileURL``.
        ///
        /// The data lasts while any Realm of this process has it open.
        public var inMemoryIdentifier: String? {
            didSet { if inMemoryIdentifier != nil { fileURL = nil } }
        }
        /// The 64 random bytes that the file is encrypted with, or that a new one is to be.
        ///
        /// It needs the package trait `Encryption`. To encrypt a file that exists, or to change its key, use
        /// ``Realm/writeCopy(toFile:encryptionKey:)``.
        public var encryptionKey: Data?
        /// Whether to open an existing file without ever changing it. Such a Realm cannot write or refresh.
        public var readOnly: Bool
        /// The version of the model. Raise it whenever a property is added, removed or changed.
        public var schemaVersion: UInt64
        /// The code that runs when the file has a lower schema version, after any ``migrationSteps``.
        public var migrationBlock: MigrationBlock?
        /// The changes of each release, in ascending order. A file goes through those above its own version.
        public var migrationSteps: [MigrationStep]
        /// A function to call on the migrating thread as a migration goes on, and once more when it is committed.
        public var migrationProgress: (@Sendable (Migration.Progress) -> Void)?
        /// A function to call with the fraction that is done while a file that Realm wrote is converted.
        ///
        /// It is called on the opening thread.
        public var conversionProgress: (@Sendable (Double) -> Void)?
        /// Whether to empty a file whose version or properties differ from the model's, instead of migrating it.
        public var deleteRealmIfMigrationNeeded: Bool
        /// Given the size of the file and how much of that holds data, says whether to compact it before it opens.
        ///
        /// It is asked only when the file exists and no one has it open. Compaction is skipped if the disk has no room.
        public var shouldCompactOnLaunch: (@Sendable (_ totalBytes: Int, _ usedBytes: Int) -> Bool)?
        /// The size in bytes, at least 1 MiB, past which a write throws rather than grow the file.
        ///
        /// It is also the address space that the file takes. Nil means the greater of 64 GiB and four times the file's
        /// size when it is opened, or less where the process's address space is short.
        public var maximumFileSize: Int?
        /// A database to copy to ``fileURL`` if nothing is there yet.
        ///
        /// Nothing may be writing to it, and it must have the same ``encryptionKey``.
        public var seedFilePath: URL?
        /// How many versions may be active before a write throws instead of beginning. Nil and zero mean no limit.
        ///
        /// All the versions from the oldest that any process reads to the newest count as active.
        public var maximumNumberOfActiveVersions: UInt?
        /// The classes to store; those that they link to are added. Nil means every top-level model class.
        public var objectTypes: [ObjectBase.Type]?

        /// Creates a configuration from the properties of these names. An `inMemoryIdentifier` outranks `fileURL`.
        public init(
            fileURL: URL? = _defaultFileURL,
            inMemoryIdentifier: String? = nil,
            encryptionKey: Data? = nil,
            readOnly: Bool = false,
            schemaVersion: UInt64 = 0,
            migrationBlock: MigrationBlock? = nil,
            deleteRealmIfMigrationNeeded: Bool = false,
            shouldCompactOnLaunch: (@Sendable (_ totalBytes: Int, _ usedBytes: Int) -> Bool)? = nil,
            objectTypes: [ObjectBase.Type]? = nil,
            seedFilePath: URL? = nil,
            migrationSteps: [MigrationStep] = [],
            maximumFileSize: Int? = nil
        ) {
            self.fileURL = inMemoryIdentifier == nil ? fileURL : nil
            self.inMemoryIdentifier = inMemoryIdentifier
            self.encryptionKey = encryptionKey
            self.readOnly = readOnly
            self.schemaVersion = schemaVersion
            self.migrationBlock = migrationBlock
            self.deleteRealmIfMigrationNeeded = deleteRealmIfMigrationNeeded
            self.shouldCompactOnLaunch = shouldCompactOnLaunch
            self.maximumFileSize = maximumFileSize
            self.objectTypes = objectTypes
            self.seedFilePath = seedFilePath
            self.migrationSteps = migrationSteps
        }
    }
}

extension Realm.Configuration: CustomStringConvertible {
    /// The location and the schema version.
    public var description: String {
        let location = fileURL?.path ?? "\(inMemoryIdentifier ?? "") in memory"
        return "Realm.Configuration(\(location), schemaVersion: \(schemaVersion)\(readOnly ? ", readOnly" : ""))"
    }
}

extension Realm.Configuration: Equatable {
    /// Whether both have the same location, key, `readOnly` and schema version.
    public static func == (left: Self, right: Self) -> Bool {
        left.fileURL == right.fileURL && left.inMemoryIdentifier == right.inMemoryIdentifier
            && left.encryptionKey == right.encryptionKey && left.readOnly == right.readOnly
            && left.schemaVersion == right.schemaVersion
    }
}

extension Realm.Configuration {
    var key: EncryptionKey? {
        get throws(DatabaseError) { try encryptionKey.map(EncryptionKey.init) }
    }

    func validate() throws(DatabaseError) {
        _ = try key
        if schemaVersion == .max { throw DatabaseError(.invalidValue, "The schema version UInt64.max is reserved.") }
        if let fileURL, !fileURL.isFileURL || fileURL.path.isEmpty || fileURL.path.utf8.contains(0) {
            throw DatabaseError(.invalidValue, "'\(fileURL)' is not the URL of a file. Use URL(filePath:).")
        }
        if let seedFilePath, fileURL == nil || !seedFilePath.isFileURL {
            throw DatabaseError(
                .invalidValue, "A seedFilePath must be the URL of a file, and needs a fileURL to go to.")
        }
        if readOnly, deleteRealmIfMigrationNeeded {
            trap("A read-only Realm cannot be emptied. Remove readOnly or deleteRealmIfMigrationNeeded.")
        }
        if readOnly, shouldCompactOnLaunch != nil {
            trap("A read-only Realm cannot be compacted. Remove readOnly or shouldCompactOnLaunch.")
        }
        if fileURL == nil, inMemoryIdentifier?.isEmpty != false {
            trap("A configuration needs a fileURL or an inMemoryIdentifier that is not empty.")
        }
    }

    var location: Database.Location { fileURL.map { .file(path: $0.path) } ?? .memory(name: inMemoryIdentifier ?? "") }
}
