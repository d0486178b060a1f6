extension Planner {
    /// Choosing among more tests than this could take longer than a scan.
    private static let alternativesLimit: Int = 1024

    /// A plan for a filter with `OR`s: a lookup for each alternative. Nil if one has no index, or if a scan is cheaper.
    ///
    /// A row is accepted either by passing all of a run of tests, or by way of where their failure leads. So each run
    /// needs the lookups of the latter, and its own or else those of what follows it, whichever cost less.
    func plan(forAlternativesOf filter: Filter, within budget: Int) -> Plan? {
        guard !filter.isPlainConjunction, filter.tests.count <= Self.alternativesLimit else { return nil }
        let branches = filter.decision.branches
        var plans: [Int: Plan] = [:]
        // For each place in the decision, the runs whose plans hold every row that is accepted from there.
        var covers: [Int: Set<Int>] = [Decision.reject: []]
        func cost(_ cover: Set<Int>) -> Int { cover.reduce(0) { $0 + (plans[$1]?.cost ?? 0) } }

        for run in filter.decision.runs.reversed() {
            let last = branches[run.upperBound - 1]
            guard let others = covers[last.onFalse] else { continue }
            let rest = budget - cost(others)
            plans[run.lowerBound] = Planner(table: table, requiring: filter.tests[run], budget: rest).bestPlan()
            let choices = [plans[run.lowerBound].map { _ in [run.lowerBound] }, covers[last.onTrue]]
            covers[run.lowerBound] = choices.compactMap { $0?.union(others) }.min { cost($0) < cost($1) }
        }
        guard let cover = covers[filter.decision.entry], !cover.isEmpty, cost(cover) < budget else { return nil }
        var plan = Plan(unionOf: cover.sorted().compactMap { plans[$0] })
        // They stand for parts of alternatives, so each row still has to be tested.
        for place in plan.lookups.indices { plan.lookups[place].servedTests = 0 }
        return plan
    }
}

extension Decision {
    /// The runs of branches that must all hold and that fail alike, from each place where one can be entered.
    fileprivate var runs: [Range<Int>] {
        var runs: [Range<Int>] = []
        var starts: Set<Int> = [entry]
        for start in branches.indices where starts.contains(start) {
            var last = start
            while branches[last].onTrue == last + 1, branches[last + 1].onFalse == branches[start].onFalse { last += 1 }
            runs.append(start..<last + 1)
            starts.formUnion([branches[last].onTrue, branches[last].onFalse])
        }
        return runs
    }
}
