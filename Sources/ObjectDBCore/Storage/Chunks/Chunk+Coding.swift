// A stored chunk is a layout byte, a flags byte, a 16-bit cell count and a 64-bit base; then the masks that the flags
// announce; then the cells; then, for bytes, the heap.

extension Chunk {
    private struct Flags: OptionSet {
        static let hasPresentMask: Flags = Flags(rawValue: 1)
        static let isPacked: Flags = Flags(rawValue: 2)
        static let hasExternalMask: Flags = Flags(rawValue: 4)

        let rawValue: UInt8
    }

    /// Views a stored chunk, after checking that reading any slot stays within `bytes`.
    package init(decoding bytes: Bytes, holdsWords: Bool) throws(DatabaseError) {
        var reader = ByteReader(bytes)
        guard let layout = Layout(rawValue: try reader.read(raw: UInt8.self)), layout != .spans,
            holdsWords == (layout != .offsets)
        else { throw .damaged("a chunk has the wrong layout for its column") }
        let flags = Flags(rawValue: try reader.read(raw: UInt8.self))
        self.init(layout: layout, isPacked: flags.contains(.isPacked))
        count = Int(try reader.read(raw: UInt16.self))
        base = try reader.read(raw: Int64.self)
        if flags.contains(.hasPresentMask) { presentBits = try reader.read(SlotMask.byteCount).baseAddress }
        if flags.contains(.hasExternalMask) { externalBits = try reader.read(SlotMask.byteCount).baseAddress }
        cells = try reader.read(layout.size(ofCells: count)).baseAddress
        heap = reader.rest
        guard count <= Self.slotCount,
            presentBits == nil
                || (isPacked ? present.count == count && present.end <= Self.slotCount : present.end <= count)
        else { throw .damaged("a chunk has more values than cells") }
    }

    /// Appends the stored form of a chunk of the write buffer, in the narrowest layout that holds its values.
    func encode(into output: inout ByteBuffer) {
        let present = present
        let external = external
        var flags: Flags = external.isEmpty ? [] : .hasExternalMask
        if present.count < present.end { flags.insert(.hasPresentMask) }
        // Packing gives back the space of deleted rows, but slows reads, so it waits until half is wasted.
        if 2 * present.count < present.end { flags.insert(.isPacked) }
        let stored = flags.contains(.isPacked) ? present : SlotMask(first: present.end)
        let (layout, base) = layout == .spans ? (.offsets, 0) : narrowestLayout(for: present)

        output.append(byte: layout.rawValue)
        output.append(byte: flags.rawValue)
        output.append(raw: UInt16(stored.count))
        output.append(raw: base)
        if flags.contains(.hasPresentMask) { output.append(raw: present) }
        if flags.contains(.hasExternalMask) { output.append(raw: external) }
        switch layout {
        case .constant, .spans: break
        case .bits1: appendBits(of: stored, base: base, to: &output)
        case .bits8: appendWords(of: stored, base: base, as: UInt8.self, to: &output)
        case .bits16: appendWords(of: stored, base: base, as: UInt16.self, to: &output)
        case .bits32: appendWords(of: stored, base: base, as: UInt32.self, to: &output)
        case .bits64: appendWords(of: stored, base: base, as: UInt64.self, to: &output)
        case .offsets: appendBytes(of: stored, to: &output)
        }
    }

    private func narrowestLayout(for slots: SlotMask) -> (Layout, base: Int64) {
        var lowest: Int64 = .max
        var highest: Int64 = .min
        slots.forEachSlot { slot in
            let word = load(slot, as: Int64.self)
            (lowest, highest) = (word < lowest ? word : lowest, word > highest ? word : highest)
        }
        return switch UInt64(bitPattern: highest &- lowest) {
        case 0: (.constant, lowest)
        case 1: (.bits1, lowest)
        case ...0xff: (.bits8, lowest)
        case ...0xffff: (.bits16, lowest)
        case ...0xffff_ffff: (.bits32, lowest)
        default: (.bits64, 0)
        }
    }

    private func appendWords<Cell: FixedWidthInteger & BitwiseCopyable>(
        of slots: SlotMask, base: Int64, as type: Cell.Type, to output: inout ByteBuffer
    ) {
        var place = output.extend(by: slots.count * MemoryLayout<Cell>.size)
        // What a null slot's cell holds does not matter.
        slots.forEachSlot { slot in
            place.storeBytes(of: Cell(truncatingIfNeeded: load(slot, as: Int64.self) &- base), as: Cell.self)
            place += MemoryLayout<Cell>.size
        }
    }

    private func appendBits(of slots: SlotMask, base: Int64, to output: inout ByteBuffer) {
        let size = Layout.bits1.size(ofCells: slots.count)
        let bytes = output.extend(by: size).initializeMemory(
            as: UInt8.self, repeating: 0, count: size)
        var index = 0
        slots.forEachSlot { slot in
            bytes[index >> 3] |=
                (UInt8(truncatingIfNeeded: load(slot, as: Int64.self) &- base) & 1) &<< UInt8(index & 7)
            index += 1
        }
    }

    private func appendBytes(of slots: SlotMask, to output: inout ByteBuffer) {
        func span(at slot: Int) -> (start: Int, length: Int) {
            (Int(load(2 * slot, as: UInt32.self)), Int(load(2 * slot + 1, as: UInt32.self)))
        }

        var place = output.extend(by: 2 * slots.count)
        var end = 0
        slots.forEachSlot { slot in
            end += span(at: slot).length
            place.storeBytes(of: UInt16(end), as: UInt16.self)
            place += 2
        }
        // Values that have not changed still lie end to end, and are copied in one piece.
        var run = 0..<0
        slots.forEachSlot { slot in
            let (start, length) = span(at: slot)
            if length > 0, start != run.upperBound {
                output.append(heap[range: run])
                run = start..<start
            }
            run = run.lowerBound..<run.upperBound + length
        }
        output.append(heap[range: run])
    }
}

extension Chunk.Layout {
    fileprivate func size(ofCells count: Int) -> Int {
        switch self {
        case .constant: 0
        case .bits1: (count + 7) / 8
        case .bits8: count
        case .bits16, .offsets: 2 * count
        case .bits32: 4 * count
        case .bits64, .spans: 8 * count
        }
    }
}
