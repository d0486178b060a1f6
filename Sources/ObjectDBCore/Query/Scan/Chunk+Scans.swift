// The loops that read a chunk's cells directly. Decoding has checked that `count` cells lie within the chunk.

extension Chunk {
    /// With fewer candidates than this, visiting each is quicker than testing the whole chunk.
    static var sparseLimit: Int { 24 }

    /// The slots among `candidates`, none of them null, whose words are in `range`.
    func slots(among candidates: SlotMask, within range: ClosedRange<Int64>) -> SlotMask {
        guard !isPacked, candidates.count >= Self.sparseLimit else {
            return candidates.keeping { word(at: $0).map(range.contains) == true }
        }
        if divisor != 0 { return decimalSlots(among: candidates, within: range) }
        switch layout {
        case .bits8: return candidates & cells(of: UInt8.self, within: range)
        case .bits16: return candidates & cells(of: UInt16.self, within: range)
        case .bits32: return candidates & cells(of: UInt32.self, within: range)
        case .bits64:
            let lower = UInt64(bitPattern: range.lowerBound)
            return candidates & cells(from: lower, spanning: UInt64(bitPattern: range.upperBound) &- lower)
        case .bits1:
            var ones = SlotMask()
            withUnsafeMutableBytes(of: &ones) { $0.copyMemory(from: Bytes(start: cells, count: (count + 7) / 8)) }
            return (range.contains(base) ? candidates.subtracting(ones) : SlotMask())
                | (range.contains(base &+ 1) ? candidates & ones : SlotMask())
        default: return range.contains(base) ? candidates : SlotMask()
        }
    }

    /// Finds the cells that stand for the ends of `range`, so that the scan need not divide.
    private func decimalSlots(among candidates: SlotMask, within range: ClosedRange<Int64>) -> SlotMask {
        let all = 0..<(layout.cellLimit ?? 0)
        let start = all.partitionPoint { decimalWord(Double($0)) < range.lowerBound }
        let end = all.partitionPoint { decimalWord(Double($0)) <= range.upperBound }
        var plain = self
        (plain.base, plain.divisor) = (0, 0)
        return start < end ? plain.slots(among: candidates, within: Int64(start)...Int64(end - 1)) : SlotMask()
    }

    @inline(__always)
    private func cells<Cell: FixedWidthInteger & UnsignedInteger & BitwiseCopyable>(
        of type: Cell.Type, within range: ClosedRange<Int64>
    ) -> SlotMask {
        guard range.upperBound >= base,
            let lower = Cell(exactly: UInt64(bitPattern: Swift.max(range.lowerBound, base) &- base))
        else { return SlotMask() }
        return cells(from: lower, spanning: Cell(clamping: UInt64(bitPattern: range.upperBound &- base)) - lower)
    }

    /// A loop with no branches sets a byte for each cell, and a multiplication gathers each eight bytes into bits.
    @inline(__always)
    private func cells<Cell: FixedWidthInteger & UnsignedInteger & BitwiseCopyable>(
        from lower: Cell, spanning span: Cell
    ) -> SlotMask {
        guard let cells else { return SlotMask() }
        return withUnsafeTemporaryAllocation(of: UInt64.self, capacity: SlotMask.byteCount) { groups in
            groups.initialize(repeating: 0)
            let flags = UnsafeMutableRawPointer(groups.baseAddress.unsafelyUnwrapped)
            for index in 0..<count {
                let cell = cells.loadUnaligned(fromByteOffset: index &* MemoryLayout<Cell>.size, as: Cell.self)
                flags.storeBytes(of: cell &- lower <= span ? 1 : 0, toByteOffset: index, as: UInt8.self)
            }
            var mask = SlotMask()
            withUnsafeMutableBytes(of: &mask) { bytes in
                for group in 0..<SlotMask.byteCount {
                    bytes[group] = UInt8(truncatingIfNeeded: (groups[group] &* 0x0102_0408_1020_4080) >> 56)
                }
            }
            return mask
        }
    }

    /// Passes `body` each slot of `slots` that is not null, with its word, in ascending order.
    @inline(__always)
    func forEachWord(in slots: SlotMask, _ body: (_ slot: Int, _ word: Int64) -> Void) {
        let slots = slots & present
        guard !isPacked, slots == SlotMask(first: count), let cells else {
            return slots.forEachSlot { body($0, word(at: $0) ?? 0) }
        }
        if layout == .bits64 {
            for slot in 0..<count { body(slot, cells.loadUnaligned(fromByteOffset: 8 &* slot, as: Int64.self)) }
        } else {
            withUnsafeTemporaryAllocation(of: Int64.self, capacity: Self.slotCount) { words in
                widenWords(into: words.baseAddress.unsafelyUnwrapped)
                for slot in 0..<count { body(slot, words[slot]) }
            }
        }
    }

    /// The slots among `candidates` whose inline bytes pass.
    @inline(__always)
    func slots(among candidates: SlotMask, where passes: (Bytes) -> Bool) -> SlotMask {
        candidates.keeping { slot in
            let cell = trappingOnDamage { () throws(DatabaseError) in try self.cell(at: slot) }
            return if case .inline(let bytes) = cell { passes(bytes) } else { false }
        }
    }

    /// Whether slot `n`'s bytes follow slot `n - 1`'s in the heap, as ``slots(containing:in:)`` needs.
    var isHeapInSlotOrder: Bool { layout == .offsets && !isPacked }

    /// The slots whose inline bytes contain `needle`, found by one search of them all.
    /// - Parameter text: The heap, or a copy of it in which each byte has kept its place.
    func slots(containing needle: Bytes, in text: Bytes) -> SlotMask {
        let ends = Bytes(start: cells, count: 2 * count)
        var found = SlotMask()
        var slot = 0
        var start = 0
        while slot < count, let offset = text.firstOffset(of: needle, from: start) {
            var end = 0
            while slot < count {
                end = Int(ends.loadUnaligned(fromByteOffset: 2 &* slot, as: UInt16.self))
                if end > offset { break }
                slot += 1
            }
            // A match that runs on into the next value is none, and no later one in this value could fit either.
            if offset + needle.count <= end { found[slot] = true }
            start = end
        }
        return found
    }
}
