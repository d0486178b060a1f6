// A stored chunk is a layout byte, a flags byte, a 16-bit cell count and a 64-bit base; then what the flags announce;
// then the cells; then, for bytes, the heap.

extension Chunk {
    struct Flags: OptionSet {
        static var hasPresentMask: Flags { Flags(rawValue: 1) }
        static var isPacked: Flags { Flags(rawValue: 2) }
        static var hasExternalMask: Flags { Flags(rawValue: 4) }
        static var hasDivisor: Flags { Flags(rawValue: 8) }

        let rawValue: UInt8
    }

    /// Views a stored chunk, after checking that reading any slot stays within `bytes`.
    /// - Parameter holdsWords: What its column holds, if that is known.
    package init(decoding bytes: Bytes, holdsWords: Bool?) throws(DatabaseError) {
        var reader = ByteReader(bytes)
        guard let layout = Layout(rawValue: try reader.read(raw: UInt8.self)), layout != .spans,
            holdsWords != !layout.holdsWords
        else { throw .damaged("a chunk has the wrong layout for its column") }
        let flags = Flags(rawValue: try reader.read(raw: UInt8.self))
        self.init(layout: layout, isPacked: flags.contains(.isPacked))
        count = Int(try reader.read(raw: UInt16.self))
        base = try reader.read(raw: Int64.self)
        if flags.contains(.hasDivisor) { divisor = try reader.read(raw: UInt32.self) }
        if flags.contains(.hasPresentMask) { presentBits = try reader.read(SlotMask.byteCount).baseAddress }
        if flags.contains(.hasExternalMask) { externalBits = try reader.read(SlotMask.byteCount).baseAddress }
        cells = try reader.read(layout.size(ofCells: count)).baseAddress
        if layout == .dictionary { _ = try reader.read(2 * Int(Int32(clamping: base))) }
        heap = reader.rest
        guard divisor == 0 || layout.cellLimit != nil else { throw .damaged("a chunk has a divisor for no numbers") }
        guard count <= Self.slotCount,
            presentBits == nil
                || (isPacked ? present.count == count && present.end <= Self.slotCount : present.end <= count)
        else { throw .damaged("a chunk has more values than cells") }
    }
}

extension Chunk.Layout {
    /// The first distance from the base that a cell cannot hold, if the cells hold distances.
    var cellLimit: Int? {
        switch self {
        case .bits1: 2
        case .bits8: 1 << 8
        case .bits16: 1 << 16
        case .bits32: 1 << 32
        default: nil
        }
    }

    func size(ofCells count: Int) -> Int {
        switch self {
        case .constant: 0
        case .bits1: (count + 7) / 8
        case .bits8, .dictionary: count
        case .bits16, .offsets: 2 * count
        case .bits32: 4 * count
        case .bits64, .spans: 8 * count
        case .uppercaseUUIDs, .lowercaseUUIDs: UUIDText.packedSize * count
        }
    }
}
