extension Session {
    /// Reads every page and value that the session's version has on disk, and throws at the first that is damaged.
    package func verifyIntegrity() throws(DatabaseError) {
        let reader = store.reading { store.reader }
        for keyspace in Keyspace.allCases {
            try Footing(reader).forEachValue(in: keyspace, encoding: store.encoding) { _, _ in }
        }
        try reader.verifyFreeList()
    }
}
