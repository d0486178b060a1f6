/// A view of one column's values for a run of rows, read in place from the file or from the write buffer.
///
/// It is valid only until the session next changes anything or moves to another version, or its column is read again.
package struct Chunk {
    package typealias Number = UInt64

    /// How cells are laid out. The raw values are part of the format.
    package enum Layout: UInt8 {
        /// Every word is `base`, and there are no cells.
        case constant
        /// Words, as unsigned distances from `base` of this many bits. With 64 bits `base` is zero.
        case bits1, bits8, bits16, bits32, bits64
        /// Bytes, laid end to end in `heap`. Each cell is the 16-bit offset at which its value ends.
        case offsets
        /// Bytes anywhere in `heap`. Each cell is a 32-bit start and a 32-bit length. Only in the write buffer.
        case spans
        /// Bytes that repeat. Each cell is a byte that picks one of `base` values, whose end offsets follow the cells.
        case dictionary
        /// Strings that are all UUIDs. Each cell has the 16 bytes of one, which only ``Cells`` turns back into text.
        case uppercaseUUIDs, lowercaseUUIDs

        var holdsWords: Bool { rawValue <= Layout.bits64.rawValue }

        @inline(__always)
        var uuidText: UUIDText? { self == .uppercaseUUIDs ? .uppercase : self == .lowercaseUUIDs ? .lowercase : nil }
    }

    /// What a slot of a byte chunk holds.
    package enum Cell {
        case null
        case inline(Bytes)
        /// The value is too long for a chunk, and is stored under its own key.
        case external
    }

    /// With this many slots, a chunk of 64-bit words just fits one page, and two of 32-bit words just share one.
    @inline(__always) package static var slotCount: Int { 496 }
    /// The longest value kept in a chunk. It keeps a whole heap within reach of 16-bit offsets.
    package static var inlineLimit: Int { 128 }

    package var layout: Layout = .constant
    /// Whether null slots have no cell. Otherwise slot `n` has cell `n`, and a null slot's cell means nothing.
    package var isPacked: Bool = false
    /// Unless it is zero, the words are those of doubles: the cells' numbers, divided by this power of ten.
    package var divisor: UInt32 = 0
    /// The number of cells.
    package var count: Int = 0
    package var base: Int64 = 0
    /// Unaligned, and nil when there are no cells to read.
    package var cells: UnsafeRawPointer?
    package var heap: Bytes = Bytes(start: nil, count: 0)
    /// The slots that are not null, or nil if those are the first `count`.
    var presentBits: UnsafeRawPointer?
    var externalBits: UnsafeRawPointer?

    @inline(__always)
    package static func number(of row: RowKey) -> Number { row / UInt64(slotCount) }

    @inline(__always)
    package static func slot(of row: RowKey) -> Int { Int(truncatingIfNeeded: row % UInt64(slotCount)) }

    @inline(__always)
    package static func row(_ number: Number, slot: Int) -> RowKey {
        number &* UInt64(slotCount) &+ UInt64(truncatingIfNeeded: slot)
    }

    /// The slots that are not null. It may include slots whose rows do not exist, so combine it with the live rows.
    package var present: SlotMask { presentBits?.loadUnaligned(as: SlotMask.self) ?? SlotMask(first: count) }

    /// The slots whose values are stored outside the chunk. Their cells are empty.
    package var external: SlotMask { externalBits?.loadUnaligned(as: SlotMask.self) ?? SlotMask() }

    @inline(__always)
    package func isPresent(_ slot: Int) -> Bool {
        if let presentBits { Self.bit(slot, of: presentBits) } else { slot < count }
    }

    @inline(__always)
    package func word(at slot: Int) -> Int64? {
        isPresent(slot) ? word(inCell: cellIndex(of: slot)) : nil
    }

    @inline(__always)
    package func cell(at slot: Int) throws(DatabaseError) -> Cell {
        guard isPresent(slot) else { return .null }
        if let externalBits, Self.bit(slot, of: externalBits) { return .external }
        return .inline(heap[range: try span(at: slot)])
    }

    /// Where in the heap the bytes of a slot that is not null lie.
    @inline(__always)
    func span(at slot: Int) throws(DatabaseError) -> Range<Int> {
        let index = cellIndex(of: slot)
        let start: Int
        let end: Int
        switch layout {
        case .offsets:
            start = index == 0 ? 0 : Int(load(index - 1, as: UInt16.self))
            end = Int(load(index, as: UInt16.self))
        case .spans:
            start = Int(load(2 * index, as: UInt32.self))
            end = start + Int(load(2 * index + 1, as: UInt32.self))
        default:
            guard layout == .dictionary, case let code = Int(load(index, as: UInt8.self)), code < base else {
                throw .damaged("a chunk refers to a value that it does not have")
            }
            let ends = cells.unsafelyUnwrapped + count
            start = code == 0 ? 0 : Int(ends.loadUnaligned(fromByteOffset: 2 * code - 2, as: UInt16.self))
            end = Int(ends.loadUnaligned(fromByteOffset: 2 * code, as: UInt16.self))
        }
        guard start <= end, end <= heap.count else { throw .damaged("a chunk's offsets are out of order") }
        return start..<end
    }

    /// The bytes of a slot that is not null, in a chunk of UUIDs.
    @inline(__always)
    func packedUUID(at slot: Int) -> Bytes {
        Bytes(start: cells.unsafelyUnwrapped + cellIndex(of: slot) &* UUIDText.packedSize, count: UUIDText.packedSize)
    }

    /// About where a slot's cell is, if there are cells.
    func address(of slot: Int) -> UnsafeRawPointer? { cells.map { $0 + layout.size(ofCells: slot) } }

    /// Writes out the word of each cell.
    func widenWords(into words: UnsafeMutablePointer<Int64>) {
        // A loop for each layout can be vectorized.
        @inline(__always) func widen<Cell: FixedWidthInteger & BitwiseCopyable>(_ type: Cell.Type) {
            let chunk = self
            if divisor == 0 {
                for index in 0..<count { words[index] = chunk.base &+ Int64(chunk.load(index, as: type)) }
            } else {
                for index in 0..<count { words[index] = chunk.decimalWord(Double(chunk.load(index, as: type))) }
            }
        }
        switch layout {
        case .bits8: widen(UInt8.self)
        case .bits16: widen(UInt16.self)
        case .bits32: widen(UInt32.self)
        case .bits64: UnsafeMutableRawPointer(words).copyMemory(from: cells.unsafelyUnwrapped, byteCount: 8 * count)
        default: for index in 0..<count { words[index] = word(inCell: index) }
        }
    }

    @inline(__always)
    func word(inCell index: Int) -> Int64 {
        let distance: UInt32
        switch layout {
        case .bits64: return load(index, as: Int64.self)
        case .bits32: distance = load(index, as: UInt32.self)
        case .bits16: distance = UInt32(load(index, as: UInt16.self))
        case .bits8: distance = UInt32(load(index, as: UInt8.self))
        case .bits1: distance = Self.bit(index, of: cells.unsafelyUnwrapped) ? 1 : 0
        default: return base
        }
        return divisor == 0 ? base &+ Int64(distance) : decimalWord(Double(distance))
    }

    /// The word that a cell stands for, in a chunk with a divisor. It rises with the cell.
    @inline(__always)
    func decimalWord(_ cell: Double) -> Int64 { ((Double(base) + cell) / Double(divisor)).word }

    @inline(__always)
    private func cellIndex(of slot: Int) -> Int {
        if isPacked, let presentBits { Self.count(of: presentBits, before: slot) } else { slot }
    }

    /// As a method, it would have every read copy the whole chunk to pass it.
    @inline(never)
    private static func count(of bits: UnsafeRawPointer, before slot: Int) -> Int {
        (bits.loadUnaligned(as: SlotMask.self) & SlotMask(first: slot)).count
    }

    @inline(__always)
    func load<T: BitwiseCopyable>(_ index: Int, as type: T.Type) -> T {
        cells.unsafelyUnwrapped.loadUnaligned(fromByteOffset: index &* MemoryLayout<T>.size, as: T.self)
    }

    @inline(__always)
    private static func bit(_ index: Int, of bits: UnsafeRawPointer) -> Bool {
        bits.load(fromByteOffset: index >> 3, as: UInt8.self) &>> UInt8(truncatingIfNeeded: index & 7) & 1 != 0
    }
}
