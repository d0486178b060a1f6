import Foundation
import ObjectDBCore
import Synchronization

/// An IEEE 754 decimal number of up to 34 digits, for money and other amounts that binary fractions cannot hold.
///
/// A result that needs more digits is rounded to nearest, with ties to even. Arithmetic never traps: it gives an
/// infinity or NaN. Numbers compare by value, as they do in queries: 1.5 equals 1.50, and NaN equals itself and
/// sorts first.
///
/// ```swift
/// let price: Decimal128 = "19.99"
/// print(price * 3)  // 59.97
/// ```
public final class Decimal128: NSObject, NSCopying, Sendable {
    private let initial: DecimalValue
    /// The one change that an instance can undergo. See ``negate(_:)``.
    private let isNegated: Atomic<Bool> = Atomic(false)

    var storage: DecimalValue { isNegated.load(ordering: .relaxed) ? -initial : initial }

    init(_ storage: DecimalValue) {
        initial = storage
    }

    /// Creates zero.
    public override convenience init() { self.init(DecimalValue.zero) }

    /// Converts a number of any standard type, a `Decimal`, a `Decimal128` or a string, and traps on anything else.
    ///
    /// `NSNull`, and a string that is not a number, give NaN.
    public convenience init(value: Any) {
        switch value {
        case let decimal as Decimal128: self.init(decimal.storage)
        case let text as String: self.init(string: text)
        case is NSNull: self.init(DecimalValue.nan)
        case let integer as any BinaryInteger: self.init(DecimalValue(String(integer)) ?? .nan)
        case let decimal as Decimal: self.init(DecimalValue(decimal))
        case let number as NSNumber: self.init(number: number)
        default: trap("A Decimal128 cannot be made from a value of type \(type(of: value)). Pass a number or a string.")
        }
    }

    /// Converts a number. A `Double` or `Float` gives the digits that it prints as, so 0.1 gives exactly one tenth.
    public convenience init(number: NSNumber) {
        if let decimal = number as? NSDecimalNumber {
            self.init(DecimalValue(decimal.decimalValue))
            return
        }
        switch String(cString: number.objCType) {
        case "d": self.init(DecimalValue(number.doubleValue))
        case "f": self.init(DecimalValue(number.floatValue))
        case "Q": self.init(value: number.uint64Value)
        default: self.init(DecimalValue(number.int64Value))
        }
    }

    /// Reads a number such as `-12.50` or `1e-7`, or `Inf` or `Infinity`. Any other string gives NaN.
    public convenience init(string: String) { self.init(DecimalValue(string) ?? .nan) }

    /// The most negative finite number.
    public static var min: Decimal128 { Decimal128(-DecimalValue.greatestFiniteMagnitude) }

    /// The greatest finite number, just under 1E6145.
    public static var max: Decimal128 { Decimal128(DecimalValue.greatestFiniteMagnitude) }

    /// Whether this is "not a number", as the result of 0 / 0 is.
    public var isNaN: Bool { storage.isNaN }

    /// Whether this is NaN, since no kind of NaN is told from another.
    public var isSignaling: Bool { isNaN }

    /// The nearest `Double`.
    public var doubleValue: Double { storage.doubleValue }

    /// The nearest `Decimal`, or NaN if the number is too large for that type.
    public var decimalValue: Decimal { storage.foundationValue }

    /// The number as text that ``init(string:)`` reads back as an equal one. No zeros trail after the point.
    public var stringValue: String {
        let number = storage
        guard number != .zero else { return "0" }
        let text = number.description
        guard text.contains(".") else { return text }
        let end = text.firstIndex(of: "E") ?? text.endIndex
        var digits = text[..<end]
        while digits.last == "0" { digits.removeLast() }
        if digits.last == "." { digits.removeLast() }
        return String(digits + text[end...])
    }

    /// Changes the sign of this very instance, for everyone who holds it.
    ///
    /// It serves a constant. On a variable, `negate()` puts a new instance there and leaves the old one as it is.
    @_disfavoredOverload
    public func negate(_: Void = ()) { _ = isNegated.logicalXor(true, ordering: .relaxed) }

    /// Another instance with this value.
    public func copy(with zone: NSZone? = nil) -> Any { Decimal128(storage) }

    public override var description: String { stringValue }

    public override var hash: Int { storage.hashValue }

    public override func isEqual(_ object: Any?) -> Bool { storage == (object as? Decimal128)?.storage }
}

extension Decimal128: ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral, ExpressibleByStringLiteral {
    public convenience init(integerLiteral literal: Int64) { self.init(DecimalValue(literal)) }

    /// Converts a literal by way of a `Double`. For more than 15 digits, write a string literal.
    public convenience init(floatLiteral literal: Double) { self.init(DecimalValue(literal)) }

    /// Reads a number from a literal, as ``init(string:)`` does.
    public convenience init(stringLiteral literal: String) { self.init(string: literal) }
}

extension Decimal128: Codable {
    /// Decodes a number, or a string as ``init(string:)`` reads it.
    /// - Throws: `DecodingError` if the value is neither.
    public convenience init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        if let text = try? container.decode(String.self) {
            self.init(string: text)
        } else if let decimal = try? container.decode(Decimal.self) {
            // JSON gives every digit this way, where a Double would lose some.
            self.init(DecimalValue(decimal))
        } else if let integer = try? container.decode(Int64.self) {
            self.init(DecimalValue(integer))
        } else {
            self.init(DecimalValue(try container.decode(Double.self)))
        }
    }

    /// Encodes ``stringValue``, which is exact.
    /// - Throws: What the encoder throws.
    public func encode(to encoder: any Encoder) throws { try stringValue.encode(to: encoder) }
}
