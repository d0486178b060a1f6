extension Condition {
    /// Evaluates the condition on something that is not a row, with the rules that rows are compared by.
    package func evaluate(on subject: Subject, variables: [String: Subject] = [:]) throws(DatabaseError) -> Bool {
        var stack = [Evaluation(try Decision(self), root: subject, variables: variables)]
        while true {
            let top = stack.count - 1
            if let inner = try stack[top].run() {
                stack.append(inner)
                continue
            }
            let isAccepted = stack.removeLast().position == Decision.accept
            if stack.isEmpty { return isAccepted }
            stack[top - 1].subquery?.count += isAccepted ? 1 : 0
        }
    }
}

/// One run of a decision, which pauses for each element of a subquery so that nesting takes no room on the stack.
private struct Evaluation {
    let decision: Decision
    let root: Subject
    let variables: [String: Subject]
    var position: Int
    /// The subquery being counted, and the elements that are still to be tested.
    var subquery: (decision: Decision, variable: String, rest: [Subject], count: Int64)?
    /// The sides of the current comparison that have been worked out.
    var sides: [Subject] = []

    init(_ decision: Decision, root: Subject, variables: [String: Subject]) {
        self.decision = decision
        self.root = root
        self.variables = variables
        position = decision.entry
    }

    /// Runs to the end and gives nil, or gives the evaluation that it must wait for.
    mutating func run() throws(DatabaseError) -> Evaluation? {
        while position >= 0 {
            let comparison = decision.comparisons[position]
            if let element = subquery?.rest.popLast(), let subquery {
                let inner = variables.merging([subquery.variable: element]) { $1 }
                return Evaluation(subquery.decision, root: root, variables: inner)
            } else if let count = subquery?.count {
                sides.append(.value(.int(count)))
                subquery = nil
            } else if sides.count == 1, comparison.relation == .in, case .region(let region) = comparison.right {
                let answers = try (sides[0].isCollection ? sides[0].elements : sides).map(region.contains)
                position = decision.next(
                    after: position,
                    (comparison.quantifier ?? .any).holds(for: answers.map(Value.bool)) { $0 == .bool(true) })
                sides = []
            } else if sides.count < 2 {
                try begin(sides.isEmpty ? comparison.left : comparison.right)
            } else {
                position = decision.next(after: position, try Self.holds(comparison, sides[0], sides[1]))
                sides = []
            }
        }
        return nil
    }

    private mutating func begin(_ operand: Operand) throws(DatabaseError) {
        switch operand {
        case .value(let value): sides.append(.value(value))
        case .list(let values): sides.append(.list(values.map(Subject.value)))
        case .nested(let value): sides.append(Subject(value))
        case .region: throw DatabaseError(.invalidQuery, "A region must follow a key path and IN.")
        case .path(let path): sides.append(try resolve(path))
        case .subqueryCount(let collection, let variable, let condition):
            let inner = try Decision(condition, level: decision.branches[position].level + 1)
            subquery = (inner, variable, try resolve(collection).elements, 0)
        }
    }

    private func resolve(_ path: PropertyPath) throws(DatabaseError) -> Subject {
        guard let variable = path.variable else { return try root.following(path.steps) }
        guard let start = variables[variable] else { throw .unknownVariable(variable) }
        return try start.following(path.steps)
    }

    private static func holds(_ comparison: Comparison, _ left: Subject, _ right: Subject) throws(DatabaseError) -> Bool
    {
        var relation = comparison.relation
        var left = left
        var right = right
        if comparison.quantifier == nil {
            if relation == .contains, left.isCollection {
                relation = .equal
            } else if relation == .in, case .value(.string) = right {
                (left, relation, right) = (right, .contains, left)
            }
        }
        var identities: [NestedValue: Value] = [:]
        let test = try ValueTest(relation, try right.values(identities: &identities), options: comparison.options)
        let values = try (comparison.quantifier == nil ? left : .list(left.elements)).values(identities: &identities)
        return (comparison.quantifier ?? .any).holds(for: values, test.matches)
    }
}

extension DatabaseError {
    static func unknownVariable(_ name: String) -> DatabaseError {
        DatabaseError(.invalidQuery, "$\(name) is not the variable of an enclosing SUBQUERY.")
    }
}
