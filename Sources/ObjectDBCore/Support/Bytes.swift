import Glibc

/// Bytes that belong to someone else, usually the memory map. Whoever hands them out says how long they last.
package typealias Bytes = UnsafeRawBufferPointer

extension UnsafeRawBufferPointer {
    /// Negative, zero or positive as these bytes sort before, with or after `other`.
    @inline(__always)
    package func compare(_ other: Bytes) -> Int {
        let shared = Swift.min(count, other.count)
        let order = shared == 0 ? 0 : memcmp(baseAddress.unsafelyUnwrapped, other.baseAddress!, shared)
        return order == 0 ? count - other.count : Int(order)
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
