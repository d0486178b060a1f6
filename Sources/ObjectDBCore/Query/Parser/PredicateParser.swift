extension Condition {
    /// Parses a predicate string. Placeholders take `arguments` in order, and a `%@` argument is never parsed.
    /// - Parameter check: Sees each comparison that is outside any subquery. Its errors get the comparison's position.
    package init(
        format: String, arguments: [Operand] = [], checking check: (Condition) throws(DatabaseError) -> Void = { _ in }
    ) throws(DatabaseError) {
        var parser = PredicateParser(tokens: try TokenStream(format, arguments: arguments))
        self = try parser.parse(checking: check)
    }
}

/// Parses the logic of a predicate string. It keeps its own stack, so no text can overflow the thread's.
private struct PredicateParser {
    /// The part of a comparison that has been read so far.
    private struct Draft {
        /// Where it begins in the text.
        let start: Int
        var quantifier: Comparison.Quantifier?
        var left: Operand?
        var relation: Comparison.Operator = .equal
        var options: TextOptions = []
        /// How many parentheses opened just before the operand being read.
        var parentheses: Int = 0
    }

    /// The whole predicate, or a part of it whose closing parenthesis is still ahead.
    private struct Group {
        var subquery: (collection: PropertyPath, variable: String, outer: Draft)?
        var level: Int
        var alternatives: [Condition] = []
        var terms: [Condition] = []
        /// How many `NOT`s stand before the term being read.
        var negations: Int = 0

        var isEmptyParenthesis: Bool {
            level > 0 && subquery == nil && alternatives.isEmpty && terms.isEmpty && negations == 0
        }

        mutating func add(_ term: Condition) {
            terms.append((0..<negations).reduce(term) { inner, _ in .not(inner) })
            negations = 0
        }

        mutating func endAlternative() {
            alternatives.append(terms.count == 1 ? terms[0] : .and(terms))
            terms = []
        }
    }

    private enum State {
        case beforeTerm
        case beforeOperand(Draft)
        case afterOperand(Operand, Draft)
        case afterComparison(Comparison, start: Int)
        case afterTerm(Condition)
        case finished(Condition)
    }

    private static let quantifiers: [String: Comparison.Quantifier] = [
        "ANY": .any, "SOME": .any, "ALL": .all, "NONE": .notAny,
    ]
    private static let relations: [String: Comparison.Operator] = [
        "=": .equal, "==": .equal, "!=": .notEqual, "<>": .notEqual, "<": .less, "<=": .lessOrEqual,
        "=<": .lessOrEqual, ">": .greater, ">=": .greaterOrEqual, "=>": .greaterOrEqual, "BETWEEN": .between,
        "IN": .in, "BEGINSWITH": .beginsWith, "ENDSWITH": .endsWith, "CONTAINS": .contains, "LIKE": .like,
        "MATCHES": .matches, "TEXT": .search,
    ]

    private var tokens: TokenStream
    private var group: Group = Group(level: 0)
    private var enclosing: [Group] = []

    init(tokens: TokenStream) {
        self.tokens = tokens
    }

    mutating func parse(checking check: (Condition) throws(DatabaseError) -> Void) throws(DatabaseError) -> Condition {
        var state: State = .beforeTerm
        while true {
            switch state {
            case .beforeTerm: state = try beginTerm()
            case .beforeOperand(let draft): state = try beginOperand(of: draft)
            case .afterOperand(let operand, let draft): state = try add(operand, to: draft)
            case .afterComparison(let comparison, let start):
                do {
                    if tokens.subqueryDepth == 0 { try check(.comparison(comparison)) }
                } catch {
                    throw DatabaseError(error.kind, "At position \(start + 1) of the predicate: \(error.message)")
                }
                state = .afterTerm(.comparison(comparison))
            case .afterTerm(let term): state = try endTerm(term)
            case .finished(let condition): return condition
            }
        }
    }

    private mutating func beginTerm() throws(DatabaseError) -> State {
        if tokens.spelling == "NOT" || tokens.spelling == "!" {
            group.negations += 1
            try check(level: group.level + group.negations)
            try tokens.advance()
            return .beforeTerm
        }
        if tokens.spelling == "(" {
            // `NOT (` is one level.
            try open(Group(level: group.level + max(group.negations, 1)))
            try tokens.advance()
            return .beforeTerm
        }
        if let truth = try tokens.take(from: ["TRUEPREDICATE": true, "FALSEPREDICATE": false]) {
            return .afterTerm(.constant(truth))
        }
        return .beforeOperand(Draft(start: tokens.current.range.lowerBound, quantifier: try readQuantifier()))
    }

    /// A property may be named `any` or `all`: what follows tells which is meant.
    private mutating func readQuantifier() throws(DatabaseError) -> Comparison.Quantifier? {
        guard let word = tokens.spelling, Self.quantifiers[word] != nil else { return nil }
        // In `ANY text == 'a'`, the property is `text`.
        if let next = tokens.nextSpelling, next != "TEXT", next == "." || next == "[" || Self.relations[next] != nil {
            return nil
        }
        return try tokens.take(from: Self.quantifiers)
    }

    private mutating func beginOperand(of draft: consuming Draft) throws(DatabaseError) -> State {
        while tokens.spelling == "(" {
            draft.parentheses += 1
            try check(level: group.level + draft.parentheses)
            try tokens.advance()
        }
        guard tokens.spelling == "SUBQUERY", tokens.nextSpelling == "(" else {
            return .afterOperand(try tokens.readOperand(), draft)
        }
        try tokens.advance()
        try tokens.advance()
        let collection = try tokens.readPath()
        try tokens.expect(",")
        guard case .variable(let variable) = tokens.current.kind else { throw tokens.expected("a variable such as $x") }
        try tokens.advance()
        try tokens.expect(",")
        try open(Group(subquery: (collection, variable, draft), level: group.level + group.negations + 1))
        tokens.subqueryDepth += 1
        return .beforeTerm
    }

    private mutating func add(_ operand: Operand, to draft: consuming Draft) throws(DatabaseError) -> State {
        for _ in 0..<draft.parentheses { try tokens.expect(")") }
        draft.parentheses = 0
        if let left = draft.left {
            let comparison = Comparison(
                left, draft.relation, operand, quantifier: draft.quantifier, options: draft.options, ordersNil: true)
            return .afterComparison(comparison, start: draft.start)
        }
        // In `(age) > 5` the parenthesis turns out to hold an operand, not a condition.
        while draft.quantifier == nil, group.isEmptyParenthesis, try tokens.take(")") { group = enclosing.removeLast() }
        guard let relation = try tokens.take(from: Self.relations) else {
            throw tokens.expected("an operator such as ==, <, IN or CONTAINS")
        }
        draft.left = operand
        draft.relation = relation
        draft.options = try readOptions()
        return .beforeOperand(draft)
    }

    private mutating func readOptions() throws(DatabaseError) -> TextOptions {
        guard try tokens.take("[") else { return [] }
        guard let letters = tokens.spelling, letters.allSatisfy("CDN".contains) else {
            throw tokens.expected("the options c, d or cd")
        }
        try tokens.advance()
        try tokens.expect("]")
        // `n` says that the text is already normalized, and so cancels the other two.
        if letters.contains("N") { return [] }
        return [letters.contains("C") ? .caseInsensitive : [], letters.contains("D") ? .diacriticInsensitive : []]
    }

    private mutating func endTerm(_ term: Condition) throws(DatabaseError) -> State {
        group.add(term)
        if let next: State = try tokens.take(from: ["AND": .beforeTerm, "&&": .beforeTerm]) { return next }
        group.endAlternative()
        if let next: State = try tokens.take(from: ["OR": .beforeTerm, "||": .beforeTerm]) { return next }

        let closed = group
        let condition = closed.alternatives.count == 1 ? closed.alternatives[0] : .or(closed.alternatives)
        guard let outer = enclosing.popLast() else {
            guard tokens.current.kind == .end else { throw tokens.expected("AND, OR or the end") }
            return .finished(condition)
        }
        guard try tokens.take(")") else { throw tokens.expected("AND, OR or ')'") }
        group = outer
        guard let (collection, variable, draft) = closed.subquery else { return .afterTerm(condition) }
        tokens.subqueryDepth -= 1
        try readSubqueryCount()
        return .afterOperand(.subqueryCount(collection: collection, variable: variable, condition: condition), draft)
    }

    private mutating func readSubqueryCount() throws(DatabaseError) {
        let start = tokens
        guard try tokens.take("."), case .function = tokens.current.kind, try tokens.readPath().steps == [.count] else {
            throw start.expected(".@count after SUBQUERY(…)")
        }
    }

    private mutating func open(_ inner: Group) throws(DatabaseError) {
        try check(level: inner.level)
        enclosing.append(group)
        group = inner
    }

    private func check(level: Int) throws(DatabaseError) {
        guard level <= Condition.depthLimit else {
            throw tokens.error("conditions may nest at most \(Condition.depthLimit) levels deep")
        }
    }
}
