extension DecimalValue: Comparable, Hashable {
    /// Negative, zero or positive as this number sorts before, with or after `other`.
    ///
    /// The order is total: NaN is first and equal to itself, and both zeros are equal.
    package func compare(_ other: DecimalValue) -> Int {
        let rank = rank
        guard rank == other.rank else { return (rank - other.rank).signum() }
        guard abs(rank) == 1 else { return 0 }

        var left = coefficient
        var right = other.coefficient
        let gap = exponent - other.exponent
        if gap != 0 {
            let lengthGap = left.digitCount - right.digitCount + gap
            guard lengthGap == 0 else { return rank * lengthGap.signum() }
            if gap > 0 { left *= .powerOfTen(gap) } else { right *= .powerOfTen(-gap) }
        }
        return left == right ? 0 : left < right ? -rank : rank
    }

    /// Compares with the exact value of a binary number: the decimal 0.1 is less than the `Double` 0.1.
    package func compare(_ other: Double) -> Int {
        guard other.isFinite, other != 0, abs(rank) == 1 else { return compare(DecimalValue(other)) }
        // Rounding keeps order, so only a tie needs exact arithmetic.
        let nearest = doubleValue
        guard nearest == other else { return nearest < other ? -1 : 1 }

        let twos = Int(other.exponent) - Double.significandBitCount
        var decimal = LongInteger(coefficient)
        var binary = LongInteger(UInt128(other.significand * 0x1p52))
        if exponent > 0 { decimal.multiply(by: 10, times: exponent) } else { binary.multiply(by: 10, times: -exponent) }
        if twos > 0 { binary.multiply(by: 2, times: twos) } else { decimal.multiply(by: 2, times: -twos) }
        return rank * decimal.compare(binary)
    }

    package static func == (left: DecimalValue, right: DecimalValue) -> Bool { left.compare(right) == 0 }

    package static func < (left: DecimalValue, right: DecimalValue) -> Bool { left.compare(right) < 0 }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(rank)
        guard isFinite else { return }
        let (coefficient, exponent) = reduced
        hasher.combine(coefficient)
        hasher.combine(exponent)
    }

    /// The sign of a finite number, with the infinities and NaN beyond.
    private var rank: Int {
        if isFinite { return coefficient == 0 ? 0 : isNegative ? -1 : 1 }
        return isNaN ? -3 : isNegative ? -2 : 2
    }
}

/// Just enough of an unbounded positive integer to put a decimal and a binary fraction over one denominator.
private struct LongInteger {
    /// Least significant first. The last is not zero.
    private var words: [UInt64]

    init(_ value: UInt128) {
        words = [UInt64(truncatingIfNeeded: value)]
        if value >> 64 != 0 { words.append(UInt64(value >> 64)) }
    }

    mutating func multiply(by base: UInt64, times count: Int) {
        var factor: UInt64 = 1
        for _ in 0..<count {
            if factor.multipliedReportingOverflow(by: base).overflow {
                multiply(by: factor)
                factor = 1
            }
            factor *= base
        }
        multiply(by: factor)
    }

    func compare(_ other: LongInteger) -> Int {
        guard words.count == other.words.count else { return (words.count - other.words.count).signum() }
        return words == other.words ? 0 : words.reversed().lexicographicallyPrecedes(other.words.reversed()) ? -1 : 1
    }

    private mutating func multiply(by factor: UInt64) {
        var carry: UInt128 = 0
        for index in words.indices {
            carry += UInt128(words[index]) * UInt128(factor)
            words[index] = UInt64(truncatingIfNeeded: carry)
            carry >>= 64
        }
        if carry != 0 { words.append(UInt64(carry)) }
    }
}
