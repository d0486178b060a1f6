import Foundation
import ObjectDBCore

/// The part of a date's text that gives the day, in lower case.
struct DayText {
    private static let secondsPerDay: Int = 86_400
    private static let months: [String] = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]
    private static let weekdays: [String] = [
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
    ]

    let bytes: ArraySlice<UInt8>
    /// Whether a time follows.
    let hasTime: Bool
    /// The whole date, for messages.
    let text: String

    /// The seconds from 1970 to the start of the day. Nil if it is no day. It throws if it could be two.
    func midnight(order: DateText.Order?) throws -> Int? {
        // The text with a 9 for each digit.
        let shape = String(decoding: bytes.map { $0.isDigit ? UInt8(ascii: "9") : $0 }, as: UTF8.self).trimmed
        let number = Int(String(decoding: bytes.filter(\.isDigit), as: UTF8.self)) ?? 0
        switch shape {
        case "9999-99-99", "99999999": return Self.midnight(number / 10000, number / 100 % 100, number % 100)
        case "9999-w99-9", "9999w999": return Self.midnight(number / 1000, week: number / 10 % 100, day: number % 10)
        // Seven digits by themselves may as well be 01032024 after a spreadsheet took its zero.
        case "9999-999", "9999999":
            return shape.count == 8 || hasTime ? Self.midnight(number / 1000, day: number % 1000) : nil
        default: return isOneDay ? try midnightAsPeopleWriteIt(order: order) : nil
        }
    }

    /// False for ISO 8601's signed years and open intervals, whose marks would otherwise pass for separators.
    private var isOneDay: Bool {
        let visible = bytes.filter { $0 != 32 }
        guard let first = visible.first, first.isDigit || first.isLetter, let last = visible.last else { return false }
        let isOpenEnded =
            last == UInt8(ascii: "/") || last == UInt8(ascii: "-") && !hasTime || visible.suffix(2) == [46, 46]
        return !isOpenEnded && visible.allSatisfy { $0.isDigit || $0.isLetter || "-/.,".utf8.contains($0) }
    }

    private func midnightAsPeopleWriteIt(order: DateText.Order?) throws -> Int? {
        let digits = bytes.split { !$0.isDigit }
        var numbers = digits.map { Int(String(decoding: $0, as: UTF8.self)) ?? 0 }
        var month: Int?
        for word in bytes.split(whereSeparator: { !$0.isLetter }).map({ String(decoding: $0, as: UTF8.self) }) {
            if ["st", "nd", "rd", "th", "of", "at"].contains(word) { continue }
            if word == "t", hasTime, bytes.last(where: { $0 != 32 }) == UInt8(ascii: "t") { continue }
            guard word.count >= 3, month == nil else { return nil }
            month = Self.months.firstIndex { $0.hasPrefix(word) }.map { $0 + 1 }
            guard month != nil || Self.weekdays.contains(where: { $0.hasPrefix(word) }) else { return nil }
        }
        if month == nil, digits.map(\.count) == [8] {
            return Self.midnight(numbers[0] / 10000, numbers[0] / 100 % 100, numbers[0] % 100)
        }
        guard numbers.count == (month == nil ? 3 : 2), digits.count(where: { $0.count > 2 }) < 2 else { return nil }
        if month == nil {
            // With two kinds of separator, as in 2024-03/04, it is an interval.
            let gaps = [0, 1].map { bytes[digits[$0].endIndex..<digits[$0 + 1].startIndex].filter { $0 != 32 } }
            guard gaps[0] == gaps[1] else { return nil }
        }
        let isYearFirst = digits[0].count == 4
        guard isYearFirst || digits[digits.count - 1].count == 4 else {
            throw DatabaseError(
                .invalidValue, "\(text.quotedExcerpt) does not tell the century. Give the year four digits")
        }
        let year = isYearFirst ? numbers.removeFirst() : numbers.removeLast()
        if let month { return Self.midnight(year, month, numbers[0]) }
        let monthFirst = Self.midnight(year, numbers[0], numbers[1])
        let dayFirst = Self.midnight(year, numbers[1], numbers[0])
        if isYearFirst || order == .monthFirst { return monthFirst }
        // No country writes the month first with points.
        if order == .dayFirst || bytes.contains(UInt8(ascii: ".")) { return dayFirst }
        guard let monthFirst, let dayFirst, monthFirst != dayFirst else { return monthFirst ?? dayFirst }
        throw DatabaseError(
            .invalidValue,
            "\(text.quotedExcerpt) could have the day or the month first. Pass --date-order dmy or --date-order mdy")
    }

    private static func midnight(_ year: Int, _ month: Int, _ day: Int) -> Int? {
        guard (1...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else { return nil }
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (Int32(year - 1900), Int32(month - 1), Int32(day))
        let seconds = timegm(&parts)
        return parts.tm_mday == day ? seconds : nil
    }

    /// - Parameter day: The first of January is 1.
    private static func midnight(_ year: Int, day: Int) -> Int? {
        guard let first = midnight(year, 1, 1), let last = midnight(year, 12, 31) else { return nil }
        let seconds = first + (day - 1) * secondsPerDay
        return (first...last).contains(seconds) ? seconds : nil
    }

    /// A week begins on Monday, which is day 1, and belongs to the year of its Thursday.
    private static func midnight(_ year: Int, week: Int, day: Int) -> Int? {
        guard (1...7).contains(day), let first = midnight(year, 1, 1) else { return nil }
        // 1970 began on a Thursday.
        let daysToThursday = (-first / secondsPerDay % 7 + 7) % 7
        return midnight(year, day: 1 + daysToThursday + 7 * (week - 1)).map { $0 + (day - 4) * secondsPerDay }
    }
}

extension UInt8 {
    fileprivate var isLetter: Bool { self &- UInt8(ascii: "a") < 26 }
}
