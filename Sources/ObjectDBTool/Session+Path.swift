import ObjectDBCore

extension Session {
    /// Reads an existing file by its stored schema.
    convenience init(path: String, key: EncryptionKey?) throws {
        try self.init(database: Database.open(.file(path: path), creating: false, key: key))
    }

    /// Reads a file of ours, or a temporary conversion of another database's.
    static func reading(_ path: String, key: EncryptionKey?) throws -> Session {
        do {
            return try Session(path: path, key: key)
        } catch let error as DatabaseError where error.kind == .notADatabase {
            let copy = try withProgressBar("Reading") { progress in
                try Conversion(from: ForeignFormats.open, key: key, progress: progress).openCopy(of: path)
            }
            guard let copy else { throw error }
            return try Session(database: copy)
        }
    }

    func requireClass(_ name: String) throws -> StoredClass {
        if let found = catalog.storedClass(storedAs: name) { return found }
        let known = classes.isEmpty ? "none" : catalog.storedClasses.map(\.name).joined(separator: ", ")
        throw DatabaseError(.invalidQuery, "The file has no class '\(name)'. Its classes are: \(known).")
    }
}
