extension SlotMask {
    @inline(__always)
    func keeping(where isKept: (Int) -> Bool) -> SlotMask {
        var kept = SlotMask()
        for word in 0..<8 {
            var bits: UInt64 = 0
            forEachSlot(inWord: word) { bits |= (isKept($0) ? 1 : 0) &<< UInt64(truncatingIfNeeded: $0) }
            kept.words[word] = bits
        }
        return kept
    }

    /// Visits the slots in ascending order, in a tighter loop than the iterator's.
    @inline(__always)
    func forEachSlot(_ body: (Int) -> Void) {
        for word in 0..<8 {
            // A plain count can be vectorized.
            if words[word] == .max {
                for bit in 0..<64 { body(64 &* word &+ bit) }
            } else {
                forEachSlot(inWord: word, body)
            }
        }
    }

    @inline(__always)
    private func forEachSlot(inWord word: Int, _ body: (Int) -> Void) {
        var bits = words[word]
        while bits != 0 {
            body(64 &* word &+ bits.trailingZeroBitCount)
            bits &= bits &- 1
        }
    }

    /// The slot that has `rank` others before it. There must be one.
    func slot(atRank rank: Int) -> Int {
        var rest = rank
        var word = 0
        while rest >= words[word].nonzeroBitCount {
            rest -= words[word].nonzeroBitCount
            word += 1
        }
        var bits = words[word]
        if bits == .max { return 64 * word + rest }
        for _ in 0..<rest { bits &= bits &- 1 }
        return 64 * word + bits.trailingZeroBitCount
    }
}
