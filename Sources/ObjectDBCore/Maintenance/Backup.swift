extension Session {
    /// Writes the version being read to a new file, without its free space, and verifies each value on the way.
    ///
    /// Writers carry on meanwhile. The file appears whole or not at all.
    package func writeCopy(to path: String, progress: ProgressHandler? = nil) throws(DatabaseError) {
        let draft = try DraftFile(for: path)
        let footing = store.snapshot.requireFooting()
        let header = try FileHeader.forCopy(of: footing, at: database.file.path)
        try footing.copyContents(to: draft, header: header, progress: progress)
        try draft.publish()
    }
}

extension Footing {
    /// A commit after this many bytes keeps the memory that a copy needs small.
    private static let copyBatchSize: Int = 32 << 20

    /// - Parameter header: The copy's header, if it is not to be the original's.
    func copyContents(to draft: DraftFile, header: FileHeader? = nil, progress: ProgressHandler?) throws(DatabaseError)
    {
        let copy = try Environment(creating: draft.path, inMemory: false, expectedSize: reader.usedSize)
        var counter = ProgressCounter(total: reader.usedSize, report: progress)
        var writer = try copy.beginWrite()
        var batch = 0
        for keyspace in Keyspace.contents {
            try forEachVerifiedEntry(in: keyspace) { key, value throws(DatabaseError) in
                if keyspace == .meta, let header, StorageKey.header.withBytes(key.compare) == 0 {
                    return try writer.put(record: header, at: .header)
                }
                if keyspace == .meta, StorageKey.schemaStamp.withBytes(key.compare) == 0 {
                    // The copy numbers its commits afresh, and must not come to the original's stamp again.
                    return try withUnsafeBytes(of: writer.version) { stamp throws(DatabaseError) in
                        try writer.append(stamp, at: key, in: keyspace)
                    }
                }
                try writer.append(value, at: key, in: keyspace)
                counter.advance(by: key.count + value.count)
                batch += key.count + value.count
                guard batch > Self.copyBatchSize else { return }
                try writer.commit()
                writer = try copy.beginWrite()
                batch = 0
            }
        }
        try writer.commit()
    }
}
