// Each operation works out a few more digits than the precision, notes whether anything follows them, and rounds once.
extension DecimalValue {
    /// More than the precision even after a borrow, and within 128 bits even after a carry.
    static let workingPrecision: Int = 37

    package static func + (left: DecimalValue, right: DecimalValue) -> DecimalValue {
        guard left.isFinite && right.isFinite else {
            if left.isNaN || right.isNaN { return .nan }
            if left.isFinite { return right }
            return right.isFinite || left.isNegative == right.isNegative ? left : .nan
        }
        let (coarse, fine) =
            left.exponent >= right.exponent ? (left, right) : (right, left)

        // Line the two up by lengthening the coarse one as far as there is room, then shortening the fine one.
        var first = coarse.coefficient
        let gap = coarse.exponent - fine.exponent
        let shift = first == 0 ? gap : min(gap, workingPrecision - first.digitCount)
        if first != 0 { first *= .powerOfTen(shift) }
        let (second, rest) =
            shift == gap ? (fine.coefficient, 0) : fine.coefficient.splitting(digits: gap - shift)

        let (isNegative, sum) =
            if coarse.isNegative == fine.isNegative {
                (coarse.isNegative, first + second)
            } else if first > second {
                (coarse.isNegative, first - second - (rest == 0 ? 0 : 1))
            } else {
                (fine.isNegative && first != second, second - first)
            }
        return DecimalValue(
            isNegative: isNegative, coefficient: sum, exponent: coarse.exponent - shift, isTruncated: rest != 0)
    }

    package static func - (left: DecimalValue, right: DecimalValue) -> DecimalValue { left + -right }

    package static func * (left: DecimalValue, right: DecimalValue) -> DecimalValue {
        let isNegative = left.isNegative != right.isNegative
        guard left.isFinite && right.isFinite else {
            let isUndefined = left.isNaN || right.isNaN || left.isZero || right.isZero
            return isUndefined ? .nan : infinity.withSign(negative: isNegative)
        }
        let first = left.coefficient
        let second = right.coefficient
        let excess = max(0, first.digitCount + second.digitCount - workingPrecision)
        let (product, rest) =
            excess == 0
            ? (first * second, 0) : UInt128.powerOfTen(excess).dividingFullWidth(first.multipliedFullWidth(by: second))
        return DecimalValue(
            isNegative: isNegative, coefficient: product, exponent: left.exponent + right.exponent + excess,
            isTruncated: rest != 0)
    }

    package static func / (left: DecimalValue, right: DecimalValue) -> DecimalValue {
        let isNegative = left.isNegative != right.isNegative
        if left.isNaN || right.isNaN || (left.isZero && right.isZero) || !(left.isFinite || right.isFinite) {
            return .nan
        }
        if !left.isFinite || right.isZero { return infinity.withSign(negative: isNegative) }
        if !right.isFinite { return zero.withSign(negative: isNegative) }

        // Scale the dividend, in two steps that each fit, so that the quotient has 35 or 36 digits.
        let divisor = right.coefficient
        let padding = precision - left.coefficient.digitCount
        let scale = divisor.digitCount + 1
        var (quotient, rest) = divisor.dividingFullWidth(
            (left.coefficient * .powerOfTen(padding)).multipliedFullWidth(by: .powerOfTen(scale)))
        var shift = padding + scale
        if rest == 0 { shift -= quotient.removeTrailingZeros(atMost: shift) }
        return DecimalValue(
            isNegative: isNegative, coefficient: quotient, exponent: left.exponent - right.exponent - shift,
            isTruncated: rest != 0)
    }
}
