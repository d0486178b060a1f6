/// An IEEE 754 decimal128 number, in the binary integer encoding.
package struct DecimalValue: Sendable {
    package var bitPattern: UInt128

    package init(bitPattern: UInt128) {
        self.bitPattern = bitPattern
    }

    package init(_ integer: Int64) { trap("decimal") }
    package var exactInteger: Int64? { trap("decimal") }
    package var doubleValue: Double { trap("decimal") }
    package func compare(_ other: DecimalValue) -> Int { trap("decimal") }
    package func compare(_ other: Double) -> Int { trap("decimal") }
}
