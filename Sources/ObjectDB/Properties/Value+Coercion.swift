import Foundation
import ObjectDBCore

extension Value {
    init(_ number: NSNumber) {
        switch String(cString: number.objCType) {
        case "d": self = .double(number.doubleValue)
        case "f": self = .float(number.floatValue)
        case "Q" where number.uint64Value > Int64.max: self = .decimal(Decimal128(number: number).storage)
        // Foundation has one instance for each Boolean, and gives them the type code of a byte.
        case _ where number === NSNumber(value: true) || number === NSNumber(value: false):
            self = .bool(number.boolValue)
        default: self = .int(number.int64Value)
        }
    }

    /// The value as `type`, where an untyped value is accepted for it. Otherwise the value as it is.
    func coerced(to type: ValueType) -> Value {
        switch (self, type) {
        case (.bool(let bool), .int): .int(bool ? 1 : 0)
        case (.int(let int), .bool) where int == 0 || int == 1: .bool(int == 1)
        case (.int(let int), .float): .float(Float(int))
        case (.int(let int), .double): .double(Double(int))
        case (.int(let int), .decimal): .decimal(DecimalValue(int))
        case (.float(let float), .double): .double(Double(float))
        case (.float(let float), .decimal): .decimal(DecimalValue(float))
        case (.double(let double), .float) where Float(double).isFinite || !double.isFinite: .float(Float(double))
        case (.double(let double), .decimal): .decimal(DecimalValue(double))
        case (.string(let string), .decimal): DecimalValue(string).map(Value.decimal) ?? self
        case (.string(let string), .uuid): UUID(uuidString: string).map(Value.uuid) ?? self
        case (.string(let string), .objectId): ObjectIdValue(hex: string).map(Value.objectId) ?? self
        default: self
        }
    }
}
