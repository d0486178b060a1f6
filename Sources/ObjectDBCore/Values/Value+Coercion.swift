import Foundation

extension Value {
    /// The value as `type`, where an untyped value is accepted for it. Otherwise the value as it is.
    package func coerced(to type: ValueType) -> Value {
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
