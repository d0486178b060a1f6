import Foundation
import ObjectDBCore
import TestSupport
import Testing

@testable import ObjectDBExchange

struct TextTests {
    @Test func formattedValuesAreStoredAsAModelWouldStoreThem() throws {
        func read(_ text: String, in format: ColumnType.Format) throws -> String {
            try JSON(Value(JSONReader.value(in: text), in: format, spelling: Spelling()), isExact: true).plainText
        }
        #expect(try read(#"{"b": [{"z": 1, "a": "\t"}], "a": 2}"#, in: .json) == #"{"a":2,"b":[{"a":"\t","z":1}]}"#)
        #expect(try read(#""[1, 2]""#, in: .json) == "[1,2]")
        #expect(try read("1.2e3", in: .unsigned) == "1200")
        #expect(try read("18446744073709551615", in: .unsigned) == "18446744073709551615")
        for text in [#""plain""#, "[nan]"] { expectRefusal("JSON") { try read(text, in: .json) } }
        for text in ["18446744073709551616", "-1", "0.5"] {
            expectRefusal("UInt64") { try read(text, in: .unsigned) }
        }
    }

    @Test(arguments: [
        "2024-03-25T14:30:00Z", "2024-03-25 15:30+01:00", "2024/3/25 09:00:00.000 -0530", "25-Mar-2024 2:30 pm",
        "Mon, 25 Mar 2024 14:30:00 GMT", "March 25th, 2024 at 2:30 PM", "25/03/2024 14:30", "20240325T14:30",
    ])
    func datesAreReadInTheirUsualSpellings(text: String) throws {
        #expect(try DateText.date(from: text, order: nil) == Date(timeIntervalSince1970: 1_711_377_000))
    }

    @Test(arguments: ["-1234.5", "(1,234.5)", "1.234,5-", "−1 234,5", "-1'234.5"])
    func numbersAreReadInTheirUsualSpellings(text: String) throws {
        #expect(try Value(.string(text), as: .double) == .double(-1234.5))
    }

    @Test func everyDateComesBackBitForBit() throws {
        var random = SeededRandom(seed: 2)
        for _ in 0..<1000 {
            let interval = Double.random(in: -1...1, using: &random) * pow(10, Double(random.int(below: 13)))
            let date = Value.date(Date(timeIntervalSinceReferenceDate: interval))
            #expect(try Value(JSON(date, isExact: true), as: .date).word == date.word)
        }
    }
}
