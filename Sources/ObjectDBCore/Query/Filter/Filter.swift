/// A condition checked against a schema, ready to test one element or a whole chunk of rows.
final class Filter {
    enum Test {
        /// One column of the element against constants.
        case column(ColumnTest)
        /// The class of the element.
        case kind(ClassTest)
        case constant(Route, Comparison.Quantifier, ValueTest)
        case nested(NestedComparison)
        case members(MemberComparison)
        case paths(PathComparison)
        case region(RegionComparison)
        case subquery(SubqueryComparison)
    }

    private static let simpleTestLimit: Int = 64

    let decision: Decision
    let isPlainConjunction: Bool
    /// One for each of the decision's branches. They are set once, by the compiler.
    var tests: [Test] = []

    /// Whether a subquery's filter reads only what its own variable leads to. The compiler sets it.
    var isSelfContained: Bool = true
    /// The filters of its subqueries share it.
    let meter: WorkMeter
    /// One for each test.
    private lazy var sharedResults: [SharedResults<Bool>?] = tests.map { $0.onlyRoute.flatMap(SharedResults.init) }

    init(_ decision: Decision, meter: WorkMeter) {
        self.decision = decision
        self.meter = meter
        isPlainConjunction = decision.isPlainConjunction
    }

    /// Whether one live element passes.
    /// - Parameter key: Its key, if the source is a map.
    func matches(_ element: Value, key: Value = .null) -> Bool {
        var scope = Scope(element: element, key: key)
        return matches(in: &scope)
    }

    /// Whether the filter makes a few comparisons, each of which goes once through one value.
    var isSimple: Bool {
        tests.count <= Self.simpleTestLimit
            && tests.allSatisfy { test in
                switch test {
                case .column(let test): test.test.passesOverText == 1
                case .kind: true
                case .constant(let route, _, let test): route.steps.collectionCount == 0 && test.passesOverText == 1
                default: false
                }
            }
    }

    /// The rows among `candidates` that pass. Each test sees only the rows whose fate still depends on it.
    func matchingSlots(among candidates: SlotMask, inChunk number: Chunk.Number, of table: SchemaID) -> SlotMask {
        guard !isPlainConjunction else {
            return tests.indices.reduce(candidates) { slots, position in
                slots.isEmpty ? slots : self.slots(among: slots, passing: position, inChunk: number, of: table)
            }
        }
        var accepted = SlotMask()
        var waiting = [SlotMask](repeating: SlotMask(), count: tests.count)
        func send(_ slots: SlotMask, to target: Int) {
            if target >= 0 { waiting[target] = waiting[target] | slots }
            if target == Decision.accept { accepted = accepted | slots }
        }
        send(candidates, to: decision.entry)
        for position in tests.indices where !waiting[position].isEmpty {
            let slots = waiting[position]
            let passed = self.slots(among: slots, passing: position, inChunk: number, of: table)
            send(passed, to: decision.next(after: position, true))
            send(slots.subtracting(passed), to: decision.next(after: position, false))
        }
        return accepted
    }

    private func slots(
        among candidates: SlotMask, passing position: Int, inChunk number: Chunk.Number, of table: SchemaID
    ) -> SlotMask {
        if case .column(let test) = tests[position] { return test.matchingSlots(among: candidates, inChunk: number) }
        if case .kind(let test) = tests[position] { return test.matchingSlots(among: candidates, inChunk: number) }
        return candidates.keeping { slot in
            var scope = Scope(element: .link(RowID(table: table, key: Chunk.row(number, slot: slot))))
            return passes(position, in: &scope)
        }
    }

    // Nested subqueries recurse through these, so their frames are kept small.

    @inline(never)
    func matches(in scope: inout Scope) -> Bool {
        var position = decision.entry
        while position >= 0, !meter.isExhausted {
            position = decision.next(after: position, passes(position, in: &scope))
        }
        return position == Decision.accept
    }

    private func passes(_ position: Int, in scope: inout Scope) -> Bool {
        meter.spend(1)
        let shared = sharedResults[position]
        if let known = shared?.result(in: scope) { return known }
        let start = meter.steps
        let holds = subquery(at: position)?.holds(in: &scope) ?? passesComparison(position, in: scope)
        shared?.record(holds, in: scope, since: start)
        return holds
    }

    private func subquery(at position: Int) -> SubqueryComparison? {
        if case .subquery(let subquery) = tests[position] { subquery } else { nil }
    }

    @inline(never)
    private func passesComparison(_ position: Int, in scope: Scope) -> Bool {
        switch tests[position] {
        case .column(let test): scope.element.target.map { passes(test, row: $0.key) } ?? test.matchesNull
        case .kind(let test): scope.element.target.map { test.matches(row: $0.key) } == true
        case .constant(let route, let quantifier, let test) where route.isToMany:
            holds(quantifier, for: route.values(in: scope, keepsRepeats: false), passing: test)
        case .constant(let route, let quantifier, let test):
            meter.run(test, on: route.value(in: scope) ?? .null) != (quantifier == .notAny)
        case .nested(let comparison): comparison.holds(in: scope)
        case .members(let comparison): comparison.holds(in: scope)
        case .paths(let comparison): comparison.holds(in: scope)
        case .region(let comparison): comparison.holds(in: scope)
        case .subquery: false
        }
    }

    private func holds(_ quantifier: Comparison.Quantifier, for values: [Value], passing test: ValueTest) -> Bool {
        guard meter.hasLimit else { return quantifier.holds(for: values, test.matches) }
        return quantifier.holds(for: values) { meter.run(test, on: $0) }
    }

    private func passes(_ test: ColumnTest, row: RowKey) -> Bool {
        meter.hasLimit ? meter.run(test.test, on: test.column.value(at: row)) : test.matches(row: row)
    }
}

extension Filter.Test {
    /// The path, if the outcome depends on nothing but where that leads.
    fileprivate var onlyRoute: Route? {
        switch self {
        case .constant(let route, _, _): route
        case .nested(let comparison): comparison.route
        case .members(let comparison): comparison.route
        case .region(let comparison): comparison.route
        case .subquery(let comparison): comparison.onlyRoute
        case .column, .kind, .paths: nil
        }
    }
}
