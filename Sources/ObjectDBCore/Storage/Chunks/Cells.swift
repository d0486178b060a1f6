/// The chunks under one id: a word or a run of bytes for each row, as the current write has left it.
///
/// It knows nothing of types, indexes or links. What it returns is valid until it is next read, or the session's next
/// change.
package final class Cells {
    private typealias Entry = UnsafeMutablePointer<ChunkCache.Entry>

    let id: SchemaID
    /// Its place among the members of its table's chunks.
    var position: Int = 0
    private let holdsWords: Bool
    private let store: Store
    /// The table keeps it alive.
    private unowned(unsafe) let owner: TableChunks
    /// The table's live rows, which are the ones that the fill value stands for. Nil for the live rows themselves.
    private let liveRows: Cells?
    /// What an absent chunk reads as.
    private var fill: ChunkBuffer?
    /// Held by the store's caches.
    private var cache: ChunkCache?
    /// The text of the UUID, and of the chunk of them, that was read last.
    private var unpackedValue: ByteBuffer = ByteBuffer()
    private var unpackedChunk: ChunkBuffer?

    /// - Parameter fill: Sets the given slot to the fill value. Nil when that is null.
    init(
        id: SchemaID, holdsWords: Bool, store: Store, owner: TableChunks, liveRows: Cells?,
        fill: ((ChunkBuffer, Int) -> Void)? = nil
    ) {
        self.id = id
        self.holdsWords = holdsWords
        self.store = store
        self.owner = owner
        self.liveRows = liveRows
        guard let fill else { return }
        let buffer = ChunkBuffer(holdsWords: holdsWords)
        for slot in 0..<Chunk.slotCount { fill(buffer, slot) }
        self.fill = buffer
    }

    // MARK: Reading

    package func chunk(_ number: Chunk.Number) -> Chunk {
        let chunk = storedForm(ofChunk: number)
        guard chunk.layout.uuidText != nil else { return chunk }
        let buffer = decode(chunk, number: number)
        unpackedChunk = buffer
        return buffer.chunk
    }

    /// The chunk with its UUIDs, if it is one of those, still packed.
    func storedForm(ofChunk number: Chunk.Number) -> Chunk { entry(number).pointee.chunk }

    @inline(__always)
    package func isPresent(_ row: RowKey) -> Bool {
        entry(Chunk.number(of: row)).pointee.chunk.isPresent(Chunk.slot(of: row))
    }

    @inline(__always)
    package func word(at row: RowKey) -> Int64? {
        entry(Chunk.number(of: row)).pointee.chunk.word(at: Chunk.slot(of: row))
    }

    @inline(__always)
    package func bytes(at row: RowKey) -> Bytes? {
        switch cell(at: row) {
        case .null: nil
        case .inline(let bytes): bytes
        case .external: externalBytes(at: row)
        }
    }

    /// Starts to load a row's cell, if its chunk is at hand. It reads nothing of the file itself.
    package func expectRead(at row: RowKey) {
        cache.map(Unmanaged.passUnretained)?._withUnsafeGuaranteedRef { cache in
            prefetch(
                cache.find(Chunk.number(of: row), generation: store.generation)?.pointee.chunk.address(
                    of: Chunk.slot(of: row)))
        }
    }

    /// The lowest number of a chunk in the store that is at least `number`. Buffered chunks are not counted.
    func storedChunk(atOrAfter number: Chunk.Number) -> Chunk.Number? {
        guard let key = StorageKey(id, number).withBytes({ store.entry(atOrAfter: $0, in: .chunks)?.key }),
            StorageKey(id).withBytes(key.hasPrefix)
        else { return owner.patch.flatMap { $0.number >= number ? $0.number : nil } }
        return key[range: StorageKey.idSize..<key.count].bigEndianNumber
    }

    @inline(__always)
    private func entry(_ number: Chunk.Number) -> Entry {
        assert(store.isSafeToRead)
        return cache.map(Unmanaged.passUnretained)?._withUnsafeGuaranteedRef {
            $0.find(number, generation: store.generation)
        }
            ?? load(number)
    }

    @inline(never)
    private func load(_ number: Chunk.Number) -> Entry {
        var entry = ChunkCache.Entry(number: number, generation: store.generation)
        if let buffer = owner.changedChunk(number, of: self) {
            entry.chunk = buffer.chunk
            entry.buffer = Unmanaged.passUnretained(buffer)
        } else {
            entry.chunk = patchedChunk(number)?.chunk ?? unpatchedChunk(number)
        }
        return requireCache().insert(entry)
    }

    private func requireCache() -> ChunkCache {
        if let cache { return cache }
        let cache = ChunkCache(countingIn: store.keptPlaintext)
        store.caches.hold(cache, in: self, at: \.cache)
        return cache
    }

    private func unpatchedChunk(_ number: Chunk.Number) -> Chunk {
        guard let bytes = store.get(StorageKey(id, number), in: .chunks) else { return fill?.chunk ?? Chunk() }
        if let plaintext = store.lastPlaintext, let shared = store.encoding.cipher?.cache {
            requireCache().keep(plaintext, asChunk: number, limit: shared.sizeLimit.load(ordering: .relaxed))
        }
        return trappingOnDamage { () throws(DatabaseError) in try Chunk(decoding: bytes, holdsWords: holdsWords) }
    }

    /// Nil unless the table's patch changes this chunk.
    func patchedChunk(_ number: Chunk.Number) -> ChunkBuffer? {
        guard let patch = owner.patch, patch.number == number else { return nil }
        if let patched = cache?.patched, patched.number == number { return patched.buffer }
        return trappingOnDamage { () throws(DatabaseError) in
            guard let section = try patch.section(of: id) else { return nil }
            let buffer = decode(unpatchedChunk(number), number: number)
            try Patch.apply(section: section, to: buffer)
            requireCache().patched = (buffer, number)
            return buffer
        }
    }

    private func decode(_ chunk: Chunk, number: Chunk.Number) -> ChunkBuffer {
        let slots = (liveRows?.chunk(number) ?? chunk).present
        return trappingOnDamage { () throws(DatabaseError) in
            try ChunkBuffer(copying: slots, of: chunk, holdsWords: holdsWords)
        }
    }

    @inline(__always)
    private func cell(at row: RowKey) -> Chunk.Cell {
        let entry = entry(Chunk.number(of: row))
        let slot = Chunk.slot(of: row)
        if let style = entry.pointee.chunk.layout.uuidText { return unpack(slot, of: entry, as: style) }
        return trappingOnDamage { () throws(DatabaseError) in try entry.pointee.chunk.cell(at: slot) }
    }

    @inline(never)
    private func unpack(_ slot: Int, of entry: Entry, as style: UUIDText) -> Chunk.Cell {
        guard entry.pointee.chunk.isPresent(slot) else { return .null }
        unpackedValue.truncate()
        style.unpack(entry.pointee.chunk.packedUUID(at: slot), to: unpackedValue.extend(by: UUIDText.length))
        return .inline(unpackedValue.bytes)
    }

    private func externalBytes(at row: RowKey) -> Bytes? {
        let bytes = store.get(StorageKey(id, row), in: .values)
        if bytes == nil, store.failure == nil { store.didMiss("a long value") }
        cache?.longValue = store.lastPlaintext
        return bytes
    }

    // MARK: Writing

    @inline(__always)
    func set(word: Int64?, at row: RowKey) {
        changeable(Chunk.number(of: row)).buffer._withUnsafeGuaranteedRef { $0.set(word, at: Chunk.slot(of: row)) }
    }

    /// `bytes` must not have come from the store.
    func set(bytes: Bytes?, at row: RowKey) {
        var cell = bytes.map(Chunk.Cell.inline) ?? .null
        if let bytes, bytes.count > Chunk.inlineLimit {
            store.put(bytes, at: StorageKey(id, row), in: .values)
            cell = .external
        } else if case .external = self.cell(at: row) {
            store.delete(StorageKey(id, row), in: .values)
        }
        let (entry, buffer) = changeable(Chunk.number(of: row))
        buffer._withUnsafeGuaranteedRef { buffer in
            buffer.set(cell, at: Chunk.slot(of: row))
            entry.pointee.chunk = buffer.chunk
        }
        if case .inline(let bytes) = cell { store.didBuffer(bytes.count) }
    }

    func clear(_ row: RowKey) {
        if holdsWords { set(word: nil, at: row) } else { set(bytes: nil, at: row) }
    }

    @inline(__always)
    private func changeable(_ number: Chunk.Number) -> (entry: Entry, buffer: Unmanaged<ChunkBuffer>) {
        let entry = entry(number)
        return (entry, entry.pointee.buffer ?? beginChanging(entry))
    }

    @inline(never)
    private func beginChanging(_ entry: Entry) -> Unmanaged<ChunkBuffer> {
        let number = entry.pointee.number
        let buffer = patchedChunk(number) ?? decode(entry.pointee.chunk, number: number)
        owner.willChange(buffer, asChunk: number, of: self)
        store.didBuffer(buffer.size)
        entry.pointee.chunk = buffer.chunk
        entry.pointee.buffer = Unmanaged.passUnretained(buffer)
        return Unmanaged.passUnretained(buffer)
    }

    /// Call when a changed chunk has gone into the patch. It is kept, since the next write is likely to change it again.
    func didPatch(_ buffer: ChunkBuffer, asChunk number: Chunk.Number) {
        // A buffer never lets go of bytes that were overwritten.
        requireCache().patched = buffer.size < 32 << 10 ? (buffer, number) : nil
    }

    /// Stores a changed chunk. The patch must not change it.
    func write(_ buffer: ChunkBuffer, asChunk number: Chunk.Number, using output: inout ByteBuffer) {
        if cache?.patched?.number == number { cache?.patched = nil }
        // An absent chunk reads as the fill value, so a chunk of nulls may have to be kept.
        if buffer.chunk.present.isEmpty, fill == nil || liveRows?.chunk(number).present.isEmpty == true {
            return store.delete(StorageKey(id, number), in: .chunks)
        }
        output.truncate()
        buffer.chunk.encode(into: &output, format: store.encoding.format)
        store.put(output.bytes, at: StorageKey(id, number), in: .chunks)
    }
}
