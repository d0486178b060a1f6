import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

@Suite struct DecimalValueTests {
    private static let nines = String(repeating: "9", count: 34)
    private static let zeros = String(repeating: "0", count: 33)

    private func number(_ text: some StringProtocol) throws -> DecimalValue { try #require(DecimalValue(String(text))) }

    @Test func usesTheStandardEncoding() throws {
        #expect(try number("1").bitPattern == 0x3040_0000_0000_0000_0000_0000_0000_0001)
        #expect(try number("-0.1").bitPattern == 0xb03e_0000_0000_0000_0000_0000_0000_0001)
        #expect(try number("1e-6176").bitPattern == 1)
        #expect(DecimalValue.greatestFiniteMagnitude.bitPattern == 0x5fff_ed09_bead_87c0_378d_8e63_ffff_ffff)
        #expect(DecimalValue(bitPattern: 0x3041_ffff_ffff_ffff_ffff_ffff_ffff_ffff).description == "0")
        #expect(DecimalValue(bitPattern: 0x6c10_0000_0000_0000_0000_0000_0000_0001).description == "0")
        #expect(DecimalValue(bitPattern: .max).isNaN)
    }

    static let readings: [(String, String)] = [
        ("+012.50", "12.50"), (".5", "0.5"), ("5.", "5"), ("-0.00", "-0.00"), ("12e2", "1.2E3"), ("1e-6", "0.000001"),
        ("1E-7", "1E-7"), ("-nan", "NaN"), ("-INFINITY", "-Inf"), ("inf", "Inf"),
        ("1\(zeros).5", "1\(zeros)"), ("1\(zeros).5\(zeros)1", "1\(zeros.dropLast())1"),
        ("\(nines).5", "1.\(zeros)E34"),
        ("1e6144", "1.\(zeros)E6144"), ("1e6145", "Inf"), ("\(nines)5e6110", "Inf"), ("0e9999", "0E6111"),
        ("5e-6177", "0E-6176"), ("51e-6178", "1E-6176"), ("15e-6177", "2E-6176"),
        ("1e\(nines)", "Inf"), ("-1e-\(nines)", "-0E-6176"),
    ]

    @Test(arguments: readings)
    func readsAndRounds(text: String, expected: String) throws {
        #expect(try number(text).description == expected)
    }

    @Test(arguments: [
        "", "-", ".", "e5", ".e5", "1e", "1e+", "1e1.5", "1.2.3", " 1", "1 ", "--1", "0x10", "1,5", "in", "٣", "1\0",
    ])
    func refusesOtherText(text: String) {
        #expect(DecimalValue(text) == nil)
    }

    @Test func readsLongText() throws {
        let padding = String(repeating: "0", count: 100_000)
        #expect(try number("0.\(padding)7e100001").description == "7")
        #expect(try number("7\(padding)e-100000") == DecimalValue(7 as Int64))
    }

    static let sums: [String] = [
        "0.1 + 0.2 = 0.3", "1.50 + 1 = 2.50", "1 - 1.0 = 0.0", "-0 + -0 = -0", "-1 + 1 = 0", "0e50 + 1.5 = 1.5",
        "\(nines) + 1 = 1.\(zeros)E34", "1 - 1e-100 = 1.\(zeros)", "1e34 - 0.5\(zeros.dropLast())1 = \(nines)",
        "1e34 - 0.5 = 1.\(zeros)E34", "\(nines)e6111 + 1e6111 = Inf", "Inf - Inf = NaN", "1 - Inf = -Inf",
        "1.20 * 3 = 3.60", "\(nines) * \(nines) = 9.\(nines.dropLast(2))8E67", "-1e-6176 * 0.5 = -0E-6176",
        "0 * Inf = NaN",
        "1e6000 * -1e6000 = -Inf", "2 / 3 = 0.\(String(repeating: "6", count: 33))7", "1 / 8 = 0.125",
        "2.40 / 2 = 1.20",
        "100 / 1 = 100", "0.00 / 7 = 0.00", "-1 / 0 = -Inf", "0 / 0 = NaN", "Inf / Inf = NaN", "-1 / Inf = -0",
        "NaN * 1 = NaN",
    ]

    @Test(arguments: sums)
    func calculates(sum: String) throws {
        let words = sum.split(separator: " ")
        let (left, right) = (try number(words[0]), try number(words[2]))
        let results: [Substring: DecimalValue] = [
            "+": left + right, "-": left - right, "*": left * right, "/": left / right,
        ]
        #expect(results[words[1]]?.description == String(words[4]))
    }

    @Test func arithmeticAgreesWithIntegers() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<500 {
            let left = Int128(Int64(truncatingIfNeeded: random.next()) >> (8 + random.int(below: 56)))
            let right = Int128(Int64(truncatingIfNeeded: random.next()) >> (8 + random.int(below: 56)))
            let (scale, gap) = (random.int(below: 200) - 100, random.int(below: 16))
            let shifted: Int128 = (0..<gap).reduce(left) { product, _ in product * 10 }
            let (first, second) = (try number("\(left)e\(scale + gap)"), try number("\(right)e\(scale)"))
            #expect(try number("\(shifted + right)e\(scale)") == first + second)
            #expect(try number("\(shifted - right)e\(scale)") == first - second)
            #expect(try number("\(left * right)e\(2 * scale + gap)") == first * second)
            #expect(right == 0 || first * second / second == first)
            #expect(first.compare(second) == Int((shifted - right).signum()))
        }
    }

    @Test func anyBitsPrintAndReadBack() throws {
        var random = SeededRandom(seed: 2)
        for _ in 0..<1000 {
            let value = DecimalValue(bitPattern: .random(in: 0 ... .max, using: &random))
            let copy = try number(value.description)
            #expect(copy == value && copy.hashValue == value.hashValue, "\(value)")
            #expect(copy.description == value.description)
        }
    }

    @Test func doublesComeBackAndCompareExactly() throws {
        var random = SeededRandom(seed: 3)
        for _ in 0..<300 {
            let real =
                random.oneIn(2) ? Double(bitPattern: random.next() >> 2) : Double(random.int(below: 1 << 40)) / 1024
            #expect(DecimalValue(real).doubleValue == real)

            // Cutting the exact expansion to 34 digits gives no more than the number, and less if it loses any.
            let parts = String(format: "%.800e", real).split(separator: "e")
            let cut = try number("\(parts[0].prefix(35))e\(parts[1])")
            let isExact = parts[0].dropFirst(35).allSatisfy { $0 == "0" }
            #expect(cut.compare(real) == (isExact ? 0 : -1), "\(real)")
            #expect(cut.exactDouble == (isExact ? real : nil))
            #expect(try (cut + number("0.\(Self.zeros.dropLast())1e\(parts[1])")).compare(real) == 1)
        }
    }

    @Test func sortsAndHashesAmongOtherNumbers() throws {
        func decimal(_ text: String) throws -> Value { .decimal(try number(text)) }
        let ladder: [[Value]] = try [
            [decimal("NaN"), .double(.nan)], [decimal("-Inf"), .float(-.infinity)], [decimal("-1e400")],
            [decimal("-9223372036854775808.0"), .int(.min), .double(-0x1p63)], [decimal("-1e-400")],
            [decimal("-0e9"), decimal("0.00"), .int(0), .double(0)], [decimal("1e-400")],
            [.double(.leastNonzeroMagnitude)],
            [decimal("0.1"), decimal("0.100")], [.double(0.1)], [decimal("0.50"), .float(0.5)],
            [decimal("1e2"), .int(100)],
            [decimal("9007199254740993"), .int(1 << 53 + 1)], [decimal("9223372036854775808"), .double(0x1p63)],
            [decimal("1e22"), .double(1e22)], [.double(1e23)], [decimal("1e23")], [.double(.greatestFiniteMagnitude)],
            [decimal("1e400")], [decimal("Inf"), .double(.infinity)],
        ]
        ValueOrderTests.expectAscending(ladder)
    }

    @Test func convertsToAndFromFoundation() throws {
        for text in ["0", "-12.5", Self.nines, "1e-128", "1e150"] {
            #expect(try DecimalValue(number(text).foundationValue) == number(text))
        }
        #expect(try number("-12.50").foundationValue == Decimal(string: "-12.5"))
        #expect(try DecimalValue(number("15e-129").foundationValue) == number("2e-128"))
        #expect(try number("1e-500").foundationValue == 0)
        #expect(try number("1e500").foundationValue.isNaN)
        #expect(DecimalValue(Decimal.nan).isNaN)
    }
}
