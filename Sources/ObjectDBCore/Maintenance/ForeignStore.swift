/// A file that another database wrote, open for reading.
package protocol ForeignStore {
    /// Its classes and schema version, or nil if it has none.
    var model: Model? { get }

    /// Adds all its objects to the open write of a session that has `model` and no objects.
    func copyObjects(into session: Session, progress: ProgressHandler?) throws(DatabaseError)
}

/// Reads the files of one other database.
package protocol ForeignFormat {
    /// What its files are called in messages, such as "a Realm file".
    static var name: String { get }

    /// - Returns: Nil if the file is not of this format.
    /// - Throws: If it is, and cannot be read, or cannot be with that key.
    static func open(_ file: ForeignFile, key: EncryptionKey?) throws(DatabaseError) -> (any ForeignStore)?
}

/// The bytes of a file of any kind. It is never written through this.
package struct ForeignFile {
    let file: DataFile

    package var path: String { file.path }

    package var size: Int {
        get throws(DatabaseError) { try file.size }
    }

    /// Reads `count` bytes, or fewer at the end of the file.
    package func read(at offset: Int, count: Int) throws(DatabaseError) -> [UInt8] {
        try file.read(at: offset, count: count)
    }
}
