/// Reads the part of a date's text that gives the time and the zone, in lower case.
struct TimeText {
    /// A `Double` holds this many decimals exactly, and a date has no use for more.
    private static let decimalLimit: Int = 15

    private var rest: ArraySlice<UInt8>

    /// The time since midnight in UTC, which the zone may put on another day. Nil if the text is no time.
    static func read(_ bytes: ArraySlice<UInt8>) -> (seconds: Int, fraction: Double)? {
        var text = TimeText(rest: bytes)
        guard var parts = text.parts(), let fraction = text.fraction(ofSeconds: [3600, 60, 1][parts.count - 1])
        else { return nil }
        parts += [0, 0]
        if let half = text.skip("am", "a.m.") ? 0 : text.skip("pm", "p.m.") ? 12 : nil {
            guard (1...12).contains(parts[0]) else { return nil }
            parts[0] = parts[0] % 12 + half
        }
        guard let offset = text.offset(), text.rest.isEmpty else { return nil }
        let minutes = 60 * parts[0] + parts[1]
        let isEndOfDay = minutes == 24 * 60 && parts[2] == 0 && fraction == (0, 0)
        // A date has no leap seconds, so one becomes the first second of the next day.
        let isLeapSecond = parts[2] == 60 && (minutes - offset + 1) % (24 * 60) == 0
        guard parts[0] < 24 || isEndOfDay, parts[1] < 60, parts[2] < 60 || isLeapSecond else { return nil }
        return (60 * (minutes - offset) + parts[2] + fraction.whole, fraction.rest)
    }

    /// The hour, and perhaps the minute and the second, with colons or in pairs of digits.
    private mutating func parts() -> [Int]? {
        let first = digits()
        guard rest.first == UInt8(ascii: ":") else {
            guard [2, 4, 6].contains(first.count) else { return nil }
            return stride(from: 0, to: first.count, by: 2).map { Self.number(first.dropFirst($0).prefix(2)) }
        }
        var groups = [first]
        while groups.count < 3, skip(":") { groups.append(digits()) }
        return groups.allSatisfy { (1...2).contains($0.count) } ? groups.map(Self.number) : nil
    }

    /// The decimals of the last part, which lasts `unit` seconds, as whole seconds and what is left of one.
    private mutating func fraction(ofSeconds unit: Int) -> (whole: Int, rest: Double)? {
        guard skip(".", ",") else { return (0, 0) }
        let decimals = digits().prefix(Self.decimalLimit)
        guard !decimals.isEmpty else { return nil }
        let scale = decimals.reduce(1) { scale, _ in 10 * scale }
        let (whole, rest) = (Self.number(decimals) * unit).quotientAndRemainder(dividingBy: scale)
        return (whole, Double(rest) / Double(scale))
    }

    /// How many minutes the zone is ahead of UTC.
    private mutating func offset() -> Int? {
        _ = skip("z", "utc", "gmt")
        guard let sign = skip("+") ? 1 : skip("-") ? -1 : nil else { return 0 }
        var hours = digits()
        var minutes: ArraySlice<UInt8> = [UInt8(ascii: "0"), UInt8(ascii: "0")]
        if hours.count == 4 {
            (hours, minutes) = (hours.prefix(2), hours.suffix(2))
        } else if skip(":") {
            minutes = digits()
        }
        guard (1...2).contains(hours.count), minutes.count == 2, Self.number(hours) < 24, Self.number(minutes) < 60
        else { return nil }
        return sign * (60 * Self.number(hours) + Self.number(minutes))
    }

    /// Moves past any spaces and one of the words, if one is next.
    private mutating func skip(_ words: String...) -> Bool {
        let start = rest.drop { $0 == 32 }
        guard let word = words.first(where: { start.starts(with: $0.utf8) }) else { return false }
        rest = start.dropFirst(word.utf8.count)
        return true
    }

    private mutating func digits() -> ArraySlice<UInt8> {
        let digits = rest.prefix(while: \.isDigit)
        rest = rest.dropFirst(digits.count)
        return digits
    }

    private static func number(_ digits: ArraySlice<UInt8>) -> Int {
        digits.reduce(0) { 10 * $0 + Int($1 - UInt8(ascii: "0")) }
    }
}
