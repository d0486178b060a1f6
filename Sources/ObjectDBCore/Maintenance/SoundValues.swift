/// A version of the file without its damaged values, which then read as never written.
final class SoundValues: KeyValues {
    private let reader: Transaction
    private let encoding: FileEncoding
    private let tables: [TableSchema]
    /// What can be saved of each keyspace in which a search has met damage.
    private var salvaged: [Keyspace: Overlay] = [:]
    /// The keys that were asked for and could not be found for damage. Some of them may never have had a value.
    private var losses: [Keyspace: Set<[UInt8]>] = [:]

    init(of session: Session) {
        reader = session.store.reader
        encoding = session.store.encoding
        tables = session.tables.map(\.schema)
    }

    var hasGaps: Bool { true }

    func get(_ key: Bytes, in keyspace: Keyspace) -> Bytes? {
        do throws(DatabaseError) {
            guard let stored = try reader.get(key, in: keyspace) else { return nil }
            guard encoding.isAuthentic((key, stored), in: keyspace) else {
                throw reader.authenticationError(in: keyspace)
            }
            return stored
        } catch {
            let saved = salvage(keyspace)
            if saved.change(at: key, in: keyspace) == nil {
                losses[keyspace, default: []].insert(Array(key))
                if keyspace == .chunks { inferLiveRows(at: key, into: saved) }
            }
            return saved.change(at: key, in: keyspace)?.value
        }
    }

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        do {
            return try reader.entry(atOrAfter: key, in: keyspace)
        } catch {
            return try salvage(keyspace).seek(key, in: keyspace, steppingBack: false) { _ in nil }
        }
    }

    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        do {
            return try reader.entry(before: key, in: keyspace)
        } catch {
            return try salvage(keyspace).seek(key, in: keyspace, steppingBack: true) { _ in nil }
        }
    }

    // MARK: Losses

    func hasLostChunk(of column: Column, at row: RowKey) -> Bool {
        losses[.chunks]?.contains(StorageKey(column.id, Chunk.number(of: row)).withBytes(Array.init)) == true
    }

    /// A sentence for each thing that was asked for and not found, in the order of the schema.
    var descriptionsOfLosses: [String] {
        var seen: Set<String> = []
        return Keyspace.contents.flatMap { keyspace in
            (losses[keyspace] ?? []).sorted { $0.lexicographicallyPrecedes($1) }.compactMap { key in
                key.withUnsafeBytes { describeLoss(of: $0, in: keyspace) }
            }
        }
        .filter { seen.insert($0).inserted }
    }

    private func describeLoss(of key: Bytes, in keyspace: Keyspace) -> String? {
        let id = StorageKey.id(of: key)
        guard let table = tables.first(where: { $0.ids.contains(id) }) else { return nil }
        guard let number = StorageKey.number(of: key) else {
            return table.isNestedCollection
                ? nil : "The count of '\(table.name)' may be lost, so missing objects may go unlisted."
        }
        let rows = "objects \(Chunk.row(number, slot: 0)) to \(Chunk.row(number + 1, slot: 0) - 1)"
        guard let column = table.columns.first(where: { $0.id == id }) else {
            return keyspace == .meta
                ? "The latest changes to the last \(Chunk.slotCount) objects of '\(table.name)' may be lost."
                : "Of \(rows) of '\(table.name)', those that have only nil values may be lost."
        }
        let name = "'\(table.name).\(column.name)'"
        return keyspace == .chunks
            ? "\(name) of \(rows) may be lost." : "\(name) of object \(number) is lost, or part of it."
    }

    // MARK: Salvage

    /// Stands in for a lost chunk of live rows. Deleting a row clears its values, so those that have any live.
    @_optimize(size)
    private func inferLiveRows(at key: Bytes, into saved: Overlay) {
        guard let table = tables.first(where: { $0.id == StorageKey.id(of: key) }),
            let number = StorageKey.number(of: key)
        else { return }
        let rows = ChunkBuffer(holdsWords: true)
        for column in table.columns {
            let holdsWords = column.type.value.isStoredAsWord && !column.type.isCollection
            let present = StorageKey(column.id, number).withBytes { key in
                get(key, in: .chunks).flatMap { stored in
                    try? encoding.withOpened((key, stored), in: .chunks) { bytes throws(DatabaseError) in
                        try Chunk(decoding: bytes, holdsWords: holdsWords).present
                    }
                }
            }
            for slot in present ?? SlotMask() { rows.set(0, at: slot) }
        }
        guard !rows.chunk.present.isEmpty else { return }
        var encoded = ByteBuffer()
        rows.chunk.encode(into: &encoded, format: encoding.format)
        encoding.withSealed(encoded.bytes, at: key, in: .chunks) {
            saved.record(Overlay.Change(key: key, value: $0), in: .chunks)
        }
        _ = consume encoded
    }

    private func salvage(_ keyspace: Keyspace) -> Overlay {
        if let known = salvaged[keyspace] { return known }
        let overlay = Overlay()
        reader.tree(of: keyspace).forEachSalvageableEntry { key, value in
            guard encoding.isAuthentic((key, value), in: keyspace) else { return }
            overlay.record(Overlay.Change(key: key, borrowing: value), in: keyspace)
        }
        salvaged[keyspace] = overlay
        return overlay
    }
}
