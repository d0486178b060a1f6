/// All four aggregates of some values.
struct Summary {
    /// What they come from, for numbers and dates that are stored as words.
    struct WordTotals {
        fileprivate var count: Int = 0
        fileprivate var least: Int64 = .max
        fileprivate var greatest: Int64 = .min
        fileprivate var reals: Double = 0
        fileprivate var integers: Int128 = 0

        /// The word must not be that of a NaN.
        @inline(__always)
        mutating func add(_ word: Int64, of type: ValueType) {
            count &+= 1
            (least, greatest) = (min(least, word), max(greatest, word))
            switch type {
            case .int: integers &+= Int128(word)
            case .float: reals += Double(Float(word: word))
            default: reals += Double(word: word)
            }
        }
    }

    private var least: Accumulator
    private var greatest: Accumulator
    private var sum: Accumulator
    private var average: Accumulator

    init(of type: ValueType) {
        (least, greatest) = (Accumulator(.min, of: type), Accumulator(.max, of: type))
        (sum, average) = (Accumulator(.sum, of: type), Accumulator(.average, of: type))
    }

    init(_ totals: WordTotals, of column: Column) {
        let type = column.type.value
        self.init(of: type)
        guard totals.count > 0 else { return }
        least.add(Value(word: totals.least, type: type, target: 0))
        greatest.add(Value(word: totals.greatest, type: type, target: 0))
        if type == .int {
            sum.add(integers: totals.integers, count: totals.count)
            average.add(integers: totals.integers, count: totals.count)
        } else {
            sum.add(reals: totals.reals, count: totals.count)
            average.add(reals: totals.reals, count: totals.count)
        }
    }

    subscript(kind: Aggregate) -> Accumulator {
        switch kind {
        case .min: least
        case .max: greatest
        case .sum: sum
        case .average: average
        }
    }

    mutating func add(_ value: Value) {
        least.add(value)
        greatest.add(value)
        sum.add(value)
        average.add(value)
    }
}
