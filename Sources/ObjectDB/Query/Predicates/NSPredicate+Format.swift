import Foundation
import ObjectDBCore

// Foundation on Linux has the class, but cannot parse a format.

extension NSPredicate {
    /// Parses a predicate string, and traps if it is malformed. `%@` stands for a value, and `%K` for a key path.
    @_disfavoredOverload
    public convenience init(format predicateFormat: String, _ args: Any?...) {
        self.init(standingFor: FormatPredicate(predicateFormat, arguments: [_Datum](arguments: args)))
    }

    /// Parses a predicate string whose arguments are in an array, and traps if it is malformed.
    @_disfavoredOverload
    public convenience init(format predicateFormat: String, argumentArray arguments: [Any]?) {
        self.init(standingFor: FormatPredicate(predicateFormat, arguments: [_Datum](arguments: arguments ?? [])))
    }

    func condition(identifying identify: @escaping Refinement.Identify) throws(DatabaseError) -> Condition {
        try Condition(flattening: self) { predicate throws(DatabaseError) in try predicate.shape(identifying: identify)
        }
    }

    private func shape(identifying identify: Refinement.Identify) throws(DatabaseError) -> Condition.Shape<NSPredicate>
    {
        if let parsed = self as? FormatPredicate { return .leaf(try parsed.parsedCondition(identifying: identify)) }
        if let compound = self as? NSCompoundPredicate {
            return switch compound.compoundPredicateType {
            case .and: .and(compound.subpredicates)
            case .or: .or(compound.subpredicates)
            case .not: .not(compound.subpredicates[0])
            }
        }
        for truth: Bool in [true, false] where isEqual(NSPredicate(value: truth)) { return .leaf(.constant(truth)) }
        throw DatabaseError(
            .invalidQuery,
            "A predicate made from a block cannot filter a Realm collection, since the database cannot look inside it. "
                + "Use NSPredicate(format:), where { }, or the filter that takes a closure.")
    }
}

/// Lets an initializer return an instance of a subclass, which only one in a protocol extension may.
private protocol Substitutable {}

extension Substitutable {
    init(standingFor instance: FormatPredicate) {
        guard let instance = instance as? Self else { trap("\(Self.self) takes no format. Use NSPredicate(format:).") }
        self = instance
    }
}

extension NSPredicate: Substitutable {}
