import Foundation

// Finding the database that this process has open, or opening or making one.

extension Database {
    /// An entry without a database is one that is being closed.
    private struct Registration {
        weak var database: Database?
    }

    /// A second LMDB environment on one file would take the first one's locks for its own.
    private static let registry: Guarded<[Identity: Registration]> = Guarded([:])

    private static let smallestMaximumSize: Int = 1 << 20

    /// Returns the open database at `location`, or opens it.
    /// - Parameter creating: Whether to make the file if it is missing or empty.
    /// - Parameter seed: The path of a database that a new file starts as a copy of.
    /// - Parameter maximumSize: The size past which this process will not grow the file. Nil takes that of the open
    ///   database, or else what ``AddressSpace`` can spare.
    /// - Parameter key: The key that the file, or its seed, is encrypted with, or that a new one is to be.
    package static func open(
        _ location: Location, creating: Bool, seed: String? = nil, maximumSize: Int? = nil, key: EncryptionKey? = nil
    ) throws(DatabaseError) -> Database {
        if key != nil, case .memory = location {
            throw DatabaseError(.invalidValue, "A database in memory has no file to encrypt. Remove its encryptionKey.")
        }
        if let maximumSize, maximumSize < smallestMaximumSize {
            throw DatabaseError(.invalidValue, "A maximum file size must be at least \(smallestMaximumSize) bytes.")
        }
        let options = Options(key: key, maximumSize: maximumSize)
        let database = try findOrOpen(location, creating: creating, seed: seed, options: options)
        guard key == database.key else {
            throw .wrongKey(key, forFileAt: database.file.path, isEncrypted: database.key != nil)
        }
        guard maximumSize == nil || maximumSize == database.maximumSize else {
            throw DatabaseError(
                .alreadyOpen, "Cannot open '\(database.file.path)': this process has it open with another maximum size."
            )
        }
        return database
    }

    /// The database at `location`, if this process has it open. It never waits.
    package static func existing(at location: Location) -> Database? {
        switch location {
        case .memory(let name): registered(.memory(name))?.database
        case .file(let path): (try? DataFile.Identity(path: path)).flatMap { registered(.file($0))?.database }
        }
    }

    private static func findOrOpen(_ location: Location, creating: Bool, seed: String?, options: Options)
        throws(DatabaseError) -> Database
    {
        switch location {
        case .memory(let name):
            return try openInMemory(name, options: options)
        case .file(let path):
            if let identity = try DataFile.Identity(path: path), let open = registered(.file(identity))?.database {
                return open
            }
            while true {
                let existed = try DataFile.Identity(path: path) != nil
                let file = try DataFile(path: path, creating: creating)
                let database = try file.withOpeningLock { () throws(DatabaseError) in
                    try openLocked(file, creating: creating, seed: seed, existed: existed, options: options)
                }
                if let database { return database }
                sched_yield()
            }
        }
    }

    /// Returns nil when the caller should start again, because the file at the path has changed or is being closed.
    private static func openLocked(_ file: DataFile, creating: Bool, seed: String?, existed: Bool, options: Options)
        throws(DatabaseError)
        -> Database?
    {
        let identity: Identity = .file(file.identity)
        guard try file.isStillAtPath else { return nil }
        if let registration = registered(identity) { return registration.database }
        if creating, file.isWritable, try file.size == 0 {
            do {
                try create(inPlaceOf: file, seed: seed, key: options.key)
                return nil
            } catch {
                if !existed, (try? file.isStillAtPath) == true { unlink(file.path) }
                throw error
            }
        }
        try FileInspection.verify(file)
        do {
            let environment = try Environment.share(file, maximumSize: options.maximumSize)
            // Until this succeeds the path serves as well, and a program must be able to start on a full disk.
            if creating, environment.isWritable, (try? file.isOpenElsewhere) == false {
                try? FileHeader.recordRestoration(in: environment, at: file.path, key: options.key)
            }
            let database = try Database(
                identity: identity, file: file, environment: environment, options: options)
            registry.withLock { $0[identity] = Registration(database: database) }
            return database
        } catch {
            if (try? file.lockFilePresence == nil) == true { unlink(file.lockPath) }
            throw error
        }
    }

    /// Builds the file beside its place and renames it there, since LMDB cannot open one that it half made.
    private static func create(inPlaceOf file: DataFile, seed: String?, key: EncryptionKey?) throws(DatabaseError) {
        let draft = DraftFile(replacing: file)
        if let seed {
            let original = try DataFile(path: seed, creating: false)
            try original.copy(to: draft.path)
            let copy = try Environment(creating: draft.path, inMemory: false, expectedSize: original.size)
            // A format that is not known must not be written to.
            let encoding = try FileHeader.read(from: copy.beginRead(), key: key, original: seed).encoding
            let header = try FileHeader.forCopy(of: Footing(copy.beginRead()), encoding: encoding, at: original.path)
            try header.write(to: copy, encoding: encoding)
        } else {
            try FileHeader().write(
                to: Environment(creating: draft.path, inMemory: false), encoding: FileEncoding(key: key))
        }
        try draft.publish()
    }

    private static func openInMemory(_ name: String, options: Options) throws(DatabaseError) -> Database {
        if let open = registered(.memory(name))?.database { return open }
        // LMDB insists on paths. They are needed only for a moment, and no data is ever written under them.
        let made = try withScratchDirectory { directory throws(DatabaseError) in
            let file = try DataFile(inMemoryAt: directory + "/memory")
            let lockFile = try DataFile(inMemoryAt: file.lockPath)
            defer { withExtendedLifetime(lockFile) {} }
            let environment = try Environment(creating: file.path, inMemory: true, maximumSize: options.maximumSize)
            try FileHeader().write(to: environment, encoding: FileEncoding(key: nil))
            return try Database(identity: .memory(name), file: file, environment: environment, options: options)
        }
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

    /// Call once the environment is closed, to let the file be opened again.
    static func unregister(_ identity: Identity) {
        // Looking at a successor retains it, and its last release must not happen under the lock.
        _ = registry.withLock { registry -> Database? in
            let successor = registry[identity]?.database
            if successor == nil { registry[identity] = nil }
            return successor
        }
    }
}
