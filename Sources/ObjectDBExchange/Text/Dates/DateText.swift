import Foundation
import ObjectDBCore

/// Writes dates in ISO 8601, and reads them as people write them. A time without a zone is in UTC.
package enum DateText {
    /// How to read a date such as 01/02/2024.
    package enum Order: String, CaseIterable {
        case dayFirst = "dmy"
        case monthFirst = "mdy"
    }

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
            $0.properties.isWhitespace ? 32 : $0 == "−" ? UInt8(ascii: "-") : UInt8(clamping: $0.value)
        }
        let mark = bytes.indices.dropFirst().dropLast().first {
            bytes[$0] == UInt8(ascii: "t") && bytes[$0 - 1].isDigit && bytes[$0 + 1].isDigit
        }
        // Without ISO 8601's T, the time begins with the digits before the first colon.
        let start =
            mark.map { $0 + 1 }
            ?? bytes.firstIndex(of: UInt8(ascii: ":")).map { (bytes[..<$0].lastIndex { !$0.isDigit } ?? -1) + 1 }
        let day = DayText(bytes: bytes[..<(mark ?? start ?? bytes.count)], hasTime: start != nil, text: text)
        guard let time = start.map({ TimeText.read(bytes[$0...]) }) ?? (0, 0),
            let midnight = try day.midnight(order: order)
        else { return nil }
        return Date(
            timeIntervalSinceReferenceDate: Double(midnight + time.seconds - referenceSince1970) + time.fraction)
    }
}

extension UInt8 {
    var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
}
