/// The twelve bytes of an ObjectId, as two big-endian numbers so that it sorts as its bytes do.
package struct ObjectIdValue: Hashable, Comparable, Sendable, CustomStringConvertible {
    /// The first four bytes: seconds since 1970.
    package var seconds: UInt32
    /// The last eight bytes.
    package var suffix: UInt64

    package init(seconds: UInt32, suffix: UInt64) {
        self.seconds = seconds
        self.suffix = suffix
    }

    /// Reads exactly 24 hexadecimal digits.
    package init?(hex: String) {
        guard hex.utf8.count == 24, hex.allSatisfy({ $0.isASCII && $0.isHexDigit }),
            let seconds = UInt32(hex.prefix(8), radix: 16),
            let suffix = UInt64(hex.suffix(16), radix: 16)
        else { return nil }
        self.init(seconds: seconds, suffix: suffix)
    }

    package var description: String {
        let digits = String(UInt128(seconds) << 64 | UInt128(suffix), radix: 16)
        return String(repeating: "0", count: 24 - digits.count) + digits
    }

    package static func < (left: ObjectIdValue, right: ObjectIdValue) -> Bool {
        (left.seconds, left.suffix) < (right.seconds, right.suffix)
    }
}
