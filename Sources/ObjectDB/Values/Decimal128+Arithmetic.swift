import ObjectDBCore

extension Decimal128: SignedNumeric {
    /// Converts an integer, unless it has more than 34 significant digits.
    public convenience init?(exactly source: some BinaryInteger) {
        guard let storage = DecimalValue(exactly: source) else { return nil }
        self.init(storage)
    }

    /// The absolute value.
    public var magnitude: Decimal128 { Decimal128(storage.magnitude) }

    public static prefix func - (operand: Decimal128) -> Decimal128 { Decimal128(-operand.storage) }

    public static func + (left: Decimal128, right: Decimal128) -> Decimal128 {
        Decimal128(left.storage + right.storage)
    }

    public static func - (left: Decimal128, right: Decimal128) -> Decimal128 {
        Decimal128(left.storage - right.storage)
    }

    public static func * (left: Decimal128, right: Decimal128) -> Decimal128 {
        Decimal128(left.storage * right.storage)
    }

    /// The quotient. Dividing by zero gives an infinity, or NaN for 0 / 0.
    public static func / (left: Decimal128, right: Decimal128) -> Decimal128 {
        Decimal128(left.storage / right.storage)
    }

    public static func += (left: inout Decimal128, right: Decimal128) { left = left + right }

    public static func -= (left: inout Decimal128, right: Decimal128) { left = left - right }

    public static func *= (left: inout Decimal128, right: Decimal128) { left = left * right }

    /// Divides a variable by a number, as `/` does.
    public static func /= (left: inout Decimal128, right: Decimal128) { left = left / right }

    /// The sum, as `+` gives it.
    public func decimalNumber(byAdding other: Decimal128) -> Decimal128 { self + other }

    /// The difference, as `-` gives it.
    public func decimalNumber(bySubtracting other: Decimal128) -> Decimal128 { self - other }

    /// The product, as `*` gives it.
    public func decimalNumber(byMultiplyingBy other: Decimal128) -> Decimal128 { self * other }

    /// The quotient, as `/` gives it.
    public func decimalNumber(byDividingBy other: Decimal128) -> Decimal128 { self / other }
}

extension Decimal128: Strideable {
    public func distance(to other: Decimal128) -> Decimal128 { other - self }

    public func advanced(by distance: Decimal128) -> Decimal128 { self + distance }

    /// Whether both have the same value. NaN equals itself.
    public static func == (left: Decimal128, right: Decimal128) -> Bool { left.storage == right.storage }

    public static func < (left: Decimal128, right: Decimal128) -> Bool { left.storage < right.storage }

    /// Whether this number equals `other`, as `==` says.
    public func isEqual(to other: Decimal128) -> Bool { self == other }

    /// Whether this number is less than `other`, as `<` says.
    public func isLess(than other: Decimal128) -> Bool { self < other }

    /// Whether this number is at most `other`, as `<=` says.
    public func isLessThanOrEqualTo(_ other: Decimal128) -> Bool { self <= other }
}
