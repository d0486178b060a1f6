extension Accumulator {
    /// Adds the values at `slots` of one chunk of a column of numbers or dates that is stored as words.
    mutating func add(_ slots: SlotMask, inChunk number: Chunk.Number, of column: Column) {
        let chunk = column.cells.chunk(number)
        switch (kind, column.type.value) {
        case (.min, _), (.max, _): addExtreme(of: slots, in: chunk, scale: WordScale(column))
        case (_, .int):
            // Summed in halves, which a chunk has too few values to overflow.
            var high: Int64 = 0
            var low: Int64 = 0
            chunk.forEachWord(in: slots) { _, word in (high, low) = (high &+ word >> 32, low &+ word & 0xffff_ffff) }
            add(integers: Int128(high) << 32 + Int128(low), count: (slots & chunk.present).count)
        case (_, .float): addReals(at: slots, in: chunk) { Double(Float(word: $0)) }
        case _ where chunk.divisor != 0: addDecimals(at: slots, in: chunk)
        default: addReals(at: slots, in: chunk) { Double(word: $0) }
        }
    }

    private mutating func addExtreme(of slots: SlotMask, in chunk: Chunk, scale: WordScale) {
        let domain = scale.domain
        var lowest: Int64 = .max
        var highest: Int64 = .min
        chunk.forEachWord(in: slots) { _, word in
            if domain.contains(word) { (lowest, highest) = (Swift.min(lowest, word), Swift.max(highest, word)) }
        }
        if lowest <= highest { add(scale.value(of: kind == .min ? lowest : highest)) }
    }

    /// Divides four cells at once, and gives the very sum that ``addReals(at:in:_:)`` would.
    private mutating func addDecimals(at slots: SlotMask, in chunk: Chunk) {
        @inline(__always) func add<Cell: FixedWidthInteger & BitwiseCopyable>(cellsOf type: Cell.Type) {
            func cell(_ index: Int) -> Double { Double(chunk.load(index, as: type)) }
            var sums = SIMD4<Double>()
            for group in 0..<chunk.count / 4 {
                let first = 4 &* group
                let cells = SIMD4(cell(first), cell(first &+ 1), cell(first &+ 2), cell(first &+ 3))
                sums += (Double(chunk.base) + cells) / Double(chunk.divisor)
            }
            self.add(reals: (sums[0] + sums[1]) + (sums[2] + sums[3]), count: chunk.count)
        }
        let isWhole =
            !chunk.isPacked && chunk.count.isMultiple(of: 4) && slots & chunk.present == SlotMask(first: chunk.count)
        switch chunk.layout {
        case .bits8 where isWhole: add(cellsOf: UInt8.self)
        case .bits16 where isWhole: add(cellsOf: UInt16.self)
        case .bits32 where isWhole: add(cellsOf: UInt32.self)
        default: addReals(at: slots, in: chunk) { Double(word: $0) }
        }
    }

    /// Four running sums take turns, so that an addition need not wait for the one before.
    @inline(__always)
    private mutating func addReals(at slots: SlotMask, in chunk: Chunk, _ real: (Int64) -> Double) {
        var sums: (Double, Double, Double, Double) = (0, 0, 0, 0)
        var count = (slots & chunk.present).count
        chunk.forEachWord(in: slots) { _, word in sums = (sums.1, sums.2, sums.3, sums.0 + real(word)) }
        var sum = (sums.0 + sums.1) + (sums.2 + sums.3)
        if sum.isNaN {
            (sum, count) = (0, 0)
            chunk.forEachWord(in: slots) { _, word in
                if !real(word).isNaN { (sum, count) = (sum + real(word), count + 1) }
            }
        }
        add(reals: sum, count: count)
    }
}
