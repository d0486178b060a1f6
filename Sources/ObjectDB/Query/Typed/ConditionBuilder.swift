import ObjectDBCore

/// Turns what the closure of `where` returned into the engine's condition, with its chains flat.
struct ConditionBuilder {
    private static let variable: String = "element"

    /// Gives the value that an object is compared as.
    private let identify: (ObjectBase) -> Value
    /// How many subqueries lie around the clause.
    private let depth: Int
    /// In a subquery, the collection that its paths have gone through.
    private var collection: PropertyPath?

    fileprivate static func condition(for clause: QueryClause, identifying identify: @escaping Refinement.Identify)
        throws(DatabaseError) -> Condition
    {
        var builder = ConditionBuilder(identify: identify, depth: 0)
        return try builder.build(clause)
    }

    private mutating func build(_ clause: QueryClause) throws(DatabaseError) -> Condition {
        try Condition(flattening: clause) { clause throws(DatabaseError) in
            switch clause.kind {
            case .and: .and(clause.parts)
            case .or: .or(clause.parts)
            case .not: .not(clause.parts[0])
            case .comparison(let left, let relation, let right, let options):
                .leaf(try comparison(left, relation, right, options))
            }
        }
    }

    private mutating func comparison(
        _ left: QueryTerm, _ relation: Comparison.Operator, _ right: QueryTerm, _ options: TextOptions
    ) throws(DatabaseError) -> Condition {
        var quantifier: Comparison.Quantifier?
        let sides: (Operand, Operand) = (try operand(left, &quantifier), try operand(right, &quantifier))
        return .comparison(
            Comparison(sides.0, relation, sides.1, quantifier: quantifier, options: options, ordersNil: true))
    }

    private mutating func operand(_ term: QueryTerm, _ quantifier: inout Comparison.Quantifier?) throws(DatabaseError)
        -> Operand
    {
        switch term {
        case .constant(let datum): return try Operand(datum, identifying: identify)
        case .clause: throw DatabaseError(.invalidQuery, "A condition can be compared only with == and !=.")
        case .subqueryCount(let clause): return try subquery(clause)
        case .path(let path):
            if path.collections.count > min(depth, 1) { quantifier = .any }
            guard depth > 0, let length = path.collections.first else { return .path(PropertyPath(path.steps)) }
            try enter(PropertyPath(Array(path.steps[..<length])))
            return .path(PropertyPath(Array(path.steps[length...]), from: Self.variable))
        }
    }

    private func subquery(_ clause: QueryClause) throws(DatabaseError) -> Operand {
        guard depth < Condition.depthLimit else { throw .nestedTooDeeply }
        var inner = ConditionBuilder(identify: identify, depth: depth + 1)
        let condition = try inner.build(clause)
        guard let collection = inner.collection else {
            throw DatabaseError(.invalidQuery, "A condition has a count only if it goes through a collection.")
        }
        return .subqueryCount(collection: collection, variable: Self.variable, condition: condition)
    }

    private mutating func enter(_ path: PropertyPath) throws(DatabaseError) {
        if let collection, collection != path {
            throw DatabaseError(
                .invalidQuery,
                "A subquery counts in one collection, but this one has '\(collection)' and '\(path)'. Count each apart."
            )
        }
        collection = path
    }
}

extension Query {
    /// What the closure of `where` is given.
    static var element: Query { Query(.path(QueryPath())) }

    func condition(identifying identify: @escaping Refinement.Identify) throws(DatabaseError) -> Condition
    where T == Bool {
        try ConditionBuilder.condition(for: term.clause, identifying: identify)
    }
}
