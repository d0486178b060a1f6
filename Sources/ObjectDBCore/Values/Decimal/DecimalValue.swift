/// An IEEE 754 decimal128 number, in the binary integer encoding.
///
/// A finite number is a coefficient of up to 34 digits times a power of ten. Trailing zeros are kept, so 1.5 and 1.50
/// are equal but have different bit patterns. Whatever does not fit is rounded to nearest, with ties to even.
package struct DecimalValue: Sendable {
    // A `UInt128` would align every `Value` to 16 bytes, which makes it and each accessor bigger and slower to allocate.
    private let high: UInt64
    private let low: UInt64

    /// Every bit pattern is valid.
    package init(bitPattern: UInt128) {
        (high, low) = (UInt64(bitPattern >> 64), UInt64(truncatingIfNeeded: bitPattern))
    }

    package var bitPattern: UInt128 { UInt128(high) << 64 | UInt128(low) }

    package static let zero: DecimalValue = DecimalValue(0 as Int64)
    package static let nan: DecimalValue = DecimalValue(bitPattern: 0b11111 << 122)
    package static let infinity: DecimalValue = DecimalValue(bitPattern: 0b11110 << 122)
    package static let greatestFiniteMagnitude: DecimalValue = DecimalValue(
        isNegative: false, coefficient: coefficientLimit - 1, exponent: exponents.upperBound)

    package var isNaN: Bool { bitPattern >> 122 & 0b11111 == 0b11111 }

    package var isFinite: Bool { bitPattern >> 123 & 0b1111 != 0b1111 }

    var isZero: Bool { isFinite && coefficient == 0 }

    /// Whether the sign bit is set, as it also is for negative zero.
    var isNegative: Bool { bitPattern & Self.signBit != 0 }

    package var magnitude: DecimalValue { withSign(negative: false) }

    package static prefix func - (operand: DecimalValue) -> DecimalValue {
        operand.withSign(negative: !operand.isNegative)
    }

    // MARK: Encoding

    static let precision: Int = 34
    static let exponents: ClosedRange<Int> = -6176...6111
    private static let coefficientLimit: UInt128 = .powerOfTen(precision)
    private static let signBit: UInt128 = 1 << 127

    /// The number nearest to `coefficient` times ten to the `exponent`.
    ///
    /// `isTruncated` says that digits, not all zero, were cut from the end of the coefficient. It must then be
    /// longer than the precision, so that those digits can do no more than break a tie.
    package init(isNegative: Bool, coefficient: UInt128, exponent: Int, isTruncated: Bool = false) {
        var coefficient = coefficient
        var exponent = exponent
        let excess = max(coefficient.digitCount - Self.precision, Self.exponents.lowerBound - exponent)
        if excess > 0 {
            coefficient = coefficient.roundingOff(digits: excess, isTruncated: isTruncated)
            exponent += excess
            if coefficient == Self.coefficientLimit {
                coefficient /= 10
                exponent += 1
            }
        }
        let padding = exponent - Self.exponents.upperBound
        if padding > 0 && coefficient != 0 {
            guard coefficient.digitCount + padding <= Self.precision else {
                self = Self.infinity.withSign(negative: isNegative)
                return
            }
            coefficient *= .powerOfTen(padding)
        }
        let biased = UInt128(min(exponent, Self.exponents.upperBound) - Self.exponents.lowerBound)
        self.init(bitPattern: (isNegative ? Self.signBit : 0) | biased << 113 | coefficient)
    }

    /// The coefficient of a finite number. The standard reads one that is too long as zero.
    var coefficient: UInt128 {
        let bits = bitPattern & (1 << 113 - 1)
        return hasLongForm || bits >= Self.coefficientLimit ? 0 : bits
    }

    /// The exponent of a finite number.
    var exponent: Int {
        Int(bitPattern >> (hasLongForm ? 111 : 113) & 0x3fff) + Self.exponents.lowerBound
    }

    /// The parts of a finite number without trailing zeros, which equal magnitudes share.
    var reduced: (coefficient: UInt128, exponent: Int) {
        var coefficient = coefficient
        guard coefficient != 0 else { return (0, 0) }
        let zeros = coefficient.removeTrailingZeros(atMost: Self.precision)
        return (coefficient, exponent + zeros)
    }

    func withSign(negative: Bool) -> DecimalValue {
        DecimalValue(bitPattern: negative ? bitPattern | Self.signBit : bitPattern & ~Self.signBit)
    }

    /// The encoding's second form, for coefficients of 114 bits, all of which are too long.
    private var hasLongForm: Bool { bitPattern >> 125 & 0b11 == 0b11 }
}
