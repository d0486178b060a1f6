/// The one predicate tree. Typed queries and predicate strings both build it, and the engine runs only this.
///
/// It refers to properties by name and knows no schema: names and types are checked when it filters a selection.
package indirect enum Condition: Hashable, Sendable {
    case constant(Bool)
    case and([Condition])
    case or([Condition])
    case not(Condition)
    case comparison(Comparison)

    /// How deeply conditions may nest. A chain of `and`s or of `or`s is one level, however long.
    package static let depthLimit: Int = 256
}

package struct Comparison: Hashable, Sendable {
    /// How many of the values on a path through a collection must match.
    package enum Quantifier: Hashable, Sendable {
        case any, all, notAny
    }

    package enum Operator: Hashable, Sendable {
        case equal, notEqual, less, lessOrEqual, greater, greaterOrEqual
        /// The right side is a list of the two inclusive bounds.
        case between
        /// The right side is a list, or a path to a collection.
        case `in`
        case beginsWith, endsWith, contains, like, matches
        /// The right side is a ``SearchQuery``.
        case search
    }

    /// Nil when none was written, which a path through a collection allows only with an aggregate.
    package var quantifier: Quantifier?
    package var left: Operand
    package var relation: Operator
    package var right: Operand
    package var options: TextOptions
    /// Whether nil has a place in the order: level with nil, and below all text. Otherwise `<` and its kin fail on it.
    package var ordersNil: Bool

    package init(
        _ left: Operand, _ relation: Operator, _ right: Operand,
        quantifier: Quantifier? = nil, options: TextOptions = [], ordersNil: Bool = false
    ) {
        self.quantifier = quantifier
        self.left = left
        self.relation = relation
        self.right = right
        self.options = options
        self.ordersNil = ordersNil
    }
}

package enum Operand: Hashable, Sendable {
    case value(Value)
    case list([Value])
    /// A dictionary, an embedded object's members, or a list that holds any of those or another list.
    case nested(NestedValue)
    /// What places can be `IN`.
    case region(Region)
    case path(PropertyPath)
    /// How many elements of `collection` meet `condition`, whose paths may start from `variable`.
    case subqueryCount(collection: PropertyPath, variable: String, condition: Condition)
}

/// A constant that may be a collection, as a value of type `any` may.
package enum NestedValue: Hashable, Sendable {
    case value(Value)
    case list([NestedValue])
    /// The keys are strings, held as values so that they are compared by their bytes.
    case dictionary([Value: NestedValue])
    /// An embedded object that is compared by its members. The class has its stored name, and they their model names.
    case object(className: String, members: [String: NestedValue])

    /// A set, whose order does not count.
    package static func set(_ members: [Value]) -> NestedValue {
        .dictionary(Dictionary(members.map { ($0, .value(.null)) }) { first, _ in first })
    }
}

extension Operand {
    /// A constant in its simplest form.
    package init(_ constant: NestedValue) {
        switch constant {
        case .value(let value): self = .value(value)
        case .dictionary, .object: self = .nested(constant)
        case .list(let elements):
            let values = elements.compactMap { if case .value(let value) = $0 { value } else { nil } }
            self = values.count == elements.count ? .list(values) : .nested(constant)
        }
    }
}
