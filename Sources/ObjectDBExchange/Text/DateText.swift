import Foundation
import ObjectDBCore

/// Writes dates in ISO 8601, and reads them as people write them. A time without a zone is in UTC.
package enum DateText {
    /// How to read a date such as 01/02/2024.
    package enum Order: String, CaseIterable {
        case dayFirst = "dmy"
        case monthFirst = "mdy"
    }

    private static let months: [String] = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]
    private static let weekdays: [String] = [
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
    ]
    private static let referenceSince1970: Int = 978_307_200

    /// The date with as few decimals as bring it back bit for bit, or else with nine. Nil outside the years 1 to 9999.
    static func text(of date: Date) -> (text: String, isExact: Bool)? {
        let interval = date.timeIntervalSinceReferenceDate
        guard interval >= -63_113_904_000, interval < 252_423_993_600 else { return nil }
        let whole = interval.rounded(.down)
        var seconds = Int(whole) + referenceSince1970
        var parts = tm()
        gmtime_r(&seconds, &parts)
        func padded(_ number: some BinaryInteger, _ width: Int = 2) -> Substring { ("00000000\(number)").suffix(width) }
        let start =
            "\(padded(parts.tm_year + 1900, 4))-\(padded(parts.tm_mon + 1))-\(padded(parts.tm_mday))"
            + "T\(padded(parts.tm_hour)):\(padded(parts.tm_min)):\(padded(parts.tm_sec))"
        var text = ""
        for (width, scale) in [(0, 1.0), (3, 1e3), (6, 1e6), (9, 1e9)] {
            let fraction = min(((interval - whole) * scale).rounded(), scale - 1)
            text = start + (width == 0 ? "Z" : ".\(padded(Int(fraction), width))Z")
            if (whole + fraction / scale).bitPattern == interval.bitPattern { return (text, true) }
        }
        return (text, false)
    }

    /// Nil if the text is no date. It throws if the text could be two.
    static func date(from text: String, order: Order?) throws -> Date? {
        guard text.utf8.count < 80 else { return nil }
        let bytes = text.lowercased().unicodeScalars.map {
            $0.properties.isWhitespace ? 32 : UInt8(clamping: $0.value)
        }
        // The time begins with the digits before the first colon.
        let colon = bytes.firstIndex(of: UInt8(ascii: ":"))
        let split = colon.map { (bytes[..<$0].lastIndex { !$0.isDigit } ?? -1) + 1 } ?? bytes.count
        guard let time = colon == nil ? (0, 0) : time(in: bytes[split...]),
            let day = try day(in: bytes[..<split], order: order, text: text)
        else { return nil }
        return Date(timeIntervalSinceReferenceDate: Double(day + time.seconds - referenceSince1970) + time.fraction)
    }

    /// The seconds from 1970 to the start of the day.
    private static func day(in bytes: ArraySlice<UInt8>, order: Order?, text: String) throws -> Int? {
        guard bytes.allSatisfy({ $0.isDigit || $0.isLetter || " -/.,".utf8.contains($0) }) else { return nil }
        let digits = bytes.split { !$0.isDigit }
        var numbers = digits.map { Int(String(decoding: $0, as: UTF8.self)) ?? 0 }
        var month: Int?
        for word in bytes.split(whereSeparator: { !$0.isLetter }).map({ String(decoding: $0, as: UTF8.self) }) {
            if ["t", "st", "nd", "rd", "th", "of", "at"].contains(word) { continue }
            guard word.count >= 3, month == nil else { return nil }
            month = months.firstIndex { $0.hasPrefix(word) }.map { $0 + 1 }
            guard month != nil || weekdays.contains(where: { $0.hasPrefix(word) }) else { return nil }
        }
        if month == nil, digits.map(\.count) == [8] {
            return day(numbers[0] / 10000, numbers[0] / 100 % 100, numbers[0] % 100)
        }
        guard numbers.count == (month == nil ? 3 : 2) else { return nil }
        let isYearFirst = digits[0].count == 4
        guard isYearFirst || digits[digits.count - 1].count == 4 else {
            throw DatabaseError(
                .invalidValue, "\(text.quotedExcerpt) does not tell the century. Give the year four digits")
        }
        let year = isYearFirst ? numbers.removeFirst() : numbers.removeLast()
        if let month { return day(year, month, numbers[0]) }
        let monthFirst = day(year, numbers[0], numbers[1])
        let dayFirst = day(year, numbers[1], numbers[0])
        if isYearFirst || order == .monthFirst { return monthFirst }
        // No country writes the month first with points.
        if order == .dayFirst || bytes.contains(UInt8(ascii: ".")) { return dayFirst }
        guard let monthFirst, let dayFirst, monthFirst != dayFirst else { return monthFirst ?? dayFirst }
        throw DatabaseError(
            .invalidValue,
            "\(text.quotedExcerpt) could have the day or the month first. Pass --date-order dmy or --date-order mdy")
    }

    private static func day(_ year: Int, _ month: Int, _ day: Int) -> Int? {
        guard (1...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else { return nil }
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (Int32(year - 1900), Int32(month - 1), Int32(day))
        let seconds = timegm(&parts)
        return parts.tm_mday == day ? seconds : nil
    }

    private static func time(in bytes: ArraySlice<UInt8>) -> (seconds: Int, fraction: Double)? {
        var rest = bytes
        func skip(_ word: String) -> Bool {
            let start = rest.drop { $0 == 32 }
            if start.starts(with: word.utf8) { rest = start.dropFirst(word.utf8.count) }
            return start.starts(with: word.utf8)
        }
        func number(upTo width: Int = 2) -> (value: Int, width: Int)? {
            let digits = rest.prefix(width).prefix(while: \.isDigit)
            rest.removeFirst(digits.count)
            return Int(String(decoding: digits, as: UTF8.self)).map { ($0, digits.count) }
        }
        guard var hour = number()?.value, skip(":"), let minute = number()?.value,
            let second = skip(":") ? number()?.value : 0,
            let decimals = skip(".") || skip(",") ? number(upTo: 15) : (0, 0)
        else { return nil }
        if let half = skip("am") || skip("a.m.") ? 0 : skip("pm") || skip("p.m.") ? 12 : nil {
            guard (1...12).contains(hour) else { return nil }
            hour = hour % 12 + half
        }
        _ = skip("z") || skip("utc") || skip("gmt")
        var offset = 0
        if let sign = skip("+") ? 1 : skip("-") ? -1 : nil {
            guard let hours = number()?.value,
                let minutes = skip(":") ? number()?.value : number()?.value ?? 0,
                hours < 24, minutes < 60
            else { return nil }
            offset = sign * (3600 * hours + 60 * minutes)
        }
        guard rest.isEmpty, hour < 24, minute < 60, second < 60 else { return nil }
        let scale: Double = (0..<decimals.width).reduce(1) { scale, _ in 10 * scale }
        return (3600 * hour + 60 * minute + second - offset, Double(decimals.value) / scale)
    }
}

extension UInt8 {
    fileprivate var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
    fileprivate var isLetter: Bool { self &- UInt8(ascii: "a") < 26 }
}
