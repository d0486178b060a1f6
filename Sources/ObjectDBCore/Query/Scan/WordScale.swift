/// Places constants among the words of one column, exactly, even when they are numbers of another type.
struct WordScale {
    private let type: ValueType
    private let target: SchemaID
    /// The words that have a place in the order. Those outside are NaNs.
    let domain: ClosedRange<Int64>

    init(_ column: Column) {
        type = column.type.value
        target = column.target?.id ?? 0
        domain =
            switch type {
            case .bool: 0...1
            case .link: 0...Int64(RowID.missingKey)
            case .float: (-Float.infinity).word...Float.infinity.word
            case .double, .date: (-Double.infinity).word...Double.infinity.word
            default: Int64.min...Int64.max
            }
    }

    private var isReal: Bool { type == .float || type == .double || type == .date }

    func value(of word: Int64) -> Value {
        Value(word: word, type: type, target: target)
    }

    func words(equalTo value: Value) -> [ClosedRange<Int64>] {
        if value.isNaN { return isReal ? [.min...domain.lowerBound - 1, domain.upperBound + 1 ... .max] : [] }
        let bound = ValueTest.Bound(value: value, isInclusive: true)
        return value.isNull ? [] : words(from: bound, to: bound).map { [$0] } ?? []
    }

    func words(from lower: ValueTest.Bound?, to upper: ValueTest.Bound?) -> ClosedRange<Int64>? {
        let start = lower.map { firstWord(from: $0.value, isPast: !$0.isInclusive) } ?? Int128(domain.lowerBound)
        let end = upper.map { firstWord(from: $0.value, isPast: $0.isInclusive) } ?? Int128(domain.upperBound) + 1
        return start < end ? Int64(start)...Int64(end - 1) : nil
    }

    /// The first word whose value is at least `bound`, or above it if `isPast`. It may be just beyond the domain.
    private func firstWord(from bound: Value, isPast: Bool) -> Int128 {
        if bound.type == type, type != .link || bound.target?.table == target, let word = bound.word {
            // The two zeros are neighbours, and equal.
            if isReal, word == 0 || word == -1 { return isPast ? 1 : -1 }
            return Int128(word) + (isPast ? 1 : 0)
        }
        var low = Int128(domain.lowerBound)
        var high = Int128(domain.upperBound) + 1
        while low < high {
            let middle = (low + high) >> 1
            if value(of: Int64(middle)).compare(bound) < (isPast ? 1 : 0) { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
