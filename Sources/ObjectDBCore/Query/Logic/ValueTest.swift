/// A comparison whose right side is known. It defines what every operator means: scans and indexes are shortcuts.
///
/// Logic has two values. Nil equals nil and NaN equals NaN. NaN is in no order, and ``NilOrder`` places nil.
struct ValueTest {
    struct Bound {
        var value: Value
        var isInclusive: Bool

        fileprivate var isAtNil: Bool { value.isNull && isInclusive }
    }

    enum Kind {
        case equal(Value)
        case oneOf(Set<Value>)
        /// At least one bound is present, and neither is nil or NaN.
        case range(lower: Bound?, upper: Bound?)
        /// Text goes to the matcher. Anything else passes if it is among `others`.
        case text(TextMatcher, others: Set<Value>)
    }

    /// Where nil stands for `<` and its kin.
    enum NilOrder {
        case unordered
        case levelWithNil
        /// It is also less than any other value, all of which must be text.
        case belowText
    }

    let kind: Kind
    /// Whether the test passes exactly what `kind` does not.
    let isInverted: Bool

    /// - Parameter operands: Two for `between`, any number for `in`, and otherwise one.
    init(_ relation: Comparison.Operator, _ operands: [Value], options: TextOptions, nilOrder: NilOrder)
        throws(DatabaseError)
    {
        switch (relation, operands.count) {
        case (.in, 1): try self.init(.equal, operand: operands[0], options: options)
        case (.in, _) where options.isEmpty: self.init(.oneOf(Set(operands)))
        case (.in, _): self.init(.text(TextMatcher(oneOf: operands, options: options), others: Set(operands)))
        case (.between, 2):
            let bounds = operands.map { Bound(value: $0, isInclusive: true) }
            try self.init(from: bounds[0], to: bounds[1], options: options, nilOrder: nilOrder)
        case (_, 1) where relation != .between:
            try self.init(relation, operand: operands[0], options: options, nilOrder: nilOrder)
        default:
            let wanted = relation == .between ? "a list of two bounds" : "a single value"
            throw DatabaseError(.invalidQuery, "\(relation) takes \(wanted), but was given \(operands.count).")
        }
    }

    /// For the operators that take a single value.
    init(_ relation: Comparison.Operator, operand: Value, options: TextOptions, nilOrder: NilOrder = .unordered)
        throws(DatabaseError)
    {
        let bound = Bound(value: operand, isInclusive: relation != .less && relation != .greater)
        switch relation {
        case .less, .lessOrEqual: try self.init(from: nil, to: bound, options: options, nilOrder: nilOrder)
        case .greater, .greaterOrEqual: try self.init(from: bound, to: nil, options: options, nilOrder: nilOrder)
        case .equal where options.isEmpty, .notEqual where options.isEmpty:
            self.init(.equal(operand), isInverted: relation == .notEqual)
        default: self.init(try Self.text(relation, operand, options: options), isInverted: relation == .notEqual)
        }
    }

    private init(from lower: Bound?, to upper: Bound?, options: TextOptions, nilOrder: NilOrder) throws(DatabaseError) {
        guard options.isEmpty else {
            throw DatabaseError(
                .invalidQuery, "Text is ordered by its bytes, so <, > and BETWEEN cannot take [c] or [d].")
        }
        let isOnlyNil = lower?.isAtNil != false && upper?.isAtNil != false
        if nilOrder == .belowText, lower?.value.isNull != false {
            self.init(textUpTo: upper, includingNil: lower?.isInclusive != false)
        } else if nilOrder == .levelWithNil, isOnlyNil {
            self.init(.equal(.null))
        } else {
            let isPossible = (lower ?? upper)?.value.isOrdered(with: (upper ?? lower)?.value ?? .null) == true
            self.init(isPossible ? .range(lower: lower, upper: upper) : .oneOf([]))
        }
    }

    /// A range that starts at nil. It is held as the opposite of what lies outside it, which nil passes.
    private init(textUpTo upper: Bound?, includingNil: Bool) {
        switch upper {
        case nil: self.init(includingNil ? .oneOf([]) : .equal(.null), isInverted: true)
        case let upper? where upper.value.isNull: self.init(upper.isInclusive ? .equal(.null) : .oneOf([]))
        case let upper?:
            let rest = Bound(value: upper.value, isInclusive: !upper.isInclusive)
            self.init(.range(lower: rest, upper: nil), isInverted: true)
        }
    }

    private init(_ kind: Kind, isInverted: Bool = false) {
        self.kind = kind
        self.isInverted = isInverted
    }

    private static func text(
        _ relation: Comparison.Operator, _ operand: Value, options: TextOptions
    ) throws(DatabaseError) -> Kind {
        guard let bytes = operand.withText({ Array($0) }) else {
            let isEquality = relation == .equal || relation == .notEqual || relation == .like && operand.isNull
            return isEquality ? .equal(operand) : .oneOf([])
        }
        return try TextMatcher(relation, bytes, options: options).map { .text($0, others: []) } ?? .oneOf([])
    }

    func matches(_ value: Value) -> Bool {
        let found =
            switch kind {
            case .equal(let wanted): value == wanted
            case .oneOf(let choices): choices.contains(value)
            case .range(let lower, let upper): Self.is(value, within: lower, 1) && Self.is(value, within: upper, -1)
            case .text(let matcher, let others): value.withText(matcher.matches) ?? others.contains(value)
            }
        return found != isInverted
    }

    /// - Parameter side: 1 if the value must be above the bound, and -1 if below.
    private static func `is`(_ value: Value, within bound: Bound?, _ side: Int) -> Bool {
        guard let bound else { return true }
        return value.isOrdered(with: bound.value) && value.compare(bound.value) * side >= (bound.isInclusive ? 0 : 1)
    }
}

extension Comparison {
    /// - Parameter isText: Whether every value on either side is text or nil.
    func nilOrder(isText: Bool) -> ValueTest.NilOrder {
        !ordersNil ? .unordered : isText ? .belowText : .levelWithNil
    }
}
