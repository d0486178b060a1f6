extension Comparison.Operator {
    var isOrdering: Bool {
        self == .less || self == .lessOrEqual || self == .greater || self == .greaterOrEqual || self == .between
    }

    var isTextSearch: Bool {
        self == .beginsWith || self == .endsWith || self == .contains || self == .like || self == .matches
            || self == .search
    }

    /// The operator that means the same with the two sides exchanged, if there is one.
    package var mirrored: Comparison.Operator? {
        switch self {
        case .equal, .notEqual: self
        case .less: .greater
        case .lessOrEqual: .greaterOrEqual
        case .greater: .less
        case .greaterOrEqual: .lessOrEqual
        default: nil
        }
    }
}

extension Comparison.Quantifier {
    /// The outcome for one value that settles the question, and the answer that it then has.
    private var decidingCase: (outcome: Bool, answer: Bool) {
        switch self {
        case .any: (true, true)
        case .all: (false, false)
        case .notAny: (true, false)
        }
    }

    func holds<Values: Sequence>(for values: Values, _ test: (Values.Element) -> Bool) -> Bool {
        let (outcome, answer) = decidingCase
        return values.contains { test($0) == outcome } == answer
    }
}
