extension UnsafeRawBufferPointer {
    func hasSuffix(_ suffix: Bytes) -> Bool {
        count >= suffix.count && self[range: count - suffix.count..<count].compare(suffix) == 0
    }

    /// Where `needle`, which is not empty, first occurs at or after `start`.
    ///
    /// It tries sixteen places at a time for the needle's first, middle and last bytes, and compares only there.
    func firstOffset(of needle: Bytes, from start: Int = 0) -> Int? {
        typealias Block = SIMD16<UInt8>
        let middle = needle.count / 2
        let last = needle.count - 1
        let end = count - last
        guard start >= 0, last >= 0, let base = baseAddress else { return nil }
        let wanted: (Block, Block, Block) = (
            Block(repeating: needle[0]), Block(repeating: needle[middle]), Block(repeating: needle[last])
        )
        var offset = start
        while offset < end {
            if end - offset >= Block.scalarCount {
                var differences = base.loadUnaligned(fromByteOffset: offset, as: Block.self) ^ wanted.0
                differences |= (base + middle).loadUnaligned(fromByteOffset: offset, as: Block.self) ^ wanted.1
                differences |= (base + last).loadUnaligned(fromByteOffset: offset, as: Block.self) ^ wanted.2
                let hits = unsafeBitCast(differences .== Block.zero, to: UInt128.self)
                if hits == 0 {
                    offset &+= Block.scalarCount
                    continue
                }
                offset += hits.littleEndian.trailingZeroBitCount / 8
            }
            if self[offset] == needle[0], self[range: offset..<offset + needle.count].compare(needle) == 0 {
                return offset
            }
            offset += 1
        }
        return nil
    }

    /// Whether the whole text fits `pattern`, where `*` stands for any text and `?` for one Unicode scalar.
    ///
    /// Only the latest `*` is ever retried, so the time is at worst the product of the two lengths.
    func isLike(_ pattern: Bytes) -> Bool {
        var offset = 0
        var step = 0
        var retry: (offset: Int, step: Int)?
        while offset < count {
            let wanted = step < pattern.count ? pattern[step] : nil
            if wanted == UInt8(ascii: "*") {
                step += 1
                retry = (offset, step)
            } else if wanted == UInt8(ascii: "?") {
                (offset, step) = (endOfScalar(at: offset), step + 1)
            } else if wanted == self[offset] {
                (offset, step) = (offset + 1, step + 1)
            } else if let last = retry {
                (offset, step) = (endOfScalar(at: last.offset), last.step)
                retry = (offset, step)
            } else {
                return false
            }
        }
        return pattern[step...].allSatisfy { $0 == UInt8(ascii: "*") }
    }

    private func endOfScalar(at offset: Int) -> Int {
        var end = offset + 1
        while end < count, self[end] & 0xC0 == 0x80 { end += 1 }
        return end
    }
}
