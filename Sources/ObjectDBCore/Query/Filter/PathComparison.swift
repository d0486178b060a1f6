/// A comparison of two paths, of which at most one is to-many.
final class PathComparison {
    let left: Route
    let right: Route
    /// Whether it looks inside embedded objects and nested collections, which are never the same row on both sides.
    let comparesContents: Bool
    private let relation: Comparison.Operator
    private let options: TextOptions
    private let quantifier: Comparison.Quantifier
    private let isToMany: Bool

    init(_ left: Route, _ right: Route, as comparison: Comparison) {
        self.left = left
        self.right = right
        relation = comparison.relation
        options = comparison.options
        quantifier = comparison.quantifier ?? .any
        isToMany = left.isToMany || right.isToMany
        comparesContents =
            (relation == .equal || relation == .notEqual)
            && (left.type.linksToValues || right.type.linksToValues
                || left.type.value == .any && right.type.value == .any)
    }

    func holds(in scope: Scope) -> Bool {
        guard isToMany else {
            return holds(left.value(in: scope) ?? .null, right.value(in: scope) ?? .null) != (quantifier == .notAny)
        }
        if left.isToMany {
            let operand = right.value(in: scope) ?? .null
            return quantifier.holds(for: left.values(in: scope, keepsRepeats: false)) { holds($0, operand) }
        }
        let value = left.value(in: scope) ?? .null
        return quantifier.holds(for: right.values(in: scope, keepsRepeats: false)) { holds(value, $0) }
    }

    /// A stored pattern that is not a regular expression matches nothing.
    private func holds(_ value: Value, _ operand: Value) -> Bool {
        if comparesContents, value.target != nil, operand.target != nil {
            return (left.contents(of: value) == right.contents(of: operand)) == (relation == .equal)
        }
        return (try? ValueTest(relation, operand: operand, options: options))?.matches(value) == true
    }
}
