/// The chunks of one table. It writes out their changes: small ones at the table's end to its ``Patch``, and the rest
/// to the chunks themselves.
final class TableChunks {
    private struct Place: Hashable {
        let cells: SchemaID
        let number: Chunk.Number
    }

    /// The live rows, and then every column in the order of their ids.
    var members: [Cells] = []

    private let id: SchemaID
    private let store: Store
    private let counters: RowCounters
    /// Held by the write buffer.
    private var changed: [Place: ChunkBuffer]?
    /// Held by the store's caches.
    private var known: (generation: UInt64, patch: Patch?)?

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
        if known == nil { store.caches.hold((0, nil), in: self, at: \.known) }
        known = (store.generation, patch)
        return patch
    }

    func changedChunk(_ number: Chunk.Number, of cells: SchemaID) -> ChunkBuffer? {
        changed?[Place(cells: cells, number: number)]
    }

    /// Keeps a member's chunk in the write buffer.
    func willChange(_ buffer: ChunkBuffer, asChunk number: Chunk.Number, of cells: SchemaID) {
        if changed == nil { store.openWrite.buffer.hold([:], in: self, at: \.changed) }
        changed?[Place(cells: cells, number: number)] = buffer
    }

    /// Moves what the patch holds into the chunks.
    func foldPatch() {
        if let number = patch?.number {
            for cells in members where changedChunk(number, of: cells.id) == nil {
                if let buffer = cells.patchedChunk(number) { willChange(buffer, asChunk: number, of: cells.id) }
            }
            store.delete(key, in: .meta)
        }
        writeChunks()
    }

    private var key: StorageKey { StorageKey(id, 0) }

    private func writeChunks() {
        var output = ByteBuffer()
        var rest = (changed ?? [:]).sorted { ($0.key.cells, $0.key.number) < ($1.key.cells, $1.key.number) }[...]
        for cells in members {
            while let (place, buffer) = rest.first, place.cells == cells.id {
                cells.write(buffer, asChunk: place.number, using: &output)
                rest.removeFirst()
            }
        }
        store.forgetBytes()
        if store.failure == nil { changed?.removeAll() }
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
        guard members.contains(where: { changedChunk(number, of: $0.id) != nil }) else { return true }
        guard !members[0].chunk(number).present.isEmpty else { return false }
        var new = ByteBuffer()
        var section = ByteBuffer()
        new.append(varying: number)
        for cells in members {
            section.truncate()
            if let buffer = changedChunk(number, of: cells.id) {
                try Patch.encodeSection(of: buffer, into: &section)
            } else if let kept = try old?.section(of: cells.id) {
                section.append(kept)
            }
            if section.count > 0 { Patch.append(section: section.bytes, of: cells.id, to: &new) }
            guard new.count <= sizeLimit else { return false }
        }
        store.put(new.bytes, at: key, in: .meta)
        _ = consume new
        for cells in members where store.failure == nil { changed?[Place(cells: cells.id, number: number)] = nil }
        return true
    }
}

extension TableChunks: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .chunks(id) }

    func flush() {
        if trappingOnDamage(updatePatch) { writeChunks() } else { foldPatch() }
    }
}
