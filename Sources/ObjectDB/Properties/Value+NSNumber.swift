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
}
