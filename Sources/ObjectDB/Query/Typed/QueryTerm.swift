import ObjectDBCore

/// What a ``Query`` stands for, or is compared with.
enum QueryTerm {
    case constant(_Datum)
    case path(QueryPath)
    case clause(QueryClause)
    case subqueryCount(QueryClause)

    /// A term of type `Bool` as a condition.
    var clause: QueryClause {
        switch self {
        case .clause(let clause): clause
        case .constant(let datum): QueryClause(Bool._from(datum) == true ? .and : .or, [])
        case .path, .subqueryCount: QueryClause(.comparison(self, .equal, .constant(true._datum), []), [])
        }
    }

    var isClause: Bool {
        if case .clause = self { true } else { false }
    }
}

/// A property path that knows where it goes through collections, which typed queries leave unsaid.
struct QueryPath {
    private(set) var steps: [PropertyPath.Step] = []
    /// For each collection whose elements the path goes through, how many steps lead to it.
    private(set) var collections: [Int] = []

    mutating func append(_ more: [PropertyPath.Step], reachingCollection: Bool = false) {
        steps += more
        if reachingCollection { collections.append(steps.count) }
    }

    /// Goes from the collection at the end to one value.
    mutating func reduceCollection(by step: PropertyPath.Step) {
        _ = collections.popLast()
        steps.append(step)
    }

    /// Goes from the map at the end to its keys or values.
    mutating func viewCollection(through step: PropertyPath.Step) {
        _ = collections.popLast()
        append([step], reachingCollection: true)
    }

    mutating func reduceAllCollections(by kind: Aggregate) {
        collections = []
        steps.append(.aggregate(kind))
    }
}

/// A condition while it is being built. Joining two costs O(1), so a chain made in a loop takes linear time.
final class QueryClause {
    enum Kind {
        case and, or, not
        case comparison(QueryTerm, Comparison.Operator, QueryTerm, TextOptions)
    }

    let kind: Kind
    private(set) var parts: [QueryClause]

    init(_ kind: Kind, _ parts: [QueryClause]) {
        self.kind = kind
        self.parts = parts
    }

    /// A long chain is a deep tree, and releasing it by recursion would overflow the stack.
    deinit {
        while var part = parts.popLast() {
            guard isKnownUniquelyReferenced(&part) else { continue }
            parts += part.parts
            part.parts = []
        }
    }

    static func comparing(
        _ left: QueryTerm, _ relation: Comparison.Operator, _ right: QueryTerm, options: TextOptions
    ) -> QueryClause {
        guard left.isClause || right.isClause, relation == .equal || relation == .notEqual else {
            return QueryClause(.comparison(left, relation, right, options), [])
        }
        let first = left.clause
        let second = right.clause
        let agree = QueryClause(
            .or, [QueryClause(.and, [first, second]), QueryClause(.and, [first.negated, second.negated])])
        return relation == .equal ? agree : agree.negated
    }

    var negated: QueryClause {
        if case .not = kind { parts[0] } else { QueryClause(.not, [self]) }
    }
}
