import Glibc

/// Growable bytes for building keys and values, without an array's uniqueness check on every append.
package struct ByteBuffer: ~Copyable {
    private var start: UnsafeMutableRawPointer?
    private var capacity: Int = 0
    package private(set) var count: Int = 0

    package init() {}

    deinit {
        free(start)
    }

    /// The contents, valid until the next change.
    package var bytes: Bytes { Bytes(start: start, count: count) }

    /// Shortens the contents to `count` bytes, and keeps the memory.
    package mutating func truncate(to count: Int = 0) {
        self.count = min(self.count, count)
    }

    package mutating func append(byte: UInt8) {
        extend(by: 1).storeBytes(of: byte, as: UInt8.self)
    }

    /// Appends `bytes`, which must not be part of this buffer.
    package mutating func append(_ bytes: Bytes) {
        guard let source = bytes.baseAddress, bytes.count > 0 else { return }
        extend(by: bytes.count).copyMemory(from: source, byteCount: bytes.count)
    }

    /// Appends the value as it lies in memory.
    @inline(__always)
    package mutating func append<T: BitwiseCopyable>(raw value: T) {
        extend(by: MemoryLayout<T>.size).storeBytes(of: value, as: T.self)
    }

    /// Appends the low `length` bytes of `number`, most significant first, so that bytes sort as numbers do.
    @inline(__always)
    package mutating func append(bigEndian number: UInt64, length: Int) {
        append(raw: (number &<< UInt64(truncatingIfNeeded: 64 &- 8 &* length)).bigEndian)
        count &-= 8 &- length
    }

    /// Appends seven bits to a byte, so that small numbers are short.
    package mutating func append(varying number: UInt64) {
        var rest = number
        while rest >= 0x80 {
            append(byte: UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        append(byte: UInt8(rest))
    }

    /// Appends a number of varying length with its sign in the lowest bit, so that small negative ones are short too.
    mutating func append(zigzag number: Int64) {
        append(varying: UInt64(bitPattern: (number << 1) ^ (number >> 63)))
    }

    /// Adds `length` bytes for the caller to fill.
    @inline(__always)
    mutating func extend(by length: Int) -> UnsafeMutableRawPointer {
        if count + length > capacity || start == nil { grow(toHold: count + length) }
        defer { count += length }
        return start.unsafelyUnwrapped + count
    }

    @inline(never)
    private mutating func grow(toHold needed: Int) {
        // Doubling a large buffer would leave much of a write's budget unused.
        capacity = max(needed, capacity + (capacity < 1 << 20 ? capacity : capacity / 4), 64)
        start = realloc(start, capacity)
        guard start != nil else { trap("There is no memory left for \(capacity) bytes.") }
    }
}
