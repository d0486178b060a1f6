import ObjectDBCore

extension Session {
    /// Reads an existing file by its stored schema.
    convenience init(path: String, key: EncryptionKey?) throws {
        try self.init(database: Database.open(.file(path: path), creating: false, key: key))
    }

    func requireClass(_ name: String) throws -> Table {
        if let table = table(storedAs: name) { return table }
        let known = classes.isEmpty ? "none" : classes.map(\.name).joined(separator: ", ")
        throw DatabaseError(.invalidQuery, "The file has no class '\(name)'. Its classes are: \(known).")
    }
}
