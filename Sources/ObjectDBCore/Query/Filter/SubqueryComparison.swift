/// The elements of a collection that pass a filter.
final class Subquery {
    let collection: Route
    let filter: Filter

    init(collection: Route, filter: Filter) {
        self.collection = collection
        self.filter = filter
    }

    fileprivate func count(in scope: inout Scope) -> Int64 {
        var count: Int64 = 0
        for element in collection.values(in: scope) {
            scope.variables.append(element)
            if filter.matches(in: &scope) { count += 1 }
            scope.variables.removeLast()
        }
        return count
    }
}

/// A comparison of a subquery's count with constants, with a property, or with another count.
final class SubqueryComparison {
    enum Operand {
        case constants(ValueTest)
        /// It is not to-many.
        case path(Route)
        case subquery(Subquery)
    }

    private let subquery: Subquery
    private let relation: Comparison.Operator
    private let operand: Operand
    private let other: Subquery?

    init(_ subquery: Subquery, _ relation: Comparison.Operator, _ operand: Operand) {
        self.subquery = subquery
        self.relation = relation
        self.operand = operand
        other = if case .subquery(let other) = operand { other } else { nil }
    }

    var subqueries: [Subquery] { [subquery, other].compactMap(\.self) }

    /// The path that the count is compared with, if it is.
    var path: Route? {
        if case .path(let route) = operand { route } else { nil }
    }

    /// The collection, if the outcome depends on nothing else.
    var onlyRoute: Route? {
        if case .constants = operand, subquery.filter.isSelfContained { subquery.collection } else { nil }
    }

    /// Nested subqueries recurse through it, so its frame is kept small.
    @inline(never)
    func holds(in scope: inout Scope) -> Bool {
        let count = subquery.count(in: &scope)
        let otherCount = other?.count(in: &scope) ?? 0
        return holds(count, otherCount, in: scope)
    }

    private func holds(_ count: Int64, _ otherCount: Int64, in scope: Scope) -> Bool {
        let value: Value
        switch operand {
        case .constants(let test): return test.matches(.int(count))
        case .path(let route): value = route.value(in: scope) ?? .null
        case .subquery: value = .int(otherCount)
        }
        return (try? ValueTest(relation, operand: value, options: []))?.matches(.int(count)) == true
    }
}
