import Glibc

/// Work on a database file that no one has open, in this process or another. Each throws `alreadyOpen` otherwise.
package enum ClosedFile {
    /// The size of the file, and how much of it holds data.
    package static func sizes(at path: String, key: EncryptionKey? = nil) throws(DatabaseError) -> (
        total: Int, used: Int
    ) {
        try reading(path, key: key, to: "measure") { file, reader, _ throws(DatabaseError) in
            (try file.size, reader.usedSize)
        }
    }

    /// Replaces the file, atomically, with a copy that has no free space. Those who open it meanwhile wait.
    /// - Returns: The sizes of the two.
    @discardableResult
    package static func compact(at path: String, key: EncryptionKey? = nil, progress: ProgressHandler? = nil)
        throws(DatabaseError)
        -> (before: Int, after: Int)
    {
        try reading(path, key: key, to: "compact") { file, reader, encoding throws(DatabaseError) in
            guard file.isWritable else { throw DatabaseError(code: EACCES, action: "compact", path: path) }
            let draft = DraftFile(replacing: file)
            let header = try FileHeader.read(from: reader, encoding: encoding)
            try FileCopy.write(
                Footing(reader), encoding: encoding, to: draft, header: header, key: key, progress: progress)
            let sizes = try (file.size, DataFile(path: draft.path, creating: false).size)
            try draft.publish()
            return sizes
        }
    }

    /// Deletes the file and what belongs to it.
    /// - Returns: Whether there was a file.
    package static func delete(at path: String) throws(DatabaseError) -> Bool {
        guard try DataFile.Identity(path: path) != nil else { return false }
        do {
            try alone(with: path, to: "delete") { file throws(DatabaseError) in
                // These go first, since once the file is gone the names belong to whoever makes the next one.
                unlink(file.lockPath)
                unlink(file.draftPath)
                guard unlink(file.path) == 0 else { throw DatabaseError(code: errno, action: "delete", path: path) }
                try file.syncDirectory()
            }
            return true
        } catch {
            guard error.kind == .fileNotFound else { throw error }
            return false
        }
    }

    private static func reading<Result>(
        _ path: String, key: EncryptionKey?, to action: String,
        _ body: (DataFile, Transaction, FileEncoding) throws(DatabaseError) -> Result
    ) throws(DatabaseError) -> Result {
        try alone(with: path, to: action) { file throws(DatabaseError) in
            try FileInspection.verify(file)
            let environment = try Environment(reading: file)
            let reader = try environment.beginRead()
            return try body(file, reader, FileHeader.read(from: reader, key: key).encoding)
        }
    }

    /// The opening lock keeps everyone else out for as long as `body` runs.
    private static func alone<Result>(
        with path: String, to action: String, _ body: (DataFile) throws(DatabaseError) -> Result
    ) throws(DatabaseError) -> Result {
        try DataFile.holding(path, creating: false) { file throws(DatabaseError) in
            guard try !file.isOpenElsewhere else {
                throw DatabaseError(
                    .alreadyOpen, "Cannot \(action) '\(path)': it is open. Close it in every process first.")
            }
            return try body(file)
        }
    }
}
