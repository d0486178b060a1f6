import Foundation

/// Makes files of ours from those of another database.
///
/// Each is built as a draft, checked, and only then given its name. So after a failure, a kill or a full disk, the next
/// try starts from what this one did.
package struct Conversion {
    private struct Copy {
        weak var database: Database?
    }

    /// What is added to the name of a file that has been converted where it was.
    private static let originalSuffix: String = ".original"
    private static let copies: Guarded<[ForeignFile.State: Copy]> = Guarded([:])

    private let format: ForeignFormat
    private let key: EncryptionKey?
    private let progress: ProgressHandler?

    /// - Parameter key: That of the file to be read, and of the one that is made.
    package init(from format: @escaping ForeignFormat, key: EncryptionKey?, progress: ProgressHandler? = nil) {
        self.format = format
        self.key = key
        self.progress = progress
    }

    /// Where a file was before it was kept as an original. Any other is where it was.
    package static func pathBeforeConversion(of path: String) -> String {
        guard let suffix = path.range(of: originalSuffix, options: .backwards),
            case let rest = path[suffix.upperBound...], rest.isEmpty || rest.hasPrefix("-") && Int(rest) != nil
        else { return path }
        return String(path[..<suffix.lowerBound])
    }

    /// The file at `path`, or nil if that is not of the format.
    package func store(at path: String) throws(DatabaseError) -> (any ForeignStore)? {
        try format(ForeignFile(file: DataFile(path: path, creating: false)), key)
    }

    /// Replaces a file of the format with one of ours, and keeps it under another name. It leaves any other file alone.
    package func convert(at path: String) throws(DatabaseError) {
        let report: String? = try DataFile.holding(path, creating: false) { file throws(DatabaseError) in
            guard let store = try format(ForeignFile(file: file), key) else { return nil }
            guard file.isWritable else { throw DatabaseError(code: EACCES, action: "convert", path: path) }
            try store.checkThatItIsUnused()
            let draft = DraftFile(replacing: file)
            try write(store, from: path, to: draft)
            let (name, companions) = (type(of: store).name, type(of: store).companionSuffixes)
            let kept = try Self.keep(file, with: companions)
            try draft.publish()
            // They would be taken for those of the next such file to be put here.
            for suffix in companions { unlink(file.path + suffix) }
            return "Converted '\(path)' from \(name). The original is kept as '\(kept)'."
        }
        if let report { Log.write(.info, report) }
    }

    /// Makes a file at `path` from one of the format, unless there is one there by now.
    package func seed(_ path: String, from source: String) throws(DatabaseError) {
        guard let store = try store(at: source) else { return }
        try DataFile.holding(path, creating: true) { file throws(DatabaseError) in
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
        let file = ForeignFile(file: try DataFile(path: path, creating: false))
        guard let store = try format(file, key) else { return nil }
        let state = try file.state
        if let known = Self.copies.withLock({ $0[state] })?.database { return known }
        let database = try openCopy(of: store, from: path)
        Self.copies.withLock { $0[state] = Copy(database: database) }
        return database
    }

    /// A temporary database with the contents of a store, for the caller alone.
    package func openCopy(of store: any ForeignStore, from source: String) throws(DatabaseError) -> Database {
        try withScratchDirectory { directory throws(DatabaseError) in
            let copy = directory + "/" + URL(filePath: source).lastPathComponent
            try write(store, from: source, toNewFile: copy)
            return try Database.open(.file(path: copy), creating: false, key: key)
        }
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
            throw DatabaseError(
                .damaged, "Cannot convert '\(source)', which is damaged or breaks a rule of its model. \(error.message)"
            )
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

    /// Gives a file and its companions second names, durably. It replaces no other file.
    private static func keep(_ file: DataFile, with suffixes: [String]) throws(DatabaseError) -> String {
        var parts: [String: DataFile] = ["": file]
        for suffix in suffixes { parts[suffix] = try ForeignFile(at: file.path + suffix)?.file }
        // A try that was cut short may have given some of them this name.
        func isFree(_ name: String) throws(DatabaseError) -> Bool {
            for suffix in [""] + suffixes {
                if let taken = try DataFile.Identity(path: name + suffix), taken != parts[suffix]?.identity {
                    return false
                }
            }
            return true
        }
        var number = 1
        var name = file.path + originalSuffix
        while try !isFree(name) {
            number += 1
            name = "\(file.path)\(originalSuffix)-\(number)"
        }
        for (suffix, part) in parts {
            if try DataFile.Identity(path: name + suffix) == nil, link(part.path, name + suffix) != 0 {
                // Not every file system has hard links.
                let copy = try DraftFile(for: name + suffix)
                try part.copyBytes(to: copy.path)
                try copy.publish()
            }
            try part.sync()
        }
        try file.syncDirectory()
        return name
    }
}
