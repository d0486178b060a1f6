import Foundation

/// The bytes by which an index orders its entries. They sort as the values do under `Value.compare`.
///
/// Each value marks its own end, so the key of a compound index is its values' keys in a row, and the key of its
/// leading values is a prefix of it.
package struct IndexKey: ~Copyable {
    /// Longer keys are cut to this length. A key of this length may stand for several values, so recheck its rows.
    package static var lengthLimit: Int { 200 }

    private enum Tag {
        static var null: UInt8 { 0 }
        static var notANumber: UInt8 { 1 }
        static var bytes: UInt8 { 2 }
        /// Plus the length of a word that is not negative; minus one and the length of one that is.
        static var word: UInt8 { 0x80 }
    }

    private var buffer: ByteBuffer = ByteBuffer()

    package init() {}

    /// The key, valid until it next changes.
    package var bytes: Bytes { buffer.bytes[range: 0..<min(buffer.count, Self.lengthLimit)] }

    package var mayBeCut: Bool { buffer.count >= Self.lengthLimit }

    package mutating func reset() {
        buffer.truncate()
    }

    /// Appends a value of the column's own type, or null.
    package mutating func append(_ value: Value) {
        switch value {
        case .null: buffer.append(byte: Tag.null)
        case .int(let int): append(word: int)
        case .bool(let bool): append(word: bool ? 1 : 0)
        case .float(let float): append(real: Double(float))
        case .double(let double): append(real: double)
        case .date(let date): append(real: date.timeIntervalSinceReferenceDate)
        case .link(let row):
            append(word: Int64(row.table))
            append(word: Int64(row.key))
        case .string, .data: value.withBytes { append(whole: $0) }
        case .decimal(let decimal): append(decimal: decimal)
        case .uuid, .objectId:
            buffer.append(byte: Tag.bytes)
            value.withBytes { buffer.append($0) }
        }
    }

    /// Appends a row's value, if possible without making a `Value` of it.
    @inline(__always)
    mutating func append(_ column: Column, at row: RowKey) {
        if column.valueType == .int, let word = column.cells.word(at: row) {
            append(word: word)
        } else if column.valueType == .string, let bytes = column.cells.bytes(at: row) {
            append(whole: bytes)
        } else {
            append(column.value(at: row))
        }
    }

    /// Appends the part that the keys of all strings, or all data, beginning with `prefix` share.
    package mutating func append(prefix: Value) {
        prefix.withBytes { append(prefix: $0) }
    }

    private mutating func append(whole bytes: Bytes) {
        append(prefix: bytes)
        buffer.append(raw: UInt16(0))
    }

    private mutating func append(prefix bytes: Bytes) {
        buffer.append(byte: Tag.bytes)
        let kept = bytes[range: 0..<min(bytes.count, Self.lengthLimit)]
        guard kept.contains(0) else { return buffer.append(kept) }
        // Two zeros end the value, so a zero within it is followed by something else.
        for byte in kept {
            buffer.append(byte: byte)
            if byte == 0 { buffer.append(byte: 0xff) }
        }
    }

    /// The sign, the place of the first digit, and the digits padded to full length, so that 1.5 and 1.50 are one key.
    private mutating func append(decimal: DecimalValue) {
        guard !decimal.isNaN else { return buffer.append(byte: Tag.notANumber) }
        guard !decimal.isZero else { return append(word: 0) }
        let sign: Int64 = decimal.isNegative ? -1 : 1
        guard decimal.isFinite else { return append(word: sign * .max) }
        let length = decimal.coefficient.digitCount
        append(word: sign * Int64(length + decimal.exponent - DecimalValue.exponents.lowerBound))
        let digits = decimal.coefficient * .powerOfTen(DecimalValue.precision - length)
        buffer.append(raw: (decimal.isNegative ? ~digits : digits).bigEndian)
    }

    private mutating func append(real: Double) {
        if real.isNaN { buffer.append(byte: Tag.notANumber) } else { append(word: real == 0 ? 0 : real.word) }
    }

    private mutating func append(word: Int64) {
        let length = (71 - (word < 0 ? ~word : word).leadingZeroBitCount) / 8
        buffer.append(byte: word < 0 ? Tag.word - 1 - UInt8(length) : Tag.word + UInt8(length))
        buffer.append(bigEndian: UInt64(bitPattern: word), length: length)
    }
}
