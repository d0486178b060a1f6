import Glibc

/// Where the space of a file goes, and who keeps old versions of it alive.
package struct FileStatistics {
    package let format: Int
    package let fileSize: Int
    /// The size of the pages that hold data. The rest of the file is free for later writes.
    package let usedSize: Int
    /// The readers of other processes, oldest first.
    package let readers: [OpenReader]
    private var sizes: [SchemaID: Int] = [:]

    /// Reads the whole file.
    package init(of session: Session, progress: ProgressHandler? = nil) throws(DatabaseError) {
        let snapshot = session.store.reader
        format = session.database.format.rawValue
        fileSize = session.database.fileSize
        usedSize = snapshot.usedSize
        readers = snapshot.environment.readerTable.openReaders.filter { $0.process != getpid() }
            .sorted { $0.version < $1.version }
        var counter = ProgressCounter(total: usedSize, report: progress)
        for keyspace in Keyspace.contents {
            try snapshot.forEachVerifiedEntry(in: keyspace) { key, value in
                sizes[StorageKey.id(of: key), default: 0] += key.count + value.count
                counter.advance(by: key.count + value.count)
            }
        }
    }

    /// The bytes of the table's values and of the reverse indexes of its links.
    package func dataSize(of table: Table) -> Int {
        table.columns.reduce(sizes[table.id] ?? 0) { $0 + (sizes[$1.id] ?? 0) }
    }

    package func indexSize(of table: Table) -> Int {
        table.indexes.reduce(0) { $0 + (sizes[$1.schema.id] ?? 0) }
    }
}
