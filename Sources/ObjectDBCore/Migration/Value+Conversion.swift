import Foundation

extension Value {
    /// This value in another type, or nil if converting it back would not give this one.
    package func converted(to type: ValueType) -> Value? {
        guard let own = self.type, own != type, type != .any else { return self }
        guard let result = cast(to: type) else { return nil }
        // The case of a hexadecimal digit says nothing.
        return type == .uuid || type == .objectId || result.cast(to: own)?.isIdentical(to: self) == true ? result : nil
    }

    private func cast(to type: ValueType) -> Value? {
        switch (self, type) {
        case (.bool(let bool), .int): .int(bool ? 1 : 0)
        case (.int(let int), .bool): .bool(int != 0)
        case (.int(let int), .float): .float(Float(int))
        case (.int(let int), .double): .double(Double(int))
        case (.int(let int), .decimal): .decimal(DecimalValue(int))
        case (.float(let float), .int): Int64(exactly: float).map(Value.int)
        case (.float(let float), .double): .double(Double(float))
        case (.float(let float), .decimal): .decimal(DecimalValue(float))
        case (.double(let double), .int): Int64(exactly: double).map(Value.int)
        case (.double(let double), .float): .float(Float(double))
        case (.double(let double), .decimal): .decimal(DecimalValue(double))
        case (.decimal(let decimal), .int): decimal.exactInteger.map(Value.int)
        case (.decimal(let decimal), .float): Float(decimal.description).map(Value.float)
        case (.decimal(let decimal), .double): .double(decimal.doubleValue)
        case (.data(let data), .string): String(validating: data, as: UTF8.self).map(Value.string)
        case (.string(let string), _): Self.parse(string, as: type)
        case (.date, _), (.link, _): nil
        case (_, .string): .string(description)
        default: nil
        }
    }

    private static func parse(_ string: String, as type: ValueType) -> Value? {
        switch type {
        case .bool: Bool(string).map(Value.bool)
        case .int: Int64(string).map(Value.int)
        case .float: Float(string).map(Value.float)
        case .double: Double(string).map(Value.double)
        case .decimal: DecimalValue(string).map(Value.decimal)
        case .data: .data(Data(string.utf8))
        case .objectId: ObjectIdValue(hex: string).map(Value.objectId)
        case .uuid: UUID(uuidString: string).map(Value.uuid)
        case .string, .date, .link, .any: nil
        }
    }
}

extension ColumnType {
    /// Whether a column of this type can become one of the other without being rewritten.
    func isStored(like other: ColumnType) -> Bool {
        value == other.value && shape == other.shape && target == other.target
    }
}
