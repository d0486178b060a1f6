extension DecimalValue: LosslessStringConvertible {
    /// Reads a number such as `-12.50`, `.5` or `1e-7`, or `NaN`, `Inf` or `Infinity` in any case.
    ///
    /// The text may have any length, and is read once. Nothing else may be in it, not even a space.
    package init?(_ text: String) {
        var text = text
        guard let number = text.withUTF8({ Self.parse($0[...]) }) else { return nil }
        self = number
    }

    /// Text that reads back with the same digits: plain, unless that takes zeros at the end or many at the start.
    package var description: String {
        if isNaN { return "NaN" }
        let sign = isNegative ? "-" : ""
        guard isFinite else { return sign + "Inf" }

        let digits = String(coefficient)
        let wholeCount = digits.utf8.count + exponent
        if exponent > 0 || wholeCount < -5 {
            return sign + Self.placePoint(in: digits, after: 1) + "E\(wholeCount - 1)"
        }
        if wholeCount > 0 { return sign + Self.placePoint(in: digits, after: wholeCount) }
        return sign + "0." + String(repeating: "0", count: -wholeCount) + digits
    }

    private typealias Text = Slice<UnsafeBufferPointer<UInt8>>

    private static func placePoint(in digits: String, after count: Int) -> String {
        count == digits.utf8.count ? digits : "\(digits.prefix(count)).\(digits.dropFirst(count))"
    }

    private static func parse(_ text: consuming Text) -> DecimalValue? {
        let isNegative = takeSign(from: &text)
        if spells("nan", text) { return .nan }
        if spells("inf", text) || spells("infinity", text) { return infinity.withSign(negative: isNegative) }

        let full: UInt128 = .powerOfTen(workingPrecision - 1)
        var coefficient: UInt128 = 0
        var exponent = 0
        var hasDigits = false
        var hasPoint = false
        var isTruncated = false
        while let byte = text.popFirst() {
            if let digit = digit(byte) {
                hasDigits = true
                if hasPoint { exponent -= 1 }
                if coefficient < full {
                    coefficient = coefficient * 10 + UInt128(digit)
                } else {
                    exponent += 1
                    isTruncated = isTruncated || digit != 0
                }
            } else if byte == UInt8(ascii: "."), !hasPoint {
                hasPoint = true
            } else {
                guard lowercased(byte) == UInt8(ascii: "e"), let power = parseExponent(text) else { return nil }
                exponent += power
                break
            }
        }
        guard hasDigits else { return nil }
        return DecimalValue(
            isNegative: isNegative, coefficient: coefficient, exponent: exponent, isTruncated: isTruncated)
    }

    private static func parseExponent(_ text: consuming Text) -> Int? {
        let isNegative = takeSign(from: &text)
        guard !text.isEmpty else { return nil }
        // No text has enough digits to bring a larger exponent back into range.
        let limit = Int.max / 16
        var power = 0
        for byte in text {
            guard let digit = digit(byte) else { return nil }
            power = min(power * 10 + Int(digit), limit)
        }
        return isNegative ? -power : power
    }

    /// Removes a sign if there is one, and returns whether it was a minus.
    private static func takeSign(from text: inout Text) -> Bool {
        guard text.first == UInt8(ascii: "-") || text.first == UInt8(ascii: "+") else { return false }
        return text.removeFirst() == UInt8(ascii: "-")
    }

    private static func spells(_ word: String, _ text: Text) -> Bool {
        text.elementsEqual(word.utf8) { lowercased($0) == $1 }
    }

    private static func lowercased(_ letter: UInt8) -> UInt8 { letter | 0x20 }

    private static func digit(_ byte: UInt8) -> UInt8? {
        let digit = byte &- UInt8(ascii: "0")
        return digit < 10 ? digit : nil
    }
}
