/// A chunk decoded so that any slot can change in constant time.
final class ChunkBuffer {
    static let fixedSize: Int = 8 * Chunk.slotCount + 3 * SlotMask.byteCount

    let holdsWords: Bool
    /// One allocation: the cells, then the three masks.
    private let cells: UnsafeMutablePointer<Int64>
    private let present: UnsafeMutablePointer<UInt8>
    private let external: UnsafeMutablePointer<UInt8>
    private let edited: UnsafeMutablePointer<UInt8>
    /// Overwritten bytes stay here until the chunk is encoded.
    private var heap: ByteBuffer = ByteBuffer()

    /// A chunk whose slots are all null.
    init(holdsWords: Bool) {
        let memory: UnsafeMutableRawPointer = .allocate(byteCount: Self.fixedSize, alignment: 16)
        let masks = memory + 8 * Chunk.slotCount
        self.holdsWords = holdsWords
        cells = memory.initializeMemory(as: Int64.self, repeating: 0, count: Chunk.slotCount)
        present = masks.initializeMemory(as: UInt8.self, repeating: 0, count: 3 * SlotMask.byteCount)
        external = present + SlotMask.byteCount
        edited = external + SlotMask.byteCount
    }

    convenience init(copying slots: SlotMask, of chunk: Chunk, holdsWords: Bool) throws(DatabaseError) {
        self.init(holdsWords: holdsWords)
        let kept = slots & chunk.present
        UnsafeMutableRawPointer(present).storeBytes(of: kept, as: SlotMask.self)
        if let style = chunk.layout.uuidText {
            for slot in kept {
                cells[slot] = Int64(heap.count) | Int64(UUIDText.length) << 32
                style.unpack(chunk.packedUUID(at: slot), to: heap.extend(by: UUIDText.length))
            }
        } else if !holdsWords {
            try copyBytes(of: kept, from: chunk)
        } else if chunk.isPacked {
            for slot in kept { cells[slot] = chunk.word(at: slot) ?? 0 }
        } else if chunk.count > 0 {
            chunk.widenWords(into: cells)
        }
    }

    /// Takes the heap whole, and points each slot at its part of it.
    private func copyBytes(of slots: SlotMask, from chunk: Chunk) throws(DatabaseError) {
        UnsafeMutableRawPointer(external).storeBytes(of: slots & chunk.external, as: SlotMask.self)
        heap.append(chunk.heap)
        for slot in slots {
            let span = try chunk.span(at: slot)
            cells[slot] = Int64(span.lowerBound) | Int64(span.count) << 32
        }
    }

    deinit {
        cells.deallocate()
    }

    var size: Int { Self.fixedSize + heap.count }

    /// The slots that were set since the chunk was decoded.
    var editedSlots: SlotMask { UnsafeRawPointer(edited).loadUnaligned(as: SlotMask.self) }

    /// A view that follows later changes, except that setting bytes may move the heap.
    var chunk: Chunk {
        Chunk(
            layout: holdsWords ? .bits64 : .spans, count: Chunk.slotCount, cells: cells, heap: heap.bytes,
            presentBits: present, externalBits: holdsWords ? nil : external)
    }

    @inline(__always)
    func set(_ word: Int64?, at slot: Int) {
        cells[slot] = word ?? 0
        Self.set(bit: slot, of: present, to: word != nil)
        Self.set(bit: slot, of: edited, to: true)
    }

    func set(_ cell: Chunk.Cell, at slot: Int) {
        var isExternal = false
        switch cell {
        case .null:
            set(nil, at: slot)
        case .external:
            set(0, at: slot)
            isExternal = true
        case .inline(let bytes):
            set(Int64(heap.count) | Int64(bytes.count) << 32, at: slot)
            heap.append(bytes)
        }
        Self.set(bit: slot, of: external, to: isExternal)
    }

    @inline(__always)
    private static func set(bit index: Int, of bits: UnsafeMutablePointer<UInt8>, to isSet: Bool) {
        let bit = 1 &<< UInt8(truncatingIfNeeded: index & 7)
        bits[index >> 3] = isSet ? bits[index >> 3] | bit : bits[index >> 3] & ~bit
    }
}
