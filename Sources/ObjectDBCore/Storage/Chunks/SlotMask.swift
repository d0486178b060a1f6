/// A set of slots of one chunk.
package struct SlotMask: Equatable, Sendable, BitwiseCopyable {
    static let byteCount: Int = 64

    /// Slot `n` is bit `n % 64` of word `n / 64`. The bits past the last slot are clear.
    package var words: SIMD8<UInt64>

    package init(words: SIMD8<UInt64> = SIMD8()) {
        self.words = words
    }

    /// The first `count` slots.
    package init(first count: Int) {
        // Filling the vector a lane at a time would stall the load that follows, once for every chunk of a scan.
        func word(_ start: Int) -> UInt64 { ~(UInt64.max << UInt(Swift.max(0, count &- start))) }
        words = SIMD8(word(0), word(64), word(128), word(192), word(256), word(320), word(384), word(448))
    }

    package var isEmpty: Bool { words == SIMD8() }

    package var count: Int {
        var count = 0
        for word in 0..<8 { count += words[word].nonzeroBitCount }
        return count
    }

    @inline(__always)
    package subscript(slot: Int) -> Bool {
        get { words[slot >> 6] >> UInt64(slot & 63) & 1 != 0 }
        set {
            let bit: UInt64 = 1 << UInt64(slot & 63)
            // Setting a lane by a variable index would copy the whole vector out and back.
            withUnsafeMutableBytes(of: &words) { bytes in
                let word = bytes.load(fromByteOffset: (slot >> 6 & 7) * 8, as: UInt64.self)
                bytes.storeBytes(
                    of: newValue ? word | bit : word & ~bit, toByteOffset: (slot >> 6 & 7) * 8, as: UInt64.self)
            }
        }
    }

    /// One past the highest slot in the set, or zero.
    package var end: Int {
        for word in (0..<8).reversed() where words[word] != 0 {
            return 64 * word + 64 - words[word].leadingZeroBitCount
        }
        return 0
    }

    package static func & (left: SlotMask, right: SlotMask) -> SlotMask { SlotMask(words: left.words & right.words) }

    package static func | (left: SlotMask, right: SlotMask) -> SlotMask { SlotMask(words: left.words | right.words) }

    package func subtracting(_ other: SlotMask) -> SlotMask { SlotMask(words: words & ~other.words) }
}

extension SlotMask: Sequence {
    package struct Iterator: IteratorProtocol {
        fileprivate let words: SIMD8<UInt64>
        fileprivate var word: Int = -1
        fileprivate var bits: UInt64 = 0

        @inline(__always)
        package mutating func next() -> Int? {
            while bits == 0 {
                guard word < 7 else { return nil }
                word += 1
                bits = words[word]
            }
            defer { bits &= bits - 1 }
            return 64 * word + bits.trailingZeroBitCount
        }
    }

    /// Visits the slots in ascending order.
    package func makeIterator() -> Iterator { Iterator(words: words) }
}
