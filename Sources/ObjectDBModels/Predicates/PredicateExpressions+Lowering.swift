import ObjectDBCore

/// A node of Foundation's predicate tree that the engine may be able to run.
protocol Lowerable {
    func lowered(by lowering: Lowering) -> Term?
}

extension Lowerable {
    /// - Parameter node: It must be of this type.
    static func lower<Node>(_ node: Node, by lowering: Lowering) -> Term? {
        unsafeBitCast(node, to: Self.self).lowered(by: lowering)
    }
}

/// A chain of `&&`, whose parts can be lowered one by one.
protocol Conjoined {
    var parts: [any PredicateExpression] { get }
}

// MARK: Values and paths

extension PredicateExpressions.Variable: Lowerable {
    func lowered(by lowering: Lowering) -> Term? { lowering.variables[key] }
}

extension PredicateExpressions.Value: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        .constant(Output.self == Int.self || Output.self == String.self ? value : unwrap(value))
    }
}

extension PredicateExpressions.KeyPath: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.term(for: root)?.map { term in
            if case .path(let path) = term, case .model = path.end { return lowering.member(keyPath, of: path) }
            if case .constant(let value) = term {
                return (value as? Root.Output).map { .constant(unwrap($0[keyPath: keyPath])) }
            }
            let measures = (Root.Output.self as? any Measured.Type)?.keyPaths
            if measures?.count == keyPath { return lowering.count(of: term) }
            return measures?.isEmpty == keyPath ? lowering.isEmpty(term).map(Term.condition) : nil
        }
    }
}

private typealias CollectionKeyPaths = (count: AnyKeyPath, isEmpty: AnyKeyPath)

/// `count` and `isEmpty` reach a predicate as key paths.
private protocol Measured {
    static var keyPaths: CollectionKeyPaths { get }
}

extension Array: Measured {
    fileprivate static var keyPaths: CollectionKeyPaths { (\Self.count, \Self.isEmpty) }
}

extension String: Measured {
    fileprivate static var keyPaths: CollectionKeyPaths { (\Self.count, \Self.isEmpty) }
}

extension Data: Measured {
    fileprivate static var keyPaths: CollectionKeyPaths { (\Self.count, \Self.isEmpty) }
}

// MARK: Logic

extension PredicateExpressions.Conjunction: Lowerable, Conjoined {
    var parts: [any PredicateExpression] {
        ((lhs as? any Conjoined)?.parts ?? [lhs]) + ((rhs as? any Conjoined)?.parts ?? [rhs])
    }

    func lowered(by lowering: Lowering) -> Term? {
        guard let left = lowering.term(for: lhs)?.condition else { return nil }
        // Lowering evaluates constants, and the left side may be what keeps the right from dividing by zero.
        if left == .constant(false) { return .condition(left) }
        return lowering.term(for: rhs)?.condition.map { .condition(.all(of: left, $0)) }
    }
}

extension PredicateExpressions.Disjunction: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        guard let left = lowering.term(for: lhs)?.condition else { return nil }
        if left == .constant(true) { return .condition(left) }
        return lowering.term(for: rhs)?.condition.map { .condition(.any(of: left, $0)) }
    }
}

extension PredicateExpressions.Negation: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.negation(of: wrapped).map(Term.condition)
    }
}

extension PredicateExpressions.Conditional: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        guard let condition = lowering.term(for: test)?.condition else { return nil }
        if case .constant(let truth) = condition {
            return truth ? lowering.term(for: trueBranch) : lowering.term(for: falseBranch)
        }
        guard let first = lowering.term(for: trueBranch) else { return nil }
        return lowering.term(for: falseBranch).map { .choice(condition, then: first, else: $0) }
    }
}

// MARK: Optionals

extension PredicateExpressions.OptionalFlatMap: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.term(for: wrapped)?.unwrapping(else: .constant(nil)) { value in
            lowering.variables[variable.key] = value
            return lowering.term(for: transform)
        }
    }
}

extension PredicateExpressions.ForcedUnwrap: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.term(for: inner)?.unwrapping(else: .undefined(truth: lowering.isNegated)) { $0 }
    }
}

extension PredicateExpressions.NilCoalesce: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.term(for: rhs).flatMap { lowering.term(for: lhs)?.unwrapping(else: $0) { $0 } }
    }
}

// MARK: Classes

extension PredicateExpressions.TypeCheck: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.cast(input, to: Desired.self)?.unwrapping(else: .constant(false)) { _ in .constant(true) }
    }
}

extension PredicateExpressions.ConditionalCast: Lowerable {
    func lowered(by lowering: Lowering) -> Term? { lowering.cast(input, to: Desired.self) }
}

extension PredicateExpressions.ForceCast: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.cast(input, to: Desired.self)?.unwrapping(else: .undefined(truth: lowering.isNegated)) { $0 }
    }
}

// MARK: Comparisons

extension PredicateExpressions.Equal: Lowerable {
    func lowered(by lowering: Lowering) -> Term? { lowering.combine(lhs, rhs) { lowering.compare($0, .equal, $1) } }
}

extension PredicateExpressions.NotEqual: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.combine(lhs, rhs) { lowering.compare($0, .equal, $1)?.negated }
    }
}

extension PredicateExpressions.Comparison: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        let relation: ObjectDBCore.Comparison.Operator
        switch op {
        case .lessThan: relation = .less
        case .lessThanOrEqual: relation = .lessOrEqual
        case .greaterThan: relation = .greater
        case .greaterThanOrEqual: relation = .greaterOrEqual
        @unknown default: return nil
        }
        return lowering.combine(lhs, rhs) { lowering.compare($0, relation, $1) }
    }
}

extension PredicateExpressions.RangeExpressionContains: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.combine(range, element) { range, element in
            func within(_ lower: Any, _ relation: ObjectDBCore.Comparison.Operator, _ upper: Any) -> Condition? {
                guard let low = lowering.compare(element, .greaterOrEqual, .constant(lower)) else { return nil }
                return lowering.compare(element, relation, .constant(upper)).map { .all(of: low, $0) }
            }
            switch range {
            case .constant(let range as Range<RangeExpression.Output.Bound>):
                return within(range.lowerBound, .less, range.upperBound)
            case .constant(let range as ClosedRange<RangeExpression.Output.Bound>):
                return within(range.lowerBound, .lessOrEqual, range.upperBound)
            default: return nil
            }
        }
    }
}

// MARK: Collections

extension PredicateExpressions.SequenceContains: Lowerable {
    func lowered(by lowering: Lowering) -> Term? { lowering.combine(sequence, element, lowering.contains) }
}

extension PredicateExpressions.Filter: Lowerable {
    func lowered(by lowering: Lowering) -> Term? { lowering.filter(sequence, variable: variable.key, by: filter) }
}

extension PredicateExpressions.SequenceContainsWhere: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.filter(sequence, variable: variable.key, by: test)?.map {
            lowering.isEmpty($0).map { .condition($0.negated) }
        }
    }
}

extension PredicateExpressions.SequenceAllSatisfy: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.filter(sequence, variable: variable.key, by: test, outcome: false)?.map {
            lowering.isEmpty($0).map(Term.condition)
        }
    }
}

// MARK: Text

extension PredicateExpressions.SequenceStartsWith: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.combine(base, prefix) { lowering.search($0, .beginsWith, $1) { $0.starts(with: $1) } }
    }
}

extension PredicateExpressions.CollectionContainsCollection: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        // As the node has it, and not as Foundation's overload for strings: every text contains the empty one.
        lowering.combine(base, other) { lowering.search($0, .contains, $1) { $1.isEmpty || $0.contains($1) } }
    }
}
