extension Session {
    /// Reads every page and value that the session's version has on disk, and throws at the first that is damaged.
    package func verifyIntegrity() throws(DatabaseError) {
        let reader = store.reading { store.reader }
        for keyspace in Keyspace.allCases { try reader.forEachVerifiedEntry(in: keyspace) { _ in } }
        try reader.verifyFreeList()
    }
}
