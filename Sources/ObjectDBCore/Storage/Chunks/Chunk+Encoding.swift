extension Chunk {
    /// Appends the stored form of a chunk of the write buffer, in the smallest layout of `format` that holds its values.
    func encode(into output: inout ByteBuffer, format: FileFormat) {
        layout.holdsWords ? encodeWords(into: &output, format: format) : encodeBytes(into: &output, format: format)
    }

    /// Appends all that comes before the cells.
    /// - Returns: The slots that get a cell.
    private func appendHeader(_ layout: Layout, base: Int64 = 0, to output: inout ByteBuffer) -> SlotMask {
        let present = present
        let external = external
        var flags: Flags = external.isEmpty ? [] : .hasExternalMask
        if divisor != 0 { flags.insert(.hasDivisor) }
        if present.count < present.end { flags.insert(.hasPresentMask) }
        // Packing gives back the space of deleted rows, but slows reads, so it waits until half is wasted.
        if 2 * present.count < present.end { flags.insert(.isPacked) }
        let stored = flags.contains(.isPacked) ? present : SlotMask(first: present.end)
        output.append(byte: layout.rawValue)
        output.append(byte: flags.rawValue)
        output.append(raw: UInt16(stored.count))
        output.append(raw: base)
        if flags.contains(.hasDivisor) { output.append(raw: divisor) }
        if flags.contains(.hasPresentMask) { output.append(raw: present) }
        if flags.contains(.hasExternalMask) { output.append(raw: external) }
        return stored
    }

    // MARK: Words

    private func encodeWords(into output: inout ByteBuffer, format: FileFormat) {
        let (layout, base) = narrowestLayout(for: present)
        if layout == .bits64, format >= .second, appendAsDecimals(to: &output) { return }
        appendWords(layout, base: base, to: &output)
    }

    private func appendWords(_ layout: Layout, base: Int64, to output: inout ByteBuffer) {
        let stored = appendHeader(layout, base: base, to: &output)
        switch layout {
        case .bits1: appendBits(of: stored, base: base, to: &output)
        case .bits8: appendWords(of: stored, base: base, as: UInt8.self, to: &output)
        case .bits16: appendWords(of: stored, base: base, as: UInt16.self, to: &output)
        case .bits32: appendWords(of: stored, base: base, as: UInt32.self, to: &output)
        case .bits64: appendWords(of: stored, base: base, as: UInt64.self, to: &output)
        default: break
        }
    }

    /// Appends doubles with few decimal places, such as prices, as whole numbers.
    /// - Returns: False, having appended nothing, unless that gives back every bit of them and takes less room.
    private func appendAsDecimals(to output: inout ByteBuffer) -> Bool {
        withUnsafeTemporaryAllocation(of: Int64.self, capacity: Self.slotCount) { numbers in
            numbers.initialize(repeating: 0)
            var scaled = self
            scaled.cells = UnsafeRawPointer(numbers.baseAddress)
            scaled.divisor = 1
            while !scale(by: Double(scaled.divisor), into: numbers) {
                guard scaled.divisor < 1_000_000 else { return false }
                scaled.divisor *= 10
            }
            let (layout, base) = scaled.narrowestLayout(for: present)
            guard layout.cellLimit != nil else { return false }
            scaled.appendWords(layout, base: base, to: &output)
            return true
        }
    }

    /// - Returns: Whether dividing each of `numbers` by `factor` gives exactly the double that it was made from.
    private func scale(by factor: Double, into numbers: UnsafeMutableBufferPointer<Int64>) -> Bool {
        for slot in present {
            let word = load(slot, as: Int64.self)
            let product = Double(word: word) * factor
            guard product.magnitude < 0x1p51 else { return false }
            numbers[slot] = Int64(product + Double(signOf: product, magnitudeOf: 0.5))
            guard (Double(numbers[slot]) / factor).word == word else { return false }
        }
        return true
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

    // MARK: Bytes

    /// A null slot's is empty.
    @inline(__always)
    private func bufferedSpan(at slot: Int) -> (start: Int, length: Int) {
        (Int(load(2 * slot, as: UInt32.self)), Int(load(2 * slot + 1, as: UInt32.self)))
    }

    @inline(__always)
    private func bufferedBytes(at slot: Int) -> Bytes {
        let (start, length) = bufferedSpan(at: slot)
        return heap[range: start..<start + length]
    }

    private func encodeBytes(into output: inout ByteBuffer, format: FileFormat) {
        if format >= .second, appendAsDictionary(to: &output) || appendAsUUIDs(to: &output) { return }
        appendBytes(of: appendHeader(.offsets, to: &output), to: &output)
    }

    /// - Returns: False, having appended nothing, unless each value is there four times on average.
    private func appendAsDictionary(to output: inout ByteBuffer) -> Bool {
        let limit = present.count / 4
        var values: [Bytes] = []
        var codes = [UInt8](repeating: 0, count: Self.slotCount)
        // An open-addressed table of codes, which is never more than a quarter full.
        var table = [UInt8](repeating: .max, count: 512)
        values.reserveCapacity(limit)
        for slot in present {
            let value = bufferedBytes(at: slot)
            var place = Int(truncatingIfNeeded: value.digest(seed: 0)) & 511
            while table[place] != .max, values[Int(table[place])].compare(value) != 0 { place = (place + 1) & 511 }
            if table[place] == .max {
                guard values.count < limit else { return false }
                table[place] = UInt8(values.count)
                values.append(value)
            }
            codes[slot] = table[place]
        }
        for slot in appendHeader(.dictionary, base: Int64(values.count), to: &output) {
            output.append(byte: codes[slot])
        }
        var end = 0
        for value in values {
            end += value.count
            output.append(raw: UInt16(end))
        }
        for value in values { output.append(value) }
        return true
    }

    /// - Returns: False, having appended nothing, unless all the values are UUIDs that are written in one way.
    private func appendAsUUIDs(to output: inout ByteBuffer) -> Bool {
        let present = present
        guard let first = present.first(where: { _ in true }), let style = UUIDText.style(of: bufferedBytes(at: first)),
            present.allSatisfy({ style.matches(bufferedBytes(at: $0)) })
        else { return false }
        for slot in appendHeader(style == .uppercase ? .uppercaseUUIDs : .lowercaseUUIDs, to: &output) {
            output.append(raw: present[slot] ? UUIDText.pack(bufferedBytes(at: slot)) : (0, 0, 0, 0))
        }
        return true
    }

    private func appendBytes(of slots: SlotMask, to output: inout ByteBuffer) {
        var place = output.extend(by: 2 * slots.count)
        var end = 0
        slots.forEachSlot { slot in
            end += bufferedSpan(at: slot).length
            place.storeBytes(of: UInt16(end), as: UInt16.self)
            place += 2
        }
        // Values that have not changed still lie end to end, and are copied in one piece.
        var run = 0..<0
        slots.forEachSlot { slot in
            let (start, length) = bufferedSpan(at: slot)
            if length > 0, start != run.upperBound {
                output.append(heap[range: run])
                run = start..<start
            }
            run = run.lowerBound..<run.upperBound + length
        }
        output.append(heap[range: run])
    }
}
