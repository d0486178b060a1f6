import Foundation

// What the tool needs of the engine's lower layers, to write a dump and to build a file from one.

extension Session {
    /// A session on a new file that has the identifier of the one that was dumped.
    package convenience init(
        restoringTo draft: DraftFile, uuid: UUID, ancestors: [FileAncestor]?, format: FileFormat = .current,
        key: EncryptionKey?
    ) throws(DatabaseError) {
        try FileHeader(uuid: uuid, ancestors: ancestors).write(
            to: Environment(creating: draft.path, inMemory: false), encoding: FileEncoding(format: format, key: key))
        try self.init(database: Database.open(.file(path: draft.path), creating: false, key: key))
    }

    /// Gives a new file its model, and each table the id that it had, since object identifiers are made of it.
    package func open(_ model: Model, tableIDs: [String: SchemaID]) throws {
        try model.validate()
        try write {
            try catalog.changeSchema { schema throws(DatabaseError) in
                guard schema.reserve(Array(tableIDs.values)) else {
                    throw DatabaseError(.invalidValue, "The ids of the classes are not valid.")
                }
                for entity in model.entities { schema.addTable(for: entity, id: tableIDs[entity.name]) }
            }
        }
        try open(model)
    }

    /// Another session on this one's version, in which damaged values read as never written.
    ///
    /// This one must stay on its version while that is in use.
    package func skippingDamage() -> Session {
        reading(through: SoundValues(of: self))
    }

    func reading(through view: SoundValues) -> Session {
        Session(database: database, snapshot: Snapshot(store.reader, view: view), layout: catalog.layout)
    }

    /// A sentence for each part of the objects' data that is not as it was written. Indexes are left out.
    package func faultsInObjects(progress: ProgressHandler?, share: ClosedRange<Double>) -> [String] {
        StorageCheck(self).faults(in: Keyspace.contents.filter { $0 != .indexes }, progress: progress, share: share)
    }

    /// Lets the open write link to rows that do not exist yet. Check the file once it has committed.
    package func allowForwardLinks() {
        store.openWrite.allowsForwardLinks = true
    }

    /// Commits the write that fills a draft and begins another, if it has grown large. Call it between objects.
    ///
    /// LMDB keeps a write's pages in memory, and no one sees a draft before it is whole.
    /// - Parameter size: About how much a write may add.
    package func commitPartOfDraft(over size: Int = 64 << 20) throws(DatabaseError) {
        let write = store.openWrite
        guard case .file(let writer) = write.target else { return }
        let (chunks, values) = (writer.sizes(of: .chunks), writer.sizes(of: .values))
        let added = chunks.now - chunks.before + values.now - values.before
        // Each part may rewrite every index, and leave the old pages behind. That must stay small beside the data.
        guard added > size, added > 4 * writer.sizes(of: .indexes).now else { return }
        let allowsForwardLinks = write.allowsForwardLinks
        try commit()
        try beginWrite()
        store.openWrite.allowsForwardLinks = allowsForwardLinks
    }
}

extension Table {
    /// The key that the next row gets.
    package var nextRowKey: RowKey { counters.nextKey }

    /// Makes `key` that of the next row, unless that would be a step back.
    package func skipRowKeys(to key: RowKey) {
        counters.skip(to: key)
    }
}

extension Database {
    package var path: String { file.path }

    /// The files whose object identifiers this one answers to, or nil if there are none.
    package var ancestorsToDump: [FileAncestor]? { ancestors.isEmpty ? nil : ancestors }
}
