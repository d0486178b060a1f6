internal import CLMDB

// Whole-file views of a read, for checking, copying and measuring.

extension Transaction {
    /// The bytes of the pages that hold data.
    var usedSize: Int {
        let mainDatabase: MDB_dbi = 1
        let pages = (environment.keyspaces + [mainDatabase]).reduce(2) { $0 + statistics(of: $1).pageCount }
        return pages * environment.extent.pageSize
    }

    /// Passes `visit` every entry in key order, and throws at the first that is not as it was written.
    func forEachVerifiedEntry(in keyspace: Keyspace, _ visit: (Entry) throws(DatabaseError) -> Void)
        throws(DatabaseError)
    {
        try forEachEntry(in: keyspace) { entry, isSound throws(DatabaseError) in
            guard isSound else { throw damage("an entry of its \(keyspace) fails its checksum") }
            try visit(entry)
        }
    }

    /// Passes `visit` each entry of a keyspace, and goes on past those that fail their checksums.
    func forEachEntry(in keyspace: Keyspace, _ visit: (Entry, _ isSound: Bool) throws(DatabaseError) -> Void)
        throws(DatabaseError)
    {
        let database = environment.keyspaces[keyspace.rawValue]
        var previous = Bytes(start: nil, count: 0)
        var count = 0
        try forEachRecord(in: database) { key, stored throws(DatabaseError) in
            // The search takes another route through the tree than the walk does, and so tests the upper pages.
            guard previous.compare(key) < 0, let value = try get(key, in: keyspace),
                value.baseAddress == stored.baseAddress
            else { throw damage("entry \(count + 1) of its \(keyspace) is out of place") }
            try visit((key, value), Self.isSound(value, at: key))
            previous = key
            count += 1
        }
        let expected = statistics(of: database).ms_entries
        guard count == expected else { throw damage("its \(keyspace) have \(count) entries instead of \(expected)") }
    }

    /// Whether a value that a read has returned matches the checksum that is stored just after it.
    static func isSound(_ value: Bytes, at key: Bytes) -> Bool {
        value.baseAddress?.loadUnaligned(fromByteOffset: value.count, as: UInt32.self) == checksum(of: value, at: key)
    }

    /// Throws if the list of free pages is not sound. Reads never use it, but the next write would.
    func verifyFreeList() throws(DatabaseError) {
        let freeList: MDB_dbi = 0
        let extent = environment.extent
        let pageCount = UInt64(extent.size / extent.pageSize)
        var free: Set<UInt64> = []
        try forEachRecord(in: freeList) { _, record throws(DatabaseError) in
            var reader = ByteReader(record)
            for _ in 0..<(try reader.read(raw: UInt64.self)) {
                let page = try reader.read(raw: UInt64.self)
                guard page >= 2, page < pageCount, free.insert(page).inserted else {
                    throw damage("its list of free pages names page \(page) wrongly")
                }
            }
        }
        // LMDB tells the length of the newest version only.
        let counted = usedSize / extent.pageSize + statistics(of: freeList).pageCount + free.count
        guard counted == pageCount || environment.latestVersion != version else {
            throw damage("it has \(pageCount) pages, but \(counted) are in use or free")
        }
    }

    private func statistics(of database: MDB_dbi) -> MDB_stat {
        var statistics = MDB_stat()
        _ = lock.withLock { mdb_stat(handle, database, &statistics) }
        return statistics
    }

    private func forEachRecord(
        in database: MDB_dbi, _ visit: (_ key: Bytes, _ value: Bytes) throws(DatabaseError) -> Void
    ) throws(DatabaseError) {
        var cursor: OpaquePointer?
        _ = try found(lock.withLock { mdb_cursor_open(handle, database, &cursor) }, "read")
        defer { mdb_cursor_close(cursor) }
        var key = MDB_val()
        var value = MDB_val()
        while try found(lock.withLock { mdb_cursor_get(cursor, &key, &value, MDB_NEXT) }, "read") {
            try visit(Bytes(start: key.mv_data, count: key.mv_size), Bytes(start: value.mv_data, count: value.mv_size))
        }
    }
}

extension MDB_stat {
    fileprivate var pageCount: Int { ms_branch_pages &+ ms_leaf_pages &+ ms_overflow_pages }
}
