import ObjectDBCore

/// Turns the nodes of a predicate into terms. Whatever would not give Swift's own answer gives nil.
final class Lowering {
    var variables: [PredicateExpressions.VariableID: Term] = [:]
    /// What the terms read.
    private(set) var scope: Scope = Scope()
    /// Whether an odd number of negations are around the node being lowered.
    private(set) var isNegated: Bool = false
    private let store: ModelStore
    private var subqueryCount: Int = 0

    init(in store: ModelStore) {
        self.store = store
    }

    func negation(of expression: any PredicateExpression) -> Condition? {
        isNegated.toggle()
        defer { isNegated.toggle() }
        return term(for: expression)?.condition?.negated
    }

    /// The body of a predicate or an expression, with `input` for its variable.
    func applying(_ body: any PredicateExpression, variable: PredicateExpressions.VariableID, to input: Term) -> Term? {
        input.map { input in
            let outer = variables.updateValue(input, forKey: variable)
            defer { variables[variable] = outer }
            return term(for: body)
        }
    }

    func term(for expression: some PredicateExpression) -> Term? {
        // Casting the type costs a fraction of casting the node, which would be copied.
        if let term = (type(of: expression) as? any Lowerable.Type)?.lower(expression, by: self) { return term }
        // Evaluating throws if the expression needs the object.
        return (try? expression.evaluate(PredicateBindings()) as Any).map { .constant(unwrap($0)) }
    }

    /// Joins each thing that `left` may be with each that `right` may be.
    func combine(
        _ left: some PredicateExpression, _ right: some PredicateExpression, _ join: (Term, Term) -> Condition?
    )
        -> Term?
    {
        guard let left = term(for: left), let right = term(for: right) else { return nil }
        return left.map { left in right.map { join(left, $0).map(Term.condition) } }
    }

    // MARK: Paths

    func member(_ keyPath: AnyKeyPath, of path: Term.Path) -> Term? {
        guard case .model(let type) = path.end else { return nil }
        guard let property = type.property(at: keyPath) else {
            return type.isIdentifier(keyPath) ? .path(path.identifier) : nil
        }
        guard property.isRelationship || property.codec != nil, !store.hasOutdatedValues(in: property) else {
            return nil
        }
        scope.read(property)
        let route = path.appending(.property(property.name))
        let end: Term.Path.End =
            property.codec.map { .attribute($0) }
            ?? (property.isToMany ? .models(property.target) : .model(property.target))
        return .path(Term.Path(route: route, end: end, mayBeNil: property.isOptional && !property.isToMany))
    }

    /// An object as one of another class in its hierarchy, which is nil if it is not.
    func cast(_ expression: some PredicateExpression, to wanted: Any.Type) -> Term? {
        guard let desired = (wanted as? any PersistentModel.Type)?._modelClass, desired.type == wanted,
            store.holds(desired)
        else { return nil }
        return term(for: expression)?.map { term in
            guard case .path(let path) = term, case .model(let type) = path.end, type.root === desired.root,
                !type.properties.contains(where: { $0.name == desired.name })
            else { return nil }
            if type.isKind(of: desired) { return term }
            return .path(
                Term.Path(route: path.appending(.property(desired.name)), end: .model(desired), mayBeNil: true))
        }
    }

    /// The elements of a relationship for which `test` gives `outcome`.
    func filter(
        _ sequence: any PredicateExpression, variable: PredicateExpressions.VariableID,
        by test: any PredicateExpression, outcome: Bool = true
    ) -> Term? {
        term(for: sequence)?.map { term in
            subqueryCount += 1
            let (path, name, earlier): (Term.Path, String, Condition)
            switch term {
            case .path(let whole): (path, name, earlier) = (whole, "element\(subqueryCount)", .constant(true))
            case .filtered(let whole, let known, let condition): (path, name, earlier) = (whole, known, condition)
            default: return nil
            }
            guard case .models(let type) = path.end else { return nil }
            variables[variable] = .path(Term.Path(route: PropertyPath(from: name), end: .model(type)))
            return self.term(for: test)?.condition.map {
                .filtered(path, variable: name, .all(of: earlier, outcome ? $0 : $0.negated))
            }
        }
    }

    func count(of term: Term) -> Term? {
        switch term {
        case .filtered(let path, let name, let condition):
            return .count(.subqueryCount(collection: path.route, variable: name, condition: condition))
        case .path(let path):
            guard case .models = path.end else { return nil }
            return .count(.path(path.appending(.count)))
        default: return nil
        }
    }

    func isEmpty(_ term: Term) -> Condition? {
        if let count = count(of: term) { return compare(count, .equal, .constant(0)) }
        guard case .path(let path) = term, path.codec?.kind == .primitive else { return nil }
        return compare(term, .equal, .constant(path.codec?.columnType.value == .data ? Data() : ""))
    }

    // MARK: Comparisons

    func compare(_ left: Term, _ relation: Comparison.Operator, _ right: Term) -> Condition? {
        let isEquality = relation == .equal
        switch (left, right) {
        case (.constant(let first), .constant(let second)): return Self.compare(first, relation, second)
        case (.constant, _): return compare(right, relation.mirrored ?? relation, left)
        case (.path(let path), .constant(let constant)):
            if case .models = path.end { return constant == nil ? .constant(false) : nil }
            if case .model = path.end, let model = constant as? AnyModel {
                return compare(.path(path.identifier), relation, .constant(model.persistentModelID))
            }
            guard isEquality || path.isOrdered, let value = value(of: constant, for: path) else { return nil }
            return .comparison(Comparison(.path(path.route), relation, .value(value)))
        case (.count(let count), .constant(let constant)):
            return .comparison(Comparison(count, relation, .value((constant as? Int)?.stored ?? .null)))
        case (.caselessOrder(let path, let text), .constant(let result as ComparisonResult))
        where isEquality && result == .orderedSame:
            return .comparison(Comparison(.path(path.route), .equal, .value(.string(text)), options: .caseInsensitive))
        case (.condition(let condition), .constant(let constant)) where isEquality:
            return (constant as? Bool).map { $0 ? condition : condition.negated } ?? .constant(false)
        case (.path(let first), .path(let second)):
            // The engine holds that NaN equals itself.
            let isSafe = [first, second].allSatisfy { isEquality ? $0.hasPlainEquality : $0.isOrdered }
            return isSafe ? .comparison(Comparison(.path(first.route), relation, .path(second.route))) : nil
        case (.count(let first), .count(let second)): return .comparison(Comparison(first, relation, second))
        case (.count(let count), .path(let path)) where path.isOrdered:
            return .comparison(Comparison(count, relation, .path(path.route)))
        case (.path, .count): return relation.mirrored.flatMap { compare(right, $0, left) }
        default: return nil
        }
    }

    /// `sequence.contains(element)`
    func contains(_ sequence: Term, _ element: Term) -> Condition? {
        switch (sequence, element) {
        case (.constant(let members as any Sequence), .path(let path)):
            if case .model = path.end {
                let identifiers = members.map { (unwrap($0) as? AnyModel)?.persistentModelID }
                return contains(.constant(identifiers), .path(path.identifier))
            }
            let values = members.map { value(of: unwrap($0), for: path) }
            guard !values.contains(nil) else { return nil }
            return values.isEmpty
                ? .constant(false) : .comparison(Comparison(.path(path.route), .in, .list(values.compactMap(\.self))))
        case (.constant(let members as any Sequence), .constant(let constant)):
            return members.map { Self.compare(unwrap($0), .equal, constant) }
                .reduce(.constant(false)) { found, next in found.flatMap { found in next.map { .any(of: found, $0) } } }
        case (.path(let path), .constant(let constant)):
            guard case .models = path.end, let id = (constant as? AnyModel)?.persistentModelID else { return nil }
            return .comparison(
                Comparison(.path(path.identifier.route), .equal, .value(.objectId(id.value)), quantifier: .any))
        default: return nil
        }
    }

    /// - Parameter evaluate: The search itself, for two constants.
    func search(
        _ text: Term, _ relation: Comparison.Operator, _ pattern: Term, options: TextOptions = [],
        evaluate: (String, String) -> Bool
    ) -> Condition? {
        guard case .constant(let pattern as String) = pattern else { return nil }
        if case .constant(let text as String) = text { return .constant(evaluate(text, pattern)) }
        guard case .path(let path) = text, path.codec?.kind == .primitive else { return nil }
        guard !pattern.isEmpty else { return .constant(evaluate("text", "")) }
        return .comparison(Comparison(.path(path.route), relation, .value(.string(pattern)), options: options))
    }

    /// The stored value that equals `constant` exactly when the property does, if there is one.
    private func value(of constant: Any?, for path: Term.Path) -> Value? {
        guard let constant else { return .null }
        switch path.end {
        case .identifier: return (constant as? PersistentIdentifier).map { .objectId(store.aliases.resolve($0.value)) }
        case .model, .models: return nil
        case .attribute(let codec):
            // Equal values may have different JSON, but not the cases of an enum that have no payload.
            let isComparable =
                codec.kind == .encoded && codec.columnType.format == .json && isBareCase(constant)
            guard codec.kind != .encoded || isComparable, let value = try? codec.encode(any: constant) else {
                return nil
            }
            return value.isNaN ? nil : value
        }
    }

    private static func compare(_ left: Any?, _ relation: Comparison.Operator, _ right: Any?) -> Condition? {
        func isEqual<T: Equatable>(_ left: T) -> Bool { left == right as? T }
        func isOrdered<T: Comparable>(_ left: T) -> Bool? {
            guard let right = right as? T else { return nil }
            return [
                .less: left < right, .lessOrEqual: left <= right, .greater: left > right,
                .greaterOrEqual: left >= right,
            ][relation]
        }
        guard let left, right != nil else { return .constant(relation == .equal && left == nil && right == nil) }
        if relation == .equal { return (left as? any Equatable).map { .constant(isEqual($0)) } }
        return (left as? any Comparable).flatMap { isOrdered($0) }.map(Condition.constant)
    }
}

extension Term.Path {
    fileprivate var isOrdered: Bool {
        codec.map { $0.kind == .primitive && ![.uuid, .bool, .data].contains($0.columnType.value) } == true
    }

    fileprivate var hasPlainEquality: Bool {
        if case .models = end { return false }
        return codec.map { $0.kind != .encoded && ![.float, .double].contains($0.columnType.value) } ?? true
    }
}
