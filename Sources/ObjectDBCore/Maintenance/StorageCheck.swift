/// Verifies that stored values are as they were written, and says whose data those are that are not.
struct StorageCheck {
    private let snapshot: Transaction
    private let encoding: FileEncoding
    /// What each id in the schema stands for.
    private var owners: [SchemaID: String] = [0: "the header and the schema"]

    init(_ session: Session) {
        snapshot = session.store.reader
        encoding = session.store.encoding
        for table in session.tables {
            owners[table.id] = "class '\(table.name)'"
            for column in table.columns { owners[column.id] = "'\(column.qualifiedName)'" }
            for index in table.indexes { owners[index.schema.id] = "the \(index.title)" }
        }
    }

    /// A sentence for each fault, without repeats.
    func faults(in keyspaces: [Keyspace], progress: ProgressHandler?, share: ClosedRange<Double>) -> [String] {
        var counter = ProgressCounter(total: snapshot.usedSize, report: progress, share: share)
        var faults: Set<String> = []
        let pages = snapshot.unverifiedPages()
        for keyspace in keyspaces {
            let hasOwners = Keyspace.contents.contains(keyspace)
            do {
                try PageTree(of: keyspace, in: pages).forEachEntry { key, value in
                    counter.advance(by: key.count + (value?.count ?? 0))
                    let owner = hasOwners ? owners[StorageKey.id(of: key)] : "the \(keyspace)"
                    if let owner {
                        guard let value else {
                            _ = faults.insert("Some data of \(owner) fails its checksum.")
                            return
                        }
                        if !encoding.isAuthentic((key, value), in: keyspace) {
                            faults.insert("Some data of \(owner) was changed or moved by someone without the key.")
                        }
                    } else {
                        faults.insert("Some data in the \(keyspace) belongs to nothing in the schema.")
                    }
                }
            } catch {
                faults.insert(error.message)
            }
        }
        return faults.sorted()
    }
}

extension Index {
    /// What a fault calls it.
    var title: String {
        (text == nil ? "index of " : "full-text index of ")
            + columns.map { "'\($0.qualifiedName)'" }.joined(separator: " and ")
    }
}
