import Foundation

/// Makes files of ours from those of another database.
///
/// Each is built as a draft, checked, and only then given its name. So after a failure, a kill or a full disk, the next
/// try starts from what this one did.
package struct Conversion {
    /// Tells one state of a file from others.
    private struct Source: Hashable {
        let identity: DataFile.Identity
        let size: Int
        let modified: [Int]
    }

    private struct Copy {
        weak var database: Database?
    }

    /// What is added to the name of a file that has been converted where it was.
    package static let originalSuffix: String = ".original"
    private static let copies: Guarded<[Source: Copy]> = Guarded([:])

    private let format: any ForeignFormat.Type
    private let key: EncryptionKey?
    private let progress: ProgressHandler?

    /// - Parameter key: That of the file to be read, and of the one that is made.
    package init(from format: any ForeignFormat.Type, key: EncryptionKey?, progress: ProgressHandler? = nil) {
        self.format = format
        self.key = key
        self.progress = progress
    }

    /// The file at `path`, or nil if that is not of the format.
    package func store(at path: String) throws(DatabaseError) -> (any ForeignStore)? {
        try format.open(ForeignFile(file: DataFile(path: path, creating: false)), key: key)
    }

    /// Replaces a file of the format with one of ours, and keeps it under another name. It leaves any other file alone.
    package func convert(at path: String) throws(DatabaseError) {
        let kept: String? = try Self.holding(path, creating: false) { file throws(DatabaseError) in
            guard let store = try format.open(ForeignFile(file: file), key: key) else { return nil }
            guard file.isWritable else { throw DatabaseError(code: EACCES, action: "convert", path: path) }
            let draft = DraftFile(replacing: file)
            try write(store, from: path, to: draft)
            let kept = try Self.keep(file)
            try draft.publish()
            return kept
        }
        if let kept { Log.write(.info, "Converted '\(path)' from \(format.name). The original is kept as '\(kept)'.") }
    }

    /// Makes a file at `path` from one of the format, unless there is one there by now.
    package func seed(_ path: String, from source: String) throws(DatabaseError) {
        guard let store = try store(at: source) else { return }
        try Self.holding(path, creating: true) { file throws(DatabaseError) in
            guard try file.size == 0 else { return }
            do throws(DatabaseError) {
                let draft = DraftFile(replacing: file)
                try write(store, from: source, to: draft)
                try draft.publish()
            } catch {
                if (try? file.isStillAtPath) == true { unlink(file.path) }
                throw error
            }
        }
    }

    /// Makes a new file at `path`, where nothing may be.
    /// - Returns: The number of objects.
    @discardableResult
    package func write(_ store: any ForeignStore, from source: String, toNewFile path: String) throws(DatabaseError)
        -> Int
    {
        let draft = try DraftFile(for: path)
        let count = try write(store, from: source, to: draft)
        try draft.publish()
        return count
    }

    /// A temporary database with the contents of a file of the format, or nil for any other file.
    ///
    /// Callers share it for as long as any of them holds it and the file stays as it is.
    package func openCopy(of path: String) throws(DatabaseError) -> Database? {
        let file = try DataFile(path: path, creating: false)
        guard let store = try format.open(ForeignFile(file: file), key: key) else { return nil }
        let status = try DataFile.status(of: file.descriptor, path: path)
        let source = Source(
            identity: file.identity, size: Int(status.st_size),
            modified: [status.st_mtim.tv_sec, status.st_mtim.tv_nsec])
        if let known = Self.copies.withLock({ $0[source] })?.database { return known }
        let directory = NSTemporaryDirectory() + "objectdb-" + UUID().uuidString
        guard mkdir(directory, 0o700) == 0 else { throw DatabaseError(code: errno, action: "create", path: directory) }
        // The file lasts without its name until it is closed.
        defer { try? FileManager.default.removeItem(atPath: directory) }
        let copy = directory + "/" + URL(filePath: path).lastPathComponent
        try write(store, from: path, toNewFile: copy)
        let database = try Database.open(.file(path: copy), creating: false, key: key)
        Self.copies.withLock { $0[source] = Copy(database: database) }
        return database
    }

    // MARK: Steps

    @discardableResult
    private func write(_ store: any ForeignStore, from source: String, to draft: DraftFile) throws(DatabaseError) -> Int
    {
        // The draft must be closed before it is renamed, or its next opener would be given it with the wrong lock file.
        defer { while Database.existing(at: .file(path: draft.path)) != nil { sched_yield() } }
        do {
            return try fill(Session(restoringTo: draft, uuid: UUID(), ancestors: nil, key: key), from: store)
        } catch let error as DatabaseError
            where error.breaksRule || [.invalidValue, .invalidSchema].contains(error.kind)
        {
            throw DatabaseError(.damaged, "Cannot convert '\(source)', which is damaged. \(error.message)")
        } catch {
            throw error as? DatabaseError ?? DatabaseError(.fileAccess, "Cannot convert '\(source)'. \(error)")
        }
    }

    @inline(never)
    private func fill(_ session: consuming Session, from store: any ForeignStore) throws -> Int {
        let session = session
        guard let model = store.model else { return 0 }
        try session.open(model)
        try session.write {
            session.allowForwardLinks()
            try store.copyObjects(into: session, progress: progress.map { report in { report(0.7 * $0) } })
        }
        let faults = Checker.faultsInData(of: session, progress: progress.map { report in { report(0.7 + 0.3 * $0) } })
        guard faults.isEmpty else { throw DatabaseError(.invalidValue, "It is not consistent:", list: faults) }
        progress?(1)
        return session.classes.reduce(0) { $0 + $1.count }
    }

    /// Runs `body` under the opening lock of the file that is at `path`, which makes everyone else wait for the outcome.
    private static func holding<Result>(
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

    /// Gives a file a second name, durably. It replaces no other file.
    private static func keep(_ file: DataFile) throws(DatabaseError) -> String {
        var number = 1
        var name = file.path + originalSuffix
        // A try that was cut short may have got this far.
        while let taken = try DataFile.Identity(path: name), taken != file.identity {
            number += 1
            name = "\(file.path)\(originalSuffix)-\(number)"
        }
        if try DataFile.Identity(path: name) == nil, link(file.path, name) != 0 {
            // Not every file system has hard links.
            let copy = try DraftFile(for: name)
            try file.copyBytes(to: copy.path)
            try copy.publish()
        }
        try file.sync()
        try file.syncDirectory()
        return name
    }
}
