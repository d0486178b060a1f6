import Glibc

/// Bytes that belong to someone else, usually the memory map. Whoever hands them out says how long they last.
package typealias Bytes = UnsafeRawBufferPointer

extension UnsafeRawBufferPointer {
    /// Negative, zero or positive as these bytes sort before, with or after `other`.
    @inline(__always)
    package func compare(_ other: Bytes) -> Int {
        // Most keys are short, or differ early, and then a call would cost more than the comparison.
        let shared = Swift.min(count, other.count)
        var order = 0
        if shared >= 8 {
            order = compare(other, at: 0, as: UInt64.self)
            if order == 0 {
                order = shared <= 16 ? compare(other, at: shared - 8, as: UInt64.self) : compare(other, shared)
            }
        } else if shared >= 4 {
            order = compare(other, at: 0, as: UInt32.self)
            if order == 0 { order = compare(other, at: shared - 4, as: UInt32.self) }
        } else {
            for offset in 0..<shared where order == 0 { order = Int(self[offset]) &- Int(other[offset]) }
        }
        return order == 0 ? count &- other.count : order
    }

    @inline(__always)
    private func compare<Word: FixedWidthInteger & BitwiseCopyable>(_ other: Bytes, at offset: Int, as type: Word.Type)
        -> Int
    {
        let left = baseAddress.unsafelyUnwrapped.loadUnaligned(fromByteOffset: offset, as: type).bigEndian
        let right = other.baseAddress.unsafelyUnwrapped.loadUnaligned(fromByteOffset: offset, as: type).bigEndian
        return left == right ? 0 : left < right ? -1 : 1
    }

    @inline(__always)
    private func compare(_ other: Bytes, _ length: Int) -> Int {
        Int(memcmp(baseAddress.unsafelyUnwrapped, other.baseAddress.unsafelyUnwrapped, length))
    }

    /// What follows the first `length` bytes, or nothing if there are no more.
    @inline(__always)
    func after(_ length: Int) -> Bytes { self[range: Swift.min(length, count)..<count] }

    /// The first `length` bytes, or all if there are fewer.
    @inline(__always)
    func first(_ length: Int) -> Bytes { self[range: 0..<Swift.min(length, count)] }

    @inline(__always)
    var isASCII: Bool {
        var bits: UInt8 = 0
        for index in 0..<count { bits |= self[index] }
        return bits < 0x80
    }

    package func hasPrefix(_ prefix: Bytes) -> Bool {
        count >= prefix.count && self[range: 0..<prefix.count].compare(prefix) == 0
    }

    /// A part of the bytes, numbered from zero. Unlike the standard subscript, it checks bounds in release builds.
    @inline(__always)
    package subscript(range range: Range<Int>) -> Bytes {
        precondition(range.lowerBound >= 0 && range.upperBound <= count)
        return Bytes(start: baseAddress?.advanced(by: range.lowerBound), count: range.count)
    }
}
