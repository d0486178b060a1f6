/// The chunks of one table. It writes out their changes: small ones at the table's end to its ``Patch``, and the rest
/// to the chunks themselves.
final class TableChunks {
    /// The live rows, and then every column in the order of their ids.
    var members: [Cells] = []

    private let id: SchemaID
    private let store: Store
    private let counters: RowCounters
    private var isEnlisted: Bool = false
    private var known: (generation: UInt64, patch: Patch?) = (0, nil)

    init(table: SchemaID, store: Store, counters: RowCounters) {
        id = table
        self.store = store
        self.counters = counters
    }

    /// It is valid until the session's next change.
    var patch: Patch? {
        if known.generation != store.generation {
            let bytes = store.get(key, in: .meta)
            known = (store.generation, trappingOnDamage { () throws(DatabaseError) in try bytes.map(Patch.init) })
        }
        return known.patch
    }

    /// Call before any member takes a change.
    func willChange() {
        if !isEnlisted { store.buffer.enlist(self) }
        isEnlisted = true
    }

    /// Moves what the patch holds into the chunks.
    func foldPatch() {
        if let number = patch?.number {
            for cells in members { cells.takeOverPatch(ofChunk: number) }
            store.delete(key, in: .meta)
        }
        writeChunks()
    }

    /// Whether a key of the meta keyspace is that of a patch.
    static func isPatchKey(_ key: Bytes) -> Bool { key.count > StorageKey.idSize && StorageKey.id(of: key) != 0 }

    private var key: StorageKey { StorageKey(id, 0) }

    private func writeChunks() {
        for cells in members { cells.writeChunks() }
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
        guard members.contains(where: { $0.changedChunk(number) != nil }) else { return true }
        guard !members[0].chunk(number).present.isEmpty else { return false }
        var new = ByteBuffer()
        var section = ByteBuffer()
        new.append(varying: number)
        for cells in members {
            section.truncate()
            if let buffer = cells.changedChunk(number) {
                try Patch.encodeSection(of: buffer, into: &section)
            } else if let kept = try old?.section(of: cells.id) {
                section.append(kept)
            }
            if section.count > 0 { Patch.append(section: section.bytes, of: cells.id, to: &new) }
            guard new.count <= sizeLimit else { return false }
        }
        store.put(new.bytes, at: key, in: .meta)
        _ = consume new
        for cells in members { cells.discardChunk(number) }
        return true
    }
}

extension TableChunks: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .chunks(id) }

    func flush() {
        if trappingOnDamage(updatePatch) { writeChunks() } else { foldPatch() }
        isEnlisted = false
    }

    func discard() {
        for cells in members { cells.discardChunks() }
        isEnlisted = false
    }
}
