/// A comparison of two paths, of which at most one is to-many.
final class PathComparison {
    let left: Route
    let right: Route
    /// Whether it looks inside embedded objects and nested collections, which are never the same row on both sides.
    let comparesContents: Bool
    private let relation: Comparison.Operator
    private let options: TextOptions
    private let nilOrder: ValueTest.NilOrder
    private let quantifier: Comparison.Quantifier
    private let isToMany: Bool
    /// The aggregates on each side.
    private let shared: (left: SharedResults<Value>?, right: SharedResults<Value>?)

    init(_ left: Route, _ right: Route, as comparison: Comparison) {
        self.left = left
        self.right = right
        relation = comparison.relation
        options = comparison.options
        nilOrder = comparison.nilOrder(isText: left.type.value.isText && right.type.value.isText)
        quantifier = comparison.quantifier ?? .any
        isToMany = left.isToMany || right.isToMany
        shared = (SharedResults(along: left), SharedResults(along: right))
        comparesContents =
            (relation == .equal || relation == .notEqual)
            && (left.type.linksToValues || right.type.linksToValues
                || left.type.value == .any && right.type.value == .any)
    }

    func holds(in scope: Scope) -> Bool {
        guard isToMany else {
            let operand = value(of: right, shared.right, in: scope)
            return holds(value(of: left, shared.left, in: scope), operand) != (quantifier == .notAny)
        }
        if left.isToMany {
            let operand = value(of: right, shared.right, in: scope)
            return quantifier.holds(for: left.values(in: scope, keepsRepeats: false)) { holds($0, operand) }
        }
        let value = value(of: left, shared.left, in: scope)
        return quantifier.holds(for: right.values(in: scope, keepsRepeats: false)) { holds(value, $0) }
    }

    private func value(of route: Route, _ shared: SharedResults<Value>?, in scope: Scope) -> Value {
        if let known = shared?.result(in: scope) { return known }
        let start = route.meter.steps
        let value = route.value(in: scope) ?? .null
        shared?.record(value, in: scope, since: start)
        return value
    }

    /// A stored pattern that is not a regular expression matches nothing.
    private func holds(_ value: Value, _ operand: Value) -> Bool {
        if comparesContents, value.target != nil, operand.target != nil {
            return (left.contents(of: value) == right.contents(of: operand)) == (relation == .equal)
        }
        guard left.meter.spend(on: operand),
            let test = try? ValueTest(relation, operand: operand, options: options, nilOrder: nilOrder)
        else { return false }
        return left.meter.run(test, on: value)
    }
}
