/// A comparison of embedded objects, member by member, with values of a custom type.
final class MemberComparison {
    let route: Route
    /// Beside the custom values there may be nil, and objects that are compared by identity.
    private let choices: Set<NestedValue>
    private let isInverted: Bool
    private let quantifier: Comparison.Quantifier

    /// Nil if the comparison is of some other kind.
    init?(_ route: Route, as comparison: Comparison) {
        guard let table = route.type.table, table.isEmbedded else { return nil }
        switch (comparison.relation, comparison.right) {
        case (.equal, .nested(let constant)), (.notEqual, .nested(let constant)): choices = [constant]
        case (.in, .nested(.list(let constants))): choices = Set(constants)
        default: return nil
        }
        guard choices.allSatisfy({ $0.suits(table) }) else { return nil }
        self.route = route
        isInverted = comparison.relation == .notEqual
        quantifier = comparison.quantifier ?? .any
    }

    /// Whether a custom value links to an object that is not stored, so that no row could be told to equal it.
    var hasMissingObject: Bool { choices.contains(where: \.hasMissingObject) }

    func holds(in scope: Scope) -> Bool {
        quantifier.holds(for: route.values(in: scope, keepsRepeats: false)) { value in
            (choices.contains(.value(value)) || choices.contains(route.contents(of: value))) != isInverted
        }
    }
}

extension NestedValue {
    fileprivate func suits(_ table: Table) -> Bool {
        switch self {
        case .value(let value): value.isNull || value.isMissingObject || value.target?.table == table.id
        case .object(let className, let members):
            className == table.schema.name && Set(members.keys) == Set(table.columns.map(\.name))
        case .list, .dictionary: false
        }
    }

    fileprivate var hasMissingObject: Bool {
        switch self {
        case .value(let value): value.isMissingObject
        case .list(let elements): elements.contains(where: \.hasMissingObject)
        case .dictionary(let entries): entries.contains { $0.isMissingObject || $1.hasMissingObject }
        case .object(_, let members): members.values.contains(where: \.hasMissingObject)
        }
    }
}
