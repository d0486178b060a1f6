extension UnsafeRawBufferPointer {
    /// A fast hash of the bytes. Checksums in files are made from it, so it is part of the format.
    package func digest(seed: UInt64) -> UInt64 {
        var state = seed ^ UInt64(count)
        var offset = 0
        if count >= 32 {
            // Four chains at once, since each step of one must wait for the last.
            var lanes: (UInt64, UInt64, UInt64, UInt64) = (state, 1, 2, 3)
            while offset + 32 <= count {
                let words = loadUnaligned(fromByteOffset: offset, as: (UInt64, UInt64, UInt64, UInt64).self)
                lanes = (
                    Self.stir(lanes.0, words.0), Self.stir(lanes.1, words.1), Self.stir(lanes.2, words.2),
                    Self.stir(lanes.3, words.3)
                )
                offset += 32
            }
            state = Self.stir(Self.stir(Self.stir(Self.stir(0, lanes.0), lanes.1), lanes.2), lanes.3)
        }
        while offset + 8 <= count {
            state = Self.stir(state, loadUnaligned(fromByteOffset: offset, as: UInt64.self))
            offset += 8
        }
        return Self.stir(Self.stir(state, self[range: offset..<count].bigEndianNumber), 0)
    }

    /// One to one in each argument, so that a change to a single word always changes the digest.
    @inline(__always)
    private static func stir(_ state: UInt64, _ word: UInt64) -> UInt64 {
        let product = (state ^ word) &* 0x9e37_79b9_7f4a_7c15
        return product ^ (product >> 29)
    }
}
