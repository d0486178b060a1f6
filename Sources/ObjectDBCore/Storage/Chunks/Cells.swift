/// The chunks under one id: a word or a run of bytes for each row, as the current write has left it.
///
/// It knows nothing of types, indexes or links. What it returns is valid until the session's next change.
package final class Cells {
    private typealias Entry = UnsafeMutablePointer<ChunkCache.Entry>

    private let id: SchemaID
    private let holdsWords: Bool
    private let store: Store
    /// The table's live rows, which are the ones that the fill value stands for. Nil for the live rows themselves.
    private let liveRows: Cells?
    /// What an absent chunk reads as.
    private var fill: ChunkBuffer?
    private var cache: ChunkCache = ChunkCache()
    private var changed: [Chunk.Number: ChunkBuffer] = [:]

    /// - Parameter fill: Sets the given slot to the fill value. Nil when that is null.
    init(id: SchemaID, holdsWords: Bool, store: Store, liveRows: Cells?, fill: ((ChunkBuffer, Int) -> Void)? = nil) {
        self.id = id
        self.holdsWords = holdsWords
        self.store = store
        self.liveRows = liveRows
        guard let fill else { return }
        let buffer: ChunkBuffer = ChunkBuffer(holdsWords: holdsWords)
        for slot in 0..<Chunk.slotCount { fill(buffer, slot) }
        self.fill = buffer
    }

    // MARK: Reading

    package func chunk(_ number: Chunk.Number) -> Chunk {
        entry(number).pointee.chunk
    }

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

    /// The lowest number of a chunk in the store that is at least `number`. Buffered chunks are not counted.
    func storedChunk(atOrAfter number: Chunk.Number) -> Chunk.Number? {
        guard let key: Bytes = StorageKey(id, number).withBytes({ store.entry(atOrAfter: $0, in: .chunks)?.key }),
            StorageKey(id).withBytes(key.hasPrefix)
        else { return nil }
        return key[range: StorageKey.idSize..<key.count].bigEndianNumber
    }

    @inline(__always)
    private func entry(_ number: Chunk.Number) -> Entry {
        cache.find(number, generation: store.generation) ?? load(number)
    }

    @inline(never)
    private func load(_ number: Chunk.Number) -> Entry {
        var entry: ChunkCache.Entry = ChunkCache.Entry(number: number, generation: store.generation)
        if let buffer: ChunkBuffer = changed[number] {
            entry.chunk = buffer.chunk
            entry.buffer = Unmanaged.passUnretained(buffer)
        } else if let bytes: Bytes = store.get(StorageKey(id, number), in: .chunks) {
            entry.chunk = trappingOnDamage { () throws(DatabaseError) in
                try Chunk(decoding: bytes, holdsWords: holdsWords)
            }
        } else if let fill {
            entry.chunk = fill.chunk
        }
        return cache.insert(entry)
    }

    @inline(__always)
    private func cell(at row: RowKey) -> Chunk.Cell {
        trappingOnDamage { () throws(DatabaseError) in
            try entry(Chunk.number(of: row)).pointee.chunk.cell(at: Chunk.slot(of: row))
        }
    }

    private func externalBytes(at row: RowKey) -> Bytes? {
        let bytes: Bytes? = store.get(StorageKey(id, row), in: .values)
        if bytes == nil, store.failure == nil { trap(DatabaseError.damaged("a long value is missing").message) }
        return bytes
    }

    // MARK: Writing

    @inline(__always)
    func set(word: Int64?, at row: RowKey) {
        changeable(Chunk.number(of: row)).buffer._withUnsafeGuaranteedRef { $0.set(word, at: Chunk.slot(of: row)) }
    }

    /// `bytes` must not have come from the store.
    func set(bytes: Bytes?, at row: RowKey) {
        var cell: Chunk.Cell = bytes.map(Chunk.Cell.inline) ?? .null
        if let bytes, bytes.count > Chunk.inlineLimit {
            store.put(bytes, at: StorageKey(id, row), in: .values)
            cell = .external
        } else if case .external = self.cell(at: row) {
            store.delete(StorageKey(id, row), in: .values)
        }
        let (entry, buffer): (Entry, Unmanaged<ChunkBuffer>) = changeable(Chunk.number(of: row))
        buffer._withUnsafeGuaranteedRef { buffer in
            buffer.set(cell, at: Chunk.slot(of: row))
            entry.pointee.chunk = buffer.chunk
        }
        if case .inline(let bytes) = cell { store.buffer.size += bytes.count }
    }

    func clear(_ row: RowKey) {
        if holdsWords { set(word: nil, at: row) } else { set(bytes: nil, at: row) }
    }

    @inline(__always)
    private func changeable(_ number: Chunk.Number) -> (entry: Entry, buffer: Unmanaged<ChunkBuffer>) {
        let entry: Entry = entry(number)
        return (entry, entry.pointee.buffer ?? beginChanging(entry))
    }

    @inline(never)
    private func beginChanging(_ entry: Entry) -> Unmanaged<ChunkBuffer> {
        let chunk: Chunk = entry.pointee.chunk
        let slots: SlotMask = (liveRows?.chunk(entry.pointee.number) ?? chunk).present
        let buffer: ChunkBuffer = trappingOnDamage { () throws(DatabaseError) in
            try ChunkBuffer(copying: slots, of: chunk, holdsWords: holdsWords)
        }
        if changed.isEmpty { store.buffer.enlist(self) }
        store.buffer.size += buffer.size
        changed[entry.pointee.number] = buffer
        entry.pointee.chunk = buffer.chunk
        entry.pointee.buffer = Unmanaged.passUnretained(buffer)
        return Unmanaged.passUnretained(buffer)
    }
}

extension Cells: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .chunks(id) }

    func flush() {
        var output: ByteBuffer = ByteBuffer()
        for (number, buffer) in changed.sorted(by: { $0.key < $1.key }) {
            // An absent chunk reads as the fill value, so a chunk of nulls may have to be kept.
            if buffer.chunk.present.isEmpty, fill == nil || liveRows?.chunk(number).present.isEmpty == true {
                store.delete(StorageKey(id, number), in: .chunks)
            } else {
                output.truncate()
                buffer.chunk.encode(into: &output)
                store.put(output.bytes, at: StorageKey(id, number), in: .chunks)
            }
        }
        discard()
    }

    func discard() {
        changed.removeAll()
    }
}
