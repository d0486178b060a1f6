import ObjectDBCore

/// Reads numbers as people write them.
package enum NumberText {
    package enum DecimalMark: String, CaseIterable {
        case point, comma
    }

    /// Whether the text is a decimal number with no more than a sign, a point and an exponent, or NaN or infinity.
    static func isPlain(_ text: String) -> Bool { DecimalValue(text) != nil }

    /// Whether a plain number is also one by JSON's rules, which allow no plus, padding, bare point or word.
    static func isJSON(_ plain: String) -> Bool {
        let digits = plain.drop { $0 == "-" }
        let whole = digits.prefix(while: \.isNumber)
        return !whole.isEmpty && (whole.first != "0" || whole.count == 1) && digits.last?.isNumber == true
    }

    /// The number without grouping and with a point.
    /// - Parameter mark: The decimal mark, if it is known.
    /// - Parameter doubtsPoint: Whether the text comes from where a point may well group thousands.
    static func plain(_ text: String, mark: DecimalMark?, doubtsPoint: Bool) throws -> String? {
        let trustsPoint = mark.map { $0 == .point } ?? !doubtsPoint
        if trustsPoint || !text.utf8.contains(UInt8(ascii: ".")), isPlain(text) { return text }
        let (sign, digits) = splitSign(from: text)
        let marks = mark.map { [$0] } ?? DecimalMark.allCases
        let readings = marks.compactMap { reading(of: digits, mark: $0) }.map { sign + $0 }
        guard Set(readings).count > 1 else { return readings.first }
        throw DatabaseError(
            .invalidValue,
            "\(text.quotedExcerpt) could be \(readings[0]) or \(readings[1]). Pass --decimal point or --decimal comma")
    }

    /// Accounts put a negative number in brackets, or its minus at the end.
    private static func splitSign(from text: String) -> (sign: String, digits: Substring) {
        switch (text.first, text.last) {
        case ("-", _), ("−", _): ("-", text.dropFirst())
        case ("+", _): ("", text.dropFirst())
        case ("(", ")"): ("-", text.dropFirst().dropLast())
        case (_, "-"): ("-", text.dropLast())
        default: ("", text[...])
        }
    }

    private static func reading(of text: Substring, mark: DecimalMark) -> String? {
        let parts = text.split(separator: mark == .point ? "." : ",", omittingEmptySubsequences: false)
        let groups = parts[0].split(omittingEmptySubsequences: false) {
            $0 == (mark == .point ? "," : ".") || $0 == "'" || $0 == "’" || $0.isWhitespace
        }
        if groups.count > 1 {
            // Groups of two, before the last, are how India writes large numbers.
            guard (1...3).contains(groups[0].count), groups[0].first != "0", groups[groups.count - 1].count == 3,
                groups.dropFirst().allSatisfy({ (2...3).contains($0.count) && $0.allSatisfy(\.isNumber) })
            else { return nil }
        }
        let number = ([groups.joined()[...]] + parts.dropFirst()).joined(separator: ".")
        return isPlain(number) && number.first != "-" && number.first != "+" ? number : nil
    }

    /// The integer that a plain number stands for, such as `12.0` or `1.2e3`.
    static func integer(_ plain: String) -> Int64? {
        if let integer = Int64(plain) { return integer }
        guard let number = DecimalValue(plain), number.isFinite else { return nil }
        let whole = Int64(plain.prefix { $0 != "." })
        return [whole, Double(plain).flatMap(Int64.init(exactly:))].compactMap { $0 }.first {
            Value.int($0).compare(.decimal(number)) == 0
        }
    }
}
