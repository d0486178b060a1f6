import ObjectDB
import TestSupport
import Testing

@Suite struct Decimal128Tests {
    @Test func isMadeFromLiteralsNumbersAndText() throws {
        let literals: [Decimal128] = [7, 0.1, 100.0, "1.50", Decimal128()]
        #expect(literals.map(\.stringValue) == ["7", "0.1", "100", "1.5", "0"])
        let values: [Any] = [
            Int8(-3), UInt64.max, 0.1, Float(0.1), "2.5", "x", literals[3],
            Decimal(string: "1.000000000000000000001") as Any,
        ]
        let expected = ["-3", "18446744073709551615", "0.1", "0.1", "2.5", "NaN", "1.5", "1.000000000000000000001"]
        #expect(values.map { Decimal128(value: $0).stringValue } == expected)
        let numbers: [NSNumber] = [
            NSNumber(value: Int64.min), NSNumber(value: UInt64.max), 2.5,
            NSDecimalNumber(string: "1.000000000000000000001"),
        ]
        #expect(
            numbers.map { "\(Decimal128(number: $0))" } == [
                "\(Int64.min)", "\(UInt64.max)", "2.5", "1.000000000000000000001",
            ])
        #expect(Decimal128(string: "-1e3").doubleValue == -1000)
        #expect(Decimal128(string: "0.25").decimalValue == Decimal(string: "0.25"))
        #expect(Decimal128(exactly: Int128(1e18) * Int128(1e18)) == "1e36")
        #expect(Decimal128(exactly: Int128.max) == nil)
    }

    @Test func whatIsNotANumberGivesNaN() throws {
        let decoded = try JSONDecoder().decode(Decimal128.self, from: Data(#""x""#.utf8))
        for number in [Decimal128(string: ""), "1,5", Decimal128(value: NSNull()), decoded] {
            #expect(number.isNaN)
            #expect(number.isSignaling)
        }
    }

    @Test(arguments: [
        ("3.00", "3"), ("100", "100"), ("100.0", "100"), ("-0.0500", "-0.05"), ("0.000", "0"), ("0e-20", "0"),
        ("1.200e30", "1.2E30"), ("1.0e-10", "1E-10"), ("-inf", "-Inf"),
    ])
    func noZerosTrailAfterThePoint(written: String, printed: String) {
        #expect(Decimal128(string: written).description == printed)
        #expect(Decimal128(string: printed) == Decimal128(string: written))
    }

    @Test func negatingAConstantChangesTheInstanceAndAVariableDoesNot() {
        let number: Decimal128 = 2
        let copy = number.copy() as? Decimal128
        var variable = number
        variable.negate()
        #expect([number, variable] == [2, -2])
        number.negate()
        #expect([number, copy] == [-2, 2])
    }

    @Test func operationsHaveNames() {
        let six: Decimal128 = 6
        let results = [
            six.decimalNumber(byAdding: 2), six.decimalNumber(bySubtracting: 2), six.decimalNumber(byMultiplyingBy: 2),
            six.decimalNumber(byDividingBy: 2),
        ]
        #expect(results == [8, 4, 12, 3])
        let comparisons = [six.isLessThan, six.isLessThanOrEqual, six.isGreaterThan, six.isGreaterThanOrEqual]
        #expect(comparisons.map { $0(6) } == [false, true, false, true])
        #expect(comparisons.map { $0(7) } == [true, true, false, false])
    }

    @Test func aValueOfAnotherTypeTraps() async {
        let value = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            _ = Decimal128(value: Date())
        }
        #expect(trapMessage(value).contains("type Date"))
    }

    @Test func calculatesWithoutChangingItsOperands() {
        let price: Decimal128 = "19.99"
        var total = price
        total *= 3
        total += 0.03
        total -= 10
        total /= 4
        total.negate()
        #expect(total.stringValue == "-12.5")
        #expect(total.magnitude == 12.5)
        #expect(price.stringValue == "19.99")
        #expect((Decimal128.zero / Decimal128.zero).isNaN)
        #expect((Decimal128.max + Decimal128.max).stringValue == "Inf")
        #expect(Decimal128.min == -Decimal128.max)
    }

    @Test func comparesHashesAndStridesByValue() {
        let numbers: [Decimal128] = ["1.50", .max, "NaN", 1.5, .min, "NaN"]
        #expect(Set(numbers).sorted() == ["NaN", .min, 1.5, .max])
        #expect(numbers[0].isEqual(to: 1.5) && numbers[0].isLess(than: 2) && numbers[0].isLessThanOrEqualTo(1.5))
        #expect(numbers[0].distance(to: 2) == 0.5)
        #expect(stride(from: Decimal128(), through: 0.3, by: 0.1).map(\.stringValue) == ["0", "0.1", "0.2", "0.3"])
    }

    @Test func encodesAsTextAndDecodesNumbersToo() throws {
        let json = Data(#"["1.50", 9007199254740993, 0.1234567890123456789012345, 1e200, 1e-200]"#.utf8)
        let numbers = try JSONDecoder().decode([Decimal128].self, from: json)
        let encoded = String(decoding: try JSONEncoder().encode(numbers), as: UTF8.self)
        #expect(encoded == #"["1.5","9007199254740993","0.1234567890123456789012345","1E200","1E-200"]"#)
        for bad in ["true", "null", "{}"] {
            #expect(throws: DecodingError.self) { try JSONDecoder().decode(Decimal128.self, from: Data(bad.utf8)) }
        }
    }
}
