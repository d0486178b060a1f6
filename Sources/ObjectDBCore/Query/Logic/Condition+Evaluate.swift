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
    /// The current element of each enclosing subquery, outermost first.
    var elements: [Subject] = []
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
                var inner = Evaluation(
                    subquery.decision, root: root, variables: variables.merging([subquery.variable: element]) { $1 })
                inner.elements = elements + [element]
                return inner
            } else if let count = subquery?.count {
                sides.append(.value(.int(count)))
                subquery = nil
            } else if sides.count == 1, comparison.relation == .in, case .region(let region) = comparison.right {
                let answers = try (sides[0].isCollection ? sides[0].elements : sides).map(region.contains)
                position = decision.next(
                    after: position,
                    (comparison.quantifier ?? .any).holds(for: answers) { $0 })
                sides = []
            } else if sides.count < 2 {
                try begin(sides.isEmpty ? comparison.left : comparison.right)
            } else {
                position = decision.next(after: position, try comparison.holds(sides[0], sides[1]))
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
        if path.isUnanchored, case .property(let name)? = path.steps.first,
            let element = elements.last(where: { $0.hasProperty(name) })
        {
            return try element.following(path.steps)
        }
        guard let variable = path.variable else { return try root.following(path.steps) }
        guard let start = variables[variable] else { throw .unknownVariable(variable) }
        return try start.following(path.steps)
    }
}

extension DatabaseError {
    static func unknownVariable(_ name: String) -> DatabaseError {
        DatabaseError(.invalidQuery, "$\(name) is not the variable of an enclosing SUBQUERY.")
    }
}
