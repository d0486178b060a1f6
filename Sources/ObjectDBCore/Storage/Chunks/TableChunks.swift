/// The chunks of one table. It writes out their changes: small ones at the table's end to its ``Patch``, and the rest
/// to the chunks themselves.
final class TableChunks {
    /// The live rows, and then every column in the order of their ids.
    var members: [Cells] = [] {
        didSet { for (position, cells) in members.enumerated() { cells.position = position } }
    }

    private let id: SchemaID
    private let store: Store
    private let counters: RowCounters
    /// The changed chunks of each member. Held by the write buffer, which is flushed before the members change.
    private var changed: [[Chunk.Number: ChunkBuffer]]?
    /// Held by the store's caches.
    private var known: (generation: UInt64, patch: Patch?, owner: Plaintext?)?

    init(table: SchemaID, store: Store, counters: RowCounters) {
        id = table
        self.store = store
        self.counters = counters
    }

    /// It is valid until the session's next change.
    var patch: Patch? {
        if let known, known.generation == store.generation { return known.patch }
        let bytes = store.get(key, in: .meta)
        let patch = trappingOnDamage { () throws(DatabaseError) in try bytes.map(Patch.init) }
        if known == nil { store.caches.hold((0, nil, nil), in: self, at: \.known) }
        known = (store.generation, patch, patch == nil ? nil : store.lastPlaintext)
        return patch
    }

    func changedChunk(_ number: Chunk.Number, of cells: Cells) -> ChunkBuffer? {
        guard changed != nil, isMember(cells) else { return nil }
        return changed?[cells.position][number]
    }

    /// Keeps a member's chunk in the write buffer.
    func willChange(_ buffer: ChunkBuffer, asChunk number: Chunk.Number, of cells: Cells) {
        guard isMember(cells) else { trap("A property was changed after a migration removed it. Change it first.") }
        if changed == nil { store.openWrite.buffer.hold(members.map { _ in [:] }, in: self, at: \.changed) }
        changed?[cells.position][number] = buffer
    }

    /// Moves what the patch holds into the chunks.
    func foldPatch() {
        if let number = patch?.number {
            for cells in members where changedChunk(number, of: cells) == nil {
                if let buffer = cells.patchedChunk(number) { willChange(buffer, asChunk: number, of: cells) }
            }
            store.delete(key, in: .meta)
        }
        writeChunks()
    }

    /// False for a column that has left the schema, to which an accessor may still point.
    private func isMember(_ cells: Cells) -> Bool {
        cells.position < members.count && members[cells.position] === cells
    }

    private var key: StorageKey { StorageKey(id, 0) }

    private func writeChunks() {
        var output = ByteBuffer()
        for (cells, buffers) in zip(members, changed ?? []) where !buffers.isEmpty {
            for (number, buffer) in buffers.sorted(by: { $0.key < $1.key }) {
                cells.write(buffer, asChunk: number, using: &output)
            }
        }
        store.forgetBytes()
        if store.failure == nil { changed = changed?.map { _ in [:] } }
    }

    /// Every commit rewrites the patch, and every fold rewrites a chunk of each column. For values of usual length,
    /// this limit makes the sum of the two least.
    private var sizeLimit: Int { max(1900, 450 * members.count) }

    /// Stores the changes to the last chunks in the patch.
    /// - Returns: False if they do not belong there, and so the patch has to be folded.
    private func updatePatch() throws(DatabaseError) -> Bool {
        let number = Chunk.number(of: max(counters.nextKey, 1) - 1)
        let old = patch
        guard old == nil || old?.number == number else { return false }
        guard members.contains(where: { changedChunk(number, of: $0) != nil }) else { return true }
        guard !members[0].chunk(number).present.isEmpty else { return false }
        var new = ByteBuffer()
        var section = ByteBuffer()
        new.append(varying: number)
        for cells in members {
            section.truncate()
            if let buffer = changedChunk(number, of: cells) {
                try Patch.encodeSection(of: buffer, into: &section)
            } else if let kept = try old?.section(of: cells.id) {
                section.append(kept)
            }
            if section.count > 0 { Patch.append(section: section.bytes, of: cells.id, to: &new) }
            guard new.count <= sizeLimit else { return false }
        }
        store.put(new.bytes, at: key, in: .meta)
        _ = consume new
        guard store.failure == nil else { return true }
        for cells in members {
            if let buffer = changed?[cells.position].removeValue(forKey: number) {
                cells.didPatch(buffer, asChunk: number)
            }
        }
        return true
    }
}

extension TableChunks: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .chunks(id) }

    func flush() {
        if trappingOnDamage(updatePatch) { writeChunks() } else { foldPatch() }
    }
}
