import Foundation
import Testing

@testable import ObjectDBExchange

/// The forms of ISO 8601.
struct DateTextTests {
    private func read(_ text: String) -> String? {
        (try? DateText.date(from: text, order: nil)).flatMap(DateText.text(of:))?.text
    }

    @Test(arguments: [
        ("20230708T091011Z", "2023-07-08T09:10:11Z"), ("20230708T0910+0530", "2023-07-08T03:40:00Z"),
        ("2023-07-08T09", "2023-07-08T09:00:00Z"), ("20230708t09-03", "2023-07-08T12:00:00Z"),
        ("2023-07-08T09.25Z", "2023-07-08T09:15:00Z"), ("2023-07-08T09:10,75", "2023-07-08T09:10:45Z"),
        ("20230708T0910.0125", "2023-07-08T09:10:00.750Z"), ("2023-07-08T09:10:11,5−01:00", "2023-07-08T10:10:11.500Z"),
        ("2023-07-08T09:10:11.50000000000000000001Z", "2023-07-08T09:10:11.500Z"),
        ("2023-12-31T24:00:00Z", "2024-01-01T00:00:00Z"), ("2015-06-30T23:59:60.5Z", "2015-07-01T00:00:00.500Z"),
        ("2015-06-30T16:59:60-07:00", "2015-07-01T00:00:00Z"), ("2024-366", "2024-12-31T00:00:00Z"),
        ("2023-012T10", "2023-01-12T10:00:00Z"), ("2023012T10Z", "2023-01-12T10:00:00Z"),
        ("2020-W53-7", "2021-01-03T00:00:00Z"), ("2019W011T0800Z", "2018-12-31T08:00:00Z"),
        ("0044-03-15", "0044-03-15T00:00:00Z"),
    ])
    func aFormIsReadRightly(text: String, meaning: String) {
        #expect(read(text) == meaning)
    }

    @Test(arguments: [
        "-0044-03-15", "+12023-07-08", "−2023-07-08", "0000-01-01", "2023", "2023-07", "202307", "2023-07T08",
        "--07-08",
        "2023-W27", "2023-W53-1", "2023-W00-1", "2023-W27-8", "2023-366", "2023-000", "1032024", "23-07-08", "T09:10",
        "2023-07/08", "2023-07--08", "2023-07-08/09", "2023-07-08/..", "../2023-07-08", "2023-07-08/", "2023-07-08/P1D",
        "P2023Y7M8D", "R/2023-07-08", "2023-07-08T09:10/11:00", "2023-07-08T24:00:01", "2023-07-08T24.5",
        "2023-07-08T09:10:60Z", "2023-07-08T091", "2023-07-08T09:10+130", "2023-07-08T09:10.5:11", "2023-07-08T",
        "2023-07-08T09:10:11.", "2023-07-08 09.10",
    ])
    func whatIsNotOneInstantIsRefused(text: String) {
        #expect(read(text) == nil)
    }

    @Test func weeksAndDaysOfTheYearAgreeWithTheCLibrary() {
        for day in stride(from: -12_000, to: 25_000, by: 3) {
            var seconds = day * 86_400
            var parts = tm()
            gmtime_r(&seconds, &parts)
            for format in ["%G-W%V-%u", "%Y-%j"] {
                var buffer = [CChar](repeating: 0, count: 16)
                let length = strftime(&buffer, buffer.count, format, &parts)
                let text = String(decoding: buffer.prefix(length).map(UInt8.init), as: UTF8.self)
                #expect(
                    (try? DateText.date(from: text, order: nil))?.timeIntervalSince1970 == Double(seconds), "\(text)")
            }
        }
    }
}
