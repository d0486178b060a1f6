import Foundation

extension DecimalValue {
    package init(_ integer: Int64) {
        self.init(isNegative: integer < 0, coefficient: UInt128(integer.magnitude), exponent: 0)
    }

    /// Fails if the integer has more than 34 significant digits, or is out of range.
    package init?(exactly integer: some BinaryInteger) {
        if let small = Int64(exactly: integer) {
            self.init(small)
            return
        }
        let text = String(integer)
        let digits = text.trimmingCharacters(in: CharacterSet(charactersIn: "-0"))
        guard digits.utf8.count <= Self.precision, let number = DecimalValue(text), number.isFinite else { return nil }
        self = number
    }

    /// The number with the fewest digits that converts back to `real`: 0.1 gives exactly one tenth.
    package init(_ real: Double) { self.init(shortest: real.description) }

    /// The number with the fewest digits that converts back to `real`.
    package init(_ real: Float) { self.init(shortest: real.description) }

    /// Rounds to 34 digits, where a `Decimal` can have 39.
    package init(_ decimal: Decimal) { self = DecimalValue(decimal.description) ?? .nan }

    private init(shortest text: String) {
        self = DecimalValue(text.hasSuffix(".0") ? String(text.dropLast(2)) : text) ?? .nan
    }

    /// The integer that equals this number, if there is one.
    package var exactInteger: Int64? {
        guard isFinite else { return nil }
        let (coefficient, exponent) = exponent == 0 ? (coefficient, 0) : reduced
        guard exponent >= 0, coefficient.digitCount + exponent <= 19 else { return nil }
        let magnitude = Int128(coefficient * .powerOfTen(exponent))
        return Int64(exactly: isNegative ? -magnitude : magnitude)
    }

    /// The `Double` that compares equal to this number, if there is one.
    var exactDouble: Double? {
        guard isFinite else { return doubleValue }
        // Without its factors of two, the number must be an integer of 53 bits.
        let (coefficient, exponent) = reduced
        guard (-48...22).contains(exponent) else { return nil }
        let fives: UInt128 = (0..<abs(exponent)).reduce(1) { power, _ in power * 5 }
        let odd = coefficient >> coefficient.trailingZeroBitCount
        let isExact =
            exponent < 0 ? odd.isMultiple(of: fives) && odd / fives < 1 << 53 : odd < 1 << 53 && odd * fives < 1 << 53
        return isExact ? doubleValue : nil
    }

    /// The nearest `Double`.
    package var doubleValue: Double {
        if isNaN { return .nan }
        let magnitude: Double
        if !isFinite {
            magnitude = .infinity
        } else if coefficient < 1 << 53 && abs(exponent) <= 22 {
            // Both operands are exact, so the one rounding is the right one.
            let digits = Double(UInt64(coefficient))
            let scale = Double(UInt128.powerOfTen(abs(exponent)))
            magnitude = exponent < 0 ? digits / scale : digits * scale
        } else {
            // With no decimal point in the text, the locale has no say.
            magnitude = strtod("\(coefficient)e\(exponent)", nil)
        }
        return isNegative ? -magnitude : magnitude
    }

    /// The nearest `Decimal`. That type has a smaller range and no infinities: a number too large for it gives NaN.
    package var foundationValue: Decimal {
        guard isFinite else { return .nan }
        var (coefficient, exponent) = reduced
        if exponent < Int8.min {
            coefficient = coefficient.roundingOff(digits: Int(Int8.min) - exponent)
            exponent = Int(Int8.min)
        }
        while exponent > Int8.max {
            guard coefficient <= .max / 10 else { return .nan }
            coefficient *= 10
            exponent -= 1
        }
        return coefficient == 0 ? 0 : Decimal(string: "\(isNegative ? "-" : "")\(coefficient)e\(exponent)") ?? .nan
    }
}
