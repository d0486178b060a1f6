/// Reads stored bytes from front to back. It throws at the end, so a damaged value cannot lead it astray.
package struct ByteReader {
    package private(set) var rest: Bytes

    package init(_ bytes: Bytes) {
        rest = bytes
    }

    @inline(__always)
    package mutating func read(_ length: Int) throws(DatabaseError) -> Bytes {
        guard length >= 0, length <= rest.count else { throw .damaged("a stored value ends too early") }
        defer { rest = rest[range: length..<rest.count] }
        return rest[range: 0..<length]
    }

    @inline(__always)
    package mutating func read<T: BitwiseCopyable>(raw type: T.Type) throws(DatabaseError) -> T {
        try read(MemoryLayout<T>.size).loadUnaligned(as: T.self)
    }

    package mutating func readVarying() throws(DatabaseError) -> UInt64 {
        var number: UInt64 = 0
        var shift: UInt64 = 0
        while shift < 64 {
            let byte = try read(raw: UInt8.self)
            number |= UInt64(byte & 0x7f) << shift
            if byte < 0x80 { return number }
            shift += 7
        }
        throw .damaged("a stored number is too long")
    }

    mutating func readZigzag() throws(DatabaseError) -> Int64 {
        let folded = try readVarying()
        return Int64(folded >> 1) ^ -Int64(folded & 1)
    }

    /// Reads a count, a length or an id that may be at most `limit`.
    package mutating func readVarying(upTo limit: Int) throws(DatabaseError) -> Int {
        let number = try readVarying()
        guard number <= limit else { throw .damaged("a stored number is out of range") }
        return Int(number)
    }
}

extension UnsafeRawBufferPointer {
    /// The bytes, at most eight, as a big-endian number.
    @inline(__always)
    package var bigEndianNumber: UInt64 {
        var number: UInt64 = 0
        var offset = 0
        while offset < count {
            number = number << 8 | UInt64(self[offset])
            offset += 1
        }
        return number
    }
}
