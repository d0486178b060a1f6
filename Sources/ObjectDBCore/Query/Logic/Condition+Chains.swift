extension Condition {
    /// A path and a way of comparing it. The constants of comparisons that share one can be looked up in one set.
    private struct Membership: Hashable {
        var path: PropertyPath
        var quantifier: Comparison.Quantifier?
        var options: TextOptions
    }

    /// The parts of a chain of `and`s or `or`s, however it was bracketed.
    ///
    /// Equalities on one path that are joined by `or` become one `IN`, and inequalities joined by `and` one `NOT IN`,
    /// so that a long chain costs each row one lookup.
    func parts(ofConjunction isConjunction: Bool) -> [Condition] {
        var parts: [Condition] = []
        var sets: [Membership: (position: Int, values: [Value], count: Int)] = [:]
        var pending = [self]
        while let part = pending.popLast() {
            switch (part, isConjunction) {
            case (.and(let inner), true), (.or(let inner), false): pending += inner.reversed()
            default:
                guard let (membership, values) = part.membership(negated: isConjunction) else {
                    parts.append(part)
                    continue
                }
                if sets[membership] == nil {
                    sets[membership] = (parts.count, [], 0)
                    parts.append(part)
                }
                sets[membership]?.values += values
                sets[membership]?.count += 1
            }
        }
        for (membership, set) in sets where set.count > 1 {
            let lookup = Comparison(
                .path(membership.path), .in, .list(set.values),
                quantifier: membership.quantifier, options: membership.options)
            parts[set.position] = isConjunction ? .not(.comparison(lookup)) : .comparison(lookup)
        }
        return parts
    }

    /// The constants among which this condition looks for a path's value, or that it excludes if `negated`.
    private func membership(negated: Bool) -> (Membership, [Value])? {
        if negated, case .not(let inner) = self { return inner.membership(negated: false) }
        guard case .comparison(var comparison) = self else { return nil }
        if case .value = comparison.left, comparison.relation.mirrored == comparison.relation {
            (comparison.left, comparison.right) = (comparison.right, comparison.left)
        }
        guard case .path(let path) = comparison.left,
            comparison.quantifier == nil || comparison.quantifier == .any && !negated,
            !negated || !path.steps.contains(where: \.impliesAny)
        else { return nil }
        let membership = Membership(path: path, quantifier: comparison.quantifier, options: comparison.options)
        return switch (comparison.relation, comparison.right, negated) {
        case (.equal, .value(let value), false), (.notEqual, .value(let value), true): (membership, [value])
        case (.in, .list(let values), false): (membership, values)
        default: nil
        }
    }
}

extension PropertyPath.Step {
    /// Whether the step names many values by itself.
    var fansOut: Bool { self == .keys || self == .values || self == .everyElement }

    /// Whether `ANY` goes without saying on a path that has this step.
    var impliesAny: Bool {
        if case .aggregate = self { true } else { fansOut || self == .count }
    }
}
