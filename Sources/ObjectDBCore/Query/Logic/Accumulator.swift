/// Works out a minimum, maximum, sum or average. It skips nil and NaN, and sums skip whatever is not a number.
package struct Accumulator {
    let kind: Aggregate
    private let type: ValueType
    private var count: Int = 0
    private var best: Value = .null
    private var integers: Int128 = 0
    private var reals: Double = 0
    private var decimals: DecimalValue?

    package init(_ kind: Aggregate, of type: ValueType) {
        self.kind = kind
        self.type = type
    }

    /// The type of the answer, or nil if values of `type` have no such aggregate.
    package static func resultType(of kind: Aggregate, over type: ValueType) -> ValueType? {
        switch (kind, type) {
        case (.min, .date), (.max, .date), (_, .any), (_, .decimal), (.sum, .int): type
        case _ where !type.isNumber: nil
        case (.min, _), (.max, _): type
        default: .double
        }
    }

    package mutating func add(_ value: Value) {
        guard !value.isNull, !value.isNaN else { return }
        switch (kind, value) {
        case (.min, _): if best.isNull || value < best { best = value }
        case (.max, _): if best.isNull || value > best { best = value }
        case (_, .int(let integer)): add(integers: Int128(integer), count: 1)
        case (_, .float(let real)): add(reals: Double(real), count: 1)
        case (_, .double(let real)): add(reals: real, count: 1)
        case (_, .decimal(let decimal)):
            decimals = decimals.map { $0 + decimal } ?? decimal
            count += 1
        default: break
        }
    }

    mutating func add(integers sum: Int128, count: Int) {
        integers += sum
        self.count += count
    }

    mutating func add(reals sum: Double, count: Int) {
        reals += sum
        self.count += count
    }

    /// Nil if there were no values, except that their sum is zero. A sum of integers past 64 bits is a double.
    package var result: Value {
        if kind == .min || kind == .max { return best }
        if kind == .average, count == 0 { return .null }
        if type == .decimal || decimals != nil {
            var sum = decimals ?? .zero
            if integers != 0, let part = DecimalValue(exactly: integers) { sum = sum + part }
            if reals != 0 { sum = sum + DecimalValue(reals) }
            return .decimal(kind == .sum ? sum : sum / DecimalValue(Int64(count)))
        }
        if kind == .sum, type == .int || type == .any, reals == 0, let sum = Int64(exactly: integers) {
            return .int(sum)
        }
        return .double((reals + Double(integers)) / Double(kind == .sum ? 1 : count))
    }
}
