/// Checks a condition's names and types, and turns each comparison into the test that runs it.
struct FilterCompiler {
    private typealias Variable = (name: String, type: ElementType, filter: Filter)

    /// Untrusted text may not ask for work that grows exponentially with its length. These bound the exponent.
    private static let untrustedSubqueryLimit: Int = 2
    private static let untrustedCollectionLimit: Int = 3

    private let catalog: Catalog
    private let element: ElementType
    private let isUntrusted: Bool
    private let meter: WorkMeter = WorkMeter()
    /// The variables of the subqueries around the comparison being compiled, outermost first.
    private var variables: [Variable] = []
    /// Subqueries wait here rather than being compiled by recursion.
    private var pending: [(filter: Filter, variables: [Variable])] = []

    static func compile(_ condition: Condition, over element: ElementType, in catalog: Catalog, isUntrusted: Bool)
        throws(DatabaseError) -> Filter
    {
        var compiler = FilterCompiler(catalog: catalog, element: element, isUntrusted: isUntrusted)
        let root = Filter(try Decision(condition), meter: compiler.meter)
        try compiler.fill(root)
        while let (filter, variables) = compiler.pending.popLast() {
            compiler.variables = variables
            try compiler.fill(filter)
        }
        return root
    }

    private init(catalog: Catalog, element: ElementType, isUntrusted: Bool) {
        self.isUntrusted = isUntrusted
        self.catalog = catalog
        self.element = element
    }

    private mutating func fill(_ filter: Filter) throws(DatabaseError) {
        filter.tests.reserveCapacity(filter.decision.branches.count)
        for (comparison, branch) in zip(filter.decision.comparisons, filter.decision.branches) {
            filter.tests.append(try test(for: comparison, level: branch.level))
        }
    }

    private mutating func test(for comparison: Comparison, level: Int) throws(DatabaseError) -> Filter.Test {
        switch (comparison.left, comparison.right) {
        case (.path(let left), .path(let right)): return try compare(left, with: right, comparison)
        case (.path(let path), .value), (.path(let path), .list), (.path(let path), .nested):
            return try compare(path, along: route(for: path), comparison)
        case (.path(let path), .region(let region)) where comparison.relation == .in:
            return try test(of: path, in: region, comparison)
        case (.region, _), (_, .region): throw fault("a region must follow a key path and IN")
        case (.value, .path(let path)), (.nested(.object), .path(let path)):
            let route = try route(for: path)
            return try compare(path, along: route, mirror(comparison, onto: route))
        case (.subqueryCount(let path, let variable, let condition), _):
            let subquery = try subquery(of: path, variable: variable, condition: condition, level: level)
            let operand = try operandOfCount(in: comparison, level: level)
            return .subquery(SubqueryComparison(subquery, comparison.relation, operand))
        case (.value, .subqueryCount), (.path, .subqueryCount):
            return try test(for: mirror(comparison, onto: nil), level: level)
        case (_, .subqueryCount): throw fault("a SUBQUERY's count must be compared with a number")
        case (.list, .path(let path)), (.nested, .path(let path)):
            throw fault("a collection compared with '\(path)' must be on the right of IN")
        default: throw fault("one side of \(comparison.relation) must be a key path, but both are constants")
        }
    }

    // MARK: Subqueries

    private mutating func subquery(of path: PropertyPath, variable: String, condition: Condition, level: Int)
        throws(DatabaseError) -> Subquery
    {
        let collection = try route(for: path)
        guard collection.isToMany else { throw fault("SUBQUERY needs a collection, and '\(path)' is not one") }
        if isUntrusted, variables.count >= Self.untrustedSubqueryLimit {
            throw fault("untrusted text may nest SUBQUERY at most \(Self.untrustedSubqueryLimit) deep")
        }
        let filter = Filter(try Decision(condition, level: level + 1), meter: meter)
        pending.append((filter, variables + [(variable, collection.type, filter)]))
        return Subquery(collection: collection, filter: filter)
    }

    /// The right side of a comparison that has a subquery's count on its left.
    private mutating func operandOfCount(in comparison: Comparison, level: Int) throws(DatabaseError)
        -> SubqueryComparison.Operand
    {
        switch comparison.right {
        case .value, .list, .nested, .region:
            return .constants(try valueTest(comparison, on: ElementType(.int), named: "SUBQUERY(…).@count"))
        case _ where comparison.relation.mirrored == nil:
            throw fault("\(comparison.relation) cannot compare a SUBQUERY's count with a property or another count")
        case .subqueryCount(let path, let variable, let condition):
            return .subquery(try subquery(of: path, variable: variable, condition: condition, level: level))
        case .path(let path):
            let route = try route(for: path)
            guard !route.isToMany, route.type.value.isNumber || route.type.value == .any else {
                let cause = route.isToMany ? "leads through a collection" : "is of type \(route.type.name)"
                throw fault("a SUBQUERY's count must be compared with a number, and '\(path)' \(cause)")
            }
            return .path(route)
        }
    }

    // MARK: Paths

    private func route(for path: PropertyPath) throws(DatabaseError) -> Route {
        var depth = variables.lastIndex { $0.name == path.variable }
        if let name = path.variable, depth == nil { throw .unknownVariable(name) }
        // As in Realm, a subquery may leave out its variable. Only a name that its elements lack is looked for outside.
        if path.isUnanchored, case .property(let name)? = path.steps.first {
            depth = variables.lastIndex { $0.type.knows(name) }
            if depth == nil, !element.knows(name) { depth = variables.indices.last }
        }
        let start = depth.map { variables[$0].type } ?? element
        var route = try Route(path, from: start, origin: depth.map { .variable($0) } ?? .element, in: catalog)
        route.meter = meter
        for inner in variables.dropFirst(depth.map { $0 + 1 } ?? 0) { inner.filter.isSelfContained = false }
        if isUntrusted, route.steps.collectionCount > Self.untrustedCollectionLimit {
            throw fault("a path in untrusted text may go through at most \(Self.untrustedCollectionLimit) collections")
        }
        return route
    }

    private func requireQuantifier(_ comparison: Comparison, for path: PropertyPath) throws(DatabaseError) {
        guard comparison.quantifier == nil, !path.steps.contains(where: \.impliesAny) else { return }
        throw fault("'\(path)' leads through a collection, so it needs ANY, ALL, NONE or an aggregate such as @count")
    }

    /// Rewrites a comparison to have its constant on the right.
    private func mirror(_ comparison: Comparison, onto route: Route?) throws(DatabaseError) -> Comparison {
        var mirrored = comparison
        swap(&mirrored.left, &mirrored.right)
        if let relation = comparison.relation.mirrored {
            mirrored.relation = relation
        } else if comparison.relation == .in, let route, route.isToMany || route.type.value.isText {
            mirrored.relation = route.isToMany ? .equal : .contains
            mirrored.quantifier = comparison.quantifier ?? .any
        } else {
            throw fault("the key path must be on the left of \(comparison.relation), unless IN looks in a collection")
        }
        return mirrored
    }

    private func compare(_ path: PropertyPath, along route: Route, _ comparison: consuming Comparison)
        throws(DatabaseError) -> Filter.Test
    {
        if comparison.relation == .contains, comparison.quantifier == nil, case .elements? = route.steps.last,
            !path.steps.contains(where: \.fansOut)
        {
            // A collection contains an element; `ANY tags CONTAINS` searches the text of each.
            (comparison.relation, comparison.quantifier) = (.equal, .any)
        }
        if route.isToMany { try requireQuantifier(comparison, for: path) }
        if let nested = NestedComparison(route, as: copy comparison) {
            guard comparison.options.isEmpty else {
                throw fault("a whole collection cannot be compared with [c] or [d]")
            }
            return .nested(nested)
        }
        if let members = MemberComparison(route, as: copy comparison) {
            if members.hasMissingObject { throw missingObjectFault(path.description) }
            return .members(members)
        }
        let test = try valueTest(comparison, on: route.type, named: path.description)
        if route.origin == .element, route.steps.count == 1, case .cast(let subclass) = route.steps[0],
            comparison.relation == .notEqual, comparison.right == .value(.null), comparison.quantifier != .notAny
        {
            return .kind(ClassTest(subclass))
        }
        guard let column = route.directColumn, comparison.quantifier != .notAny else {
            return .constant(route, comparison.quantifier ?? .any, test)
        }
        return .column(ColumnTest(column, test))
    }

    private func compare(_ leftPath: PropertyPath, with rightPath: PropertyPath, _ comparison: consuming Comparison)
        throws(DatabaseError) -> Filter.Test
    {
        let left = try route(for: leftPath)
        let right = try route(for: rightPath)
        let types: (left: ValueType, right: ValueType) = (left.type.value, right.type.value)
        guard !left.isToMany || !right.isToMany else {
            throw fault("'\(leftPath)' and '\(rightPath)' are both collections; compare them in a SUBQUERY")
        }
        guard
            types.left == .any || types.right == .any || types.left.isNumber && types.right.isNumber
                || types.left == types.right && left.type.table === right.type.table
        else {
            throw fault("'\(leftPath)' is of type \(left.type.name), but '\(rightPath)' is of type \(right.type.name)")
        }
        if comparison.relation == .in, right.isToMany {
            (comparison.relation, comparison.quantifier) = (.equal, comparison.quantifier ?? .any)
        }
        guard comparison.relation != .in, comparison.relation != .between else {
            throw fault("\(comparison.relation) needs a list on its right, and '\(rightPath)' is not one")
        }
        if left.isToMany || right.isToMany {
            try requireQuantifier(comparison, for: left.isToMany ? leftPath : rightPath)
        }
        try check(comparison.relation, appliesTo: left.type, named: leftPath.description)
        if isUntrusted, comparison.relation == .matches {
            throw fault("in untrusted text the pattern of MATCHES must be a constant")
        }
        // The operator's own rules, such as which options it takes, do not depend on the operand.
        _ = try ValueTest(comparison.relation, operand: .null, options: comparison.options)
        return .paths(PathComparison(left, right, as: comparison))
    }

    private func test(of path: PropertyPath, in region: Region, _ comparison: Comparison) throws(DatabaseError)
        -> Filter.Test
    {
        let route = try route(for: path)
        if route.isToMany { try requireQuantifier(comparison, for: path) }
        guard let test = RegionComparison(route, in: region, quantifier: comparison.quantifier ?? .any) else {
            throw fault(
                "'\(path)' is of type \(route.type.name), but a place must be an embedded object with a string called "
                    + "'\(Region.kindName)' and a list of doubles called '\(Region.coordinatesName)'")
        }
        return .region(test)
    }

    // MARK: Constants

    private func valueTest(_ comparison: Comparison, on type: ElementType, named name: @autoclosure () -> String)
        throws(DatabaseError) -> ValueTest
    {
        let relation = comparison.relation
        try check(relation, appliesTo: type, named: name())
        let takesList = relation == .in || relation == .between
        var operands: [Value]
        switch comparison.right {
        case .value(let value) where !takesList: operands = [value]
        case .list(let values) where takesList: operands = values
        case .nested(.object(let className, _)) where !takesList:
            throw fault("'\(name())' is of type \(type.name), but the value is stored as \(className)")
        case .nested:
            throw fault("'\(name()) \(relation)' cannot take a dictionary, or a list of collections or of other types")
        default: throw fault("'\(name()) \(relation)' must be followed by \(takesList ? "a list" : "a single value")")
        }
        for (position, value) in operands.enumerated() {
            guard let converted = Self.convert(value, to: type) else {
                let kind = value.target.flatMap { catalog.table($0.table)?.name } ?? value.type?.description
                throw fault("'\(name())' is of type \(type.name), but \(value) is of type \(kind ?? "nil")")
            }
            if type.linksToValues, value.isMissingObject { throw missingObjectFault(name()) }
            if relation.isTextSearch, converted.type?.isText == false {
                throw fault("\(relation) looks for text or data in '\(name())', and \(value) is neither")
            }
            operands[position] = converted
        }
        let options = type.value.isText || type.value == .any ? comparison.options : []
        let test = try ValueTest(
            relation, operands, options: options, nilOrder: comparison.nilOrder(isText: type.value.isText))
        if isUntrusted, case .text(let matcher, _) = test.kind, case .expression(let expression) = matcher.pattern,
            !expression.isLinear
        {
            throw fault(
                "in untrusted text the pattern of MATCHES may have only characters, classes, groups, |, ^, $ and "
                    + "repetitions, and at most \(Automaton.sizeLimit) parts with its repetitions written out")
        }
        return test
    }

    private func check(
        _ relation: Comparison.Operator, appliesTo type: ElementType, named name: @autoclosure () -> String
    ) throws(DatabaseError) {
        let value = type.value
        if value == .any || value.isText { return }
        if relation.isTextSearch || relation.isOrdering && !value.isNumber && value != .date {
            throw fault("\(relation) does not apply to '\(name())', which is of type \(type.name)")
        }
    }

    /// Nil if the constant does not suit a property of this type.
    private static func convert(_ value: Value, to type: ElementType) -> Value? {
        switch (value, type.value) {
        case (.null, _), (_, .any): return value
        case (.link(let row), .link): return row.table == type.table?.id || value.isMissingObject ? value : nil
        default:
            let coerced = value.asConstant(for: type.value)
            return coerced.type == type.value || coerced.isNumber && type.value.isNumber ? coerced : nil
        }
    }

    private func missingObjectFault(_ name: String) -> DatabaseError {
        fault(
            "'\(name)' is of a custom type, and cannot be compared with what is, or links to, an object that is "
                + "unmanaged, deleted or from another file. Pass the custom value itself, or compare its members")
    }

    private func fault(_ cause: String) -> DatabaseError {
        DatabaseError(.invalidQuery, "Cannot filter '\(element.name)': \(cause).")
    }
}
