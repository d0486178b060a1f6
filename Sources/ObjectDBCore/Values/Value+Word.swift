import Foundation

// A word is the 64-bit form in which chunks hold the types of fixed size. Words sort as their values do, so one
// integer range test serves a comparison on any of them, and they keep every bit of the value.

extension ValueType {
    var isStoredAsWord: Bool {
        switch self {
        case .bool, .int, .float, .double, .date, .link: true
        case .decimal, .string, .data, .objectId, .uuid, .any: false
        }
    }
}

extension Value {
    /// The value as a word, if its type is stored as one. A link's word is its row key.
    @inline(__always)
    package var word: Int64? {
        switch self {
        case .bool(let bool): bool ? 1 : 0
        case .int(let int): int
        case .float(let float): float.word
        case .double(let double): double.word
        case .date(let date): date.timeIntervalSinceReferenceDate.word
        case .link(let row): Int64(truncatingIfNeeded: row.key)
        default: nil
        }
    }

    /// - Parameter target: The table that a link points into.
    @inline(__always)
    package init(word: Int64, type: ValueType, target: SchemaID) {
        switch type {
        case .bool: self = .bool(word != 0)
        case .float: self = .float(Float(word: word))
        case .double: self = .double(Double(word: word))
        case .date: self = .date(Date(timeIntervalSinceReferenceDate: Double(word: word)))
        case .link: self = .link(RowID(table: target, key: RowKey(truncatingIfNeeded: word)))
        default: self = .int(word)
        }
    }
}

extension Double {
    /// The bits, with the magnitude of negative numbers inverted. NaNs lie beyond both infinities, and -0 just below 0.
    @inline(__always)
    package var word: Int64 { Self.invertingNegative(Int64(bitPattern: bitPattern)) }

    @inline(__always)
    package init(word: Int64) {
        self.init(bitPattern: UInt64(bitPattern: Self.invertingNegative(word)))
    }

    @inline(__always)
    private static func invertingNegative(_ bits: Int64) -> Int64 { bits ^ ((bits >> 63) & .max) }
}

extension Float {
    /// As for `Double`, in 32 bits.
    @inline(__always)
    package var word: Int64 { Int64(Self.invertingNegative(Int32(bitPattern: bitPattern))) }

    @inline(__always)
    package init(word: Int64) {
        self.init(bitPattern: UInt32(bitPattern: Self.invertingNegative(Int32(truncatingIfNeeded: word))))
    }

    @inline(__always)
    private static func invertingNegative(_ bits: Int32) -> Int32 { bits ^ ((bits >> 31) & .max) }
}
