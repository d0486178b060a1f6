extension Session {
    /// Raises the file's format to the current one, unless another process has the file open.
    ///
    /// Only the header changes, in one commit. Values take the new layouts as they are rewritten, or in a compaction.
    /// Call it outside a write, as the first opener of the file in this process.
    func upgradeFormatIfAlone() throws(DatabaseError) {
        let file = database.file
        guard database.format < .current, database.isWritable, try !file.isOpenElsewhere else { return }
        try beginWrite()
        defer { rollBackAll() }
        // Whoever opens the file meanwhile waits, and then reads the new header.
        try file.withOpeningLock { () throws(DatabaseError) in
            guard try !file.isOpenElsewhere else { return }
            let write = store.openWrite
            write.claimFile()
            guard case .file(let writer) = write.target else { return }
            let upgraded = FileEncoding(format: .current, cipher: database.encoding.cipher)
            try FileHeader.read(from: writer, encoding: database.encoding).write(to: writer, encoding: upgraded)
            write.level.isDirty = true
            try commit()
            database.encoding.didUpgrade(to: .current)
        }
    }
}
