import Foundation

extension ValueType {
    var isNumber: Bool { self == .int || self == .float || self == .double || self == .decimal }
    package var isText: Bool { self == .string || self == .data }
}

extension Value {
    var isNumber: Bool { type?.isNumber == true }

    /// Whether it stands for an object that is unmanaged, deleted or from another file.
    var isMissingObject: Bool { target?.key == RowID.missingKey }

    package var isNaN: Bool {
        switch self {
        case .float(let float): float.isNaN
        case .double(let double): double.isNaN
        case .decimal(let decimal): decimal.isNaN
        case .date(let date): date.timeIntervalSinceReferenceDate.isNaN
        default: false
        }
    }

    /// Whether `<` and its kin can hold between the two: never across kinds, nor with nil or NaN.
    func isOrdered(with other: Value) -> Bool {
        !isNull && (type == other.type || isNumber && other.isNumber) && !isNaN && !other.isNaN
    }

    /// The constant that was meant for a property of `type`: `1.1` for a `Float` is the `Float` nearest to it.
    func asConstant(for type: ValueType) -> Value {
        // An integer is compared with doubles exactly, and rounding it first would spoil that.
        self.type == .int && type == .double ? self : coerced(to: type)
    }

    /// Whether `CONTAINS` would find `text` in this value.
    package func contains(_ text: String, options: TextOptions) -> Bool {
        (try? ValueTest(.contains, operand: .string(text), options: options))?.matches(self) == true
    }

    /// Negative, zero or positive as this text sorts before, with or after `text`, by their folded bytes.
    package func compare(_ text: String, options: TextOptions) -> Int {
        let keys = [self, .string(text)].map { Data($0.withText(TextFolder(options: options).folded) ?? []) }
        return Value.data(keys[0]).compare(.data(keys[1]))
    }

    /// Calls `body` with the bytes of a string or data value. Nil for any other.
    func withText<Result>(_ body: (Bytes) -> Result) -> Result? {
        switch self {
        case .string(var string): string.withUTF8 { body(Bytes($0)) }
        case .data(let data): data.withUnsafeBytes(body)
        default: nil
        }
    }
}
