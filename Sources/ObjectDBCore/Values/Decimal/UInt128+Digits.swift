extension UInt128 {
    /// Any number of this many decimal digits fits.
    private static let safeDigitCount: Int = 38

    private static let powersOfTen: [UInt128] = (0..<safeDigitCount).reduce(into: [1]) { powers, index in
        powers.append(powers[index] * 10)
    }

    static func powerOfTen(_ exponent: Int) -> UInt128 { powersOfTen[exponent] }

    /// The number of decimal digits, of which zero has none.
    var digitCount: Int {
        // 1233 / 4096 is just under log10(2), so the estimate is right or one short.
        let estimate = (bitWidth - leadingZeroBitCount) * 1233 / 4096
        return self < .powerOfTen(estimate) ? estimate : estimate + 1
    }

    /// Splits off the last `digits` digits, which may be more than there are.
    func splitting(digits: Int) -> (quotient: UInt128, remainder: UInt128) {
        digits > Self.safeDigitCount ? (0, self) : quotientAndRemainder(dividingBy: .powerOfTen(digits))
    }

    /// Drops one or more digits, rounding to nearest with ties to even. A truncated number is never a tie.
    func roundingOff(digits: Int, isTruncated: Bool = false) -> UInt128 {
        guard digits <= Self.safeDigitCount else { return 0 }
        let (kept, dropped) = splitting(digits: digits)
        let half: UInt128 = .powerOfTen(digits) / 2
        return dropped > half || (dropped == half && (isTruncated || kept & 1 == 1)) ? kept + 1 : kept
    }

    /// Returns how many zeros it removed.
    mutating func removeTrailingZeros(atMost limit: Int) -> Int {
        var count = 0
        while count < limit && self & 1 == 0 && isMultiple(of: 10) {
            self /= 10
            count += 1
        }
        return count
    }
}
