import ObjectDBCore

/// A type that the engine stores, compares and sorts as Swift does.
protocol Primitive {
    static var columnType: ColumnType { get }
    var stored: Value { get }
    init?(stored: Value)
}

extension Primitive where Self: FixedWidthInteger {
    private static var needsDecimal: Bool { !isSigned && bitWidth == 64 }

    static var columnType: ColumnType {
        var type = ColumnType(needsDecimal ? .decimal : .int)
        type.format = needsDecimal ? .unsigned : nil
        return type
    }

    var stored: Value { Self.needsDecimal ? .decimal(DecimalValue(exactly: self) ?? .nan) : .int(Int64(self)) }

    init?(stored: Value) {
        switch stored {
        case .int(let integer): self.init(exactly: integer)
        case .decimal(let decimal): self.init(decimal.description)
        default: return nil
        }
    }
}

extension Int: Primitive {}
extension Int8: Primitive {}
extension Int16: Primitive {}
extension Int32: Primitive {}
extension Int64: Primitive {}
extension UInt: Primitive {}
extension UInt8: Primitive {}
extension UInt16: Primitive {}
extension UInt32: Primitive {}
extension UInt64: Primitive {}

extension Bool: Primitive {
    static var columnType: ColumnType { ColumnType(.bool) }
    var stored: Value { .bool(self) }

    init?(stored: Value) {
        guard case .bool(let value) = stored else { return nil }
        self = value
    }
}

extension Float: Primitive {
    static var columnType: ColumnType { ColumnType(.float) }
    var stored: Value { .float(self) }

    init?(stored: Value) {
        guard case .float(let value) = stored else { return nil }
        self = value
    }
}

extension Double: Primitive {
    static var columnType: ColumnType { ColumnType(.double) }
    var stored: Value { .double(self) }

    init?(stored: Value) {
        guard case .double(let value) = stored else { return nil }
        self = value
    }
}

extension String: Primitive {
    static var columnType: ColumnType { ColumnType(.string) }
    var stored: Value { .string(self) }

    init?(stored: Value) {
        guard case .string(let value) = stored else { return nil }
        self = value
    }
}

extension Data: Primitive {
    static var columnType: ColumnType { ColumnType(.data) }
    var stored: Value { .data(self) }

    init?(stored: Value) {
        guard case .data(let value) = stored else { return nil }
        self = value
    }
}

extension Date: Primitive {
    static var columnType: ColumnType { ColumnType(.date) }
    var stored: Value { .date(self) }

    init?(stored: Value) {
        guard case .date(let value) = stored else { return nil }
        self = value
    }
}

extension UUID: Primitive {
    static var columnType: ColumnType { ColumnType(.uuid) }
    var stored: Value { .uuid(self) }

    init?(stored: Value) {
        guard case .uuid(let value) = stored else { return nil }
        self = value
    }
}

extension Decimal: Primitive {
    static var columnType: ColumnType { ColumnType(.decimal) }
    var stored: Value { .decimal(DecimalValue(self)) }

    init?(stored: Value) {
        guard case .decimal(let value) = stored else { return nil }
        self = value.foundationValue
    }
}

extension URL: Primitive {
    static var columnType: ColumnType { ColumnType(.string) }
    var stored: Value { .string(absoluteString) }

    init?(stored: Value) {
        guard case .string(let text) = stored else { return nil }
        // The empty URL can be made only from components.
        guard let url = text.isEmpty ? URLComponents().url : URL(string: text) else { return nil }
        self = url
    }
}
