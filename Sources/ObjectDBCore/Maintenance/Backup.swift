extension Session {
    /// Writes the version being read to a new file, without its free space, and verifies each value on the way.
    ///
    /// Writers carry on meanwhile. The file appears whole or not at all. It has this one's format, unless it is encrypted.
    /// - Parameter key: What to encrypt the copy with. With nil it is not encrypted, even if this file is.
    package func writeCopy(to path: String, key: EncryptionKey?, progress: ProgressHandler? = nil) throws(DatabaseError)
    {
        let draft = try DraftFile(for: path)
        let footing = store.snapshot.requireFooting()
        let header = try FileHeader.forCopy(of: footing, encoding: store.encoding, at: database.file.path)
        try FileCopy.write(footing, encoding: store.encoding, to: draft, header: header, key: key, progress: progress)
        try draft.publish()
    }
}
