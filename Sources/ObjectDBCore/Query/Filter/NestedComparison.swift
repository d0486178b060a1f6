/// A comparison of values of type `any` with constants that include whole lists or dictionaries.
final class NestedComparison {
    let route: Route
    private let choices: [NestedValue]
    private let isInverted: Bool
    private let quantifier: Comparison.Quantifier

    /// Nil if the comparison is of some other kind.
    init?(_ route: Route, as comparison: Comparison) {
        guard route.type.value == .any else { return nil }
        switch (comparison.relation, comparison.right) {
        case (.equal, .list(let values)), (.notEqual, .list(let values)):
            choices = [.list(values.map(NestedValue.value))]
        case (.equal, .nested(let constant)), (.notEqual, .nested(let constant)): choices = [constant]
        case (.in, .nested(.list(let constants))): choices = constants
        default: return nil
        }
        self.route = route
        isInverted = comparison.relation == .notEqual
        quantifier = comparison.quantifier ?? .any
    }

    func holds(in scope: Scope) -> Bool {
        quantifier.holds(for: route.values(in: scope, keepsRepeats: false)) { value in
            !route.meter.isExhausted && choices.contains { equals(value, $0) } != isInverted
        }
    }

    private func equals(_ value: Value, _ constant: NestedValue) -> Bool {
        guard route.meter.spend(on: value) else { return false }
        if case .value(let wanted) = constant { return value == wanted }
        guard let stored = route.collection(.nested, from: value) else { return false }
        switch (constant, stored.column.type.shape) {
        case (.list(let elements), .list):
            return stored.count == elements.count && zip(stored.elements, elements).allSatisfy(equals)
        case (.dictionary(let entries), .map):
            return stored.count == entries.count
                && zip(stored.keys, stored.elements).allSatisfy { key, element in
                    entries[key].map { equals(element, $0) } == true
                }
        default: return false
        }
    }
}
