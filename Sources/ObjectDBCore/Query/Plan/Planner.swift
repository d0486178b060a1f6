/// Chooses between a table's indexes and a scan, by what each would cost on the data as it is now.
struct Planner {
    /// Rough costs in nanoseconds. Only their ratios matter.
    private enum Cost {
        static let seek: Int = 600
        static let countingEntry: Int = 5
        static let fetchingEntry: Int = 60
        static let followingPath: Int = 100
        /// An index that costs less than this is always good enough, which keeps the plans of small tables steady.
        static let negligible: Int = 20_000
    }

    let table: Table
    /// Empty for a planner of some of a query's tests.
    private var filters: [Filter] = []
    /// The tests that every match must pass and that an index could serve.
    private var constraints: [(column: Column, constraint: KeyConstraint)] = []
    private var searches: [ColumnSearch] = []
    /// Those that every match must pass by way of its links.
    private var linkedTests: [LinkedTests] = []
    /// What a scan would cost.
    private let budget: Int

    init(table: Table, filters: [Filter]) {
        let required = filters.flatMap { filter in
            zip(filter.tests, filter.decision.branches).filter { $1.isRequired }.map(\.0)
        }
        let rowCost = filters.first.map(Self.costOfRejecting) ?? Cost.followingPath
        self.init(table: table, requiring: required, budget: table.count * rowCost + Cost.negligible)
        self.filters = filters
    }

    init(table: Table, requiring tests: some Sequence<Filter.Test>, budget: Int) {
        self.table = table
        self.budget = budget
        for test in tests {
            switch test {
            case .column(let test) where test.column.mayHaveIndex && test.test.operandCount * Cost.seek < budget:
                if let constraint = KeyConstraint(test) { constraints.append((test.column, constraint)) }
                if let search = test.search { searches.append(search) }
            case .constant(_, _, let valueTest) where valueTest.operandCount * Cost.seek < budget:
                guard let linked = LinkedTests(test) else { continue }
                if !linkedTests.indices.contains(where: { linkedTests[$0].absorb(linked) }) {
                    linkedTests.append(linked)
                }
            default: break
            }
        }
    }

    /// What a scan spends on a row that fails each test it is put to.
    private static func costOfRejecting(by filter: Filter) -> Int {
        var cost = 0
        var position = filter.decision.entry
        while position >= 0 {
            let own =
                switch filter.tests[position] {
                case .column(let test): test.cost
                case .kind: 1
                default: Cost.followingPath
                }
            cost += own
            position = filter.decision.next(after: position, false)
        }
        return cost == 0 ? Cost.followingPath : cost
    }

    /// The number of matches, if an index can tell it alone and sooner than a scan.
    func countFromIndex() -> Int? {
        for lookup in lookups() where isWholeAnswer(lookup) {
            if let count = count(lookup, within: budget, each: Cost.countingEntry) { return count }
        }
        return nil
    }

    /// The cheapest way to the matches through indexes. Nil if a scan is cheaper.
    func bestPlan() -> Plan? {
        var best = bestLookup(each: Cost.fetchingEntry)
        for linked in linkedTests { best = plan(through: linked, within: best?.cost ?? budget) ?? best }
        for filter in filters { best = plan(forAlternativesOf: filter, within: best?.cost ?? budget) ?? best }
        return best
    }

    private func bestLookup(each entryCost: Int) -> Plan? {
        var best: Plan?
        for lookup in lookups().sorted(by: { $0.servedTests > $1.servedTests }) {
            best = plan(for: lookup, within: best?.cost ?? budget, each: entryCost) ?? best
        }
        return best
    }

    /// Finds the targets in their own index, and then goes back along each link.
    private func plan(through linked: LinkedTests, within budget: Int) -> Plan? {
        // Each row that is found on the way costs a seek in the next index.
        let targetCost = Cost.fetchingEntry + Cost.seek
        let targets = Planner(table: linked.target, requiring: linked.tests.map(Filter.Test.column), budget: budget)
        guard var found = targets.bestLookup(each: targetCost), var last = found.onlyLookup else { return nil }
        let isExact = linked.isToOne && last.servedTests == linked.tests.count && last.ranges.allSatisfy(\.isExact)
        for (place, link) in linked.links.enumerated().reversed() {
            guard let tree = link.backlinks?.tree, let target = link.target else { return nil }
            let ranges = Set(found.rows()).sorted().map {
                IndexRange(under: KeyConstraint.key(.link(RowID(table: target.id, key: $0))))
            }
            last = IndexLookup(
                tree: tree, columns: [link], ranges: ranges, servedTests: isExact ? linked.tests.count : 0,
                targetsName: last.name)
            let spent = found.cost - found.count * Cost.seek
            guard let next = plan(for: last, within: budget - spent, each: place == 0 ? Cost.fetchingEntry : targetCost)
            else { return nil }
            found = next
            found.cost += spent
        }
        return found
    }

    private func plan(for lookup: IndexLookup, within budget: Int, each entryCost: Int) -> Plan? {
        count(lookup, within: budget, each: entryCost).map {
            Plan(lookups: [lookup], count: $0, cost: lookup.ranges.count * Cost.seek + $0 * entryCost)
        }
    }

    /// One run of an index that holds all the matches in the order of `column`.
    func lookup(orderedBy column: Column) -> IndexLookup? {
        table.indexes.compactMap { index -> IndexLookup? in
            guard index.text == nil, let position = index.columns.firstIndex(where: { $0 === column }),
                index.columns[..<position].allSatisfy({ keys(for: $0)?.count == 1 })
            else { return nil }
            return lookup(in: index.tree, columns: index.columns, keyedColumns: position)
        }
        .max { $0.servedTests < $1.servedTests }
    }

    /// Whether the plan's rows are the matches, with nothing left to test.
    func isWholeAnswer(_ plan: Plan) -> Bool {
        plan.onlyLookup.map(isWholeAnswer) == true
    }

    private func isWholeAnswer(_ lookup: IndexLookup) -> Bool {
        lookup.servedTests == filters.reduce(0) { $0 + $1.tests.count }
            && filters.allSatisfy(\.isPlainConjunction) && lookup.ranges.allSatisfy(\.isExact)
    }

    private func lookups() -> [IndexLookup] {
        var lookups: [IndexLookup] = searches.compactMap { search in
            guard let index = search.index, let rows = search.candidates else { return nil }
            return IndexLookup(
                tree: index.tree, columns: index.columns, ranges: [], foundRows: rows,
                servedTests: search.isExact ? 1 : 0)
        }
        for index in table.indexes
        where index.text == nil && constraints.contains(where: { $0.column === index.columns[0] }) {
            lookups.append(lookup(in: index.tree, columns: index.columns, keyedColumns: index.columns.count))
        }
        // A link's backlinks are an index of it, but for its nils.
        for (column, _) in constraints {
            guard let tree = column.backlinks?.tree, !lookups.contains(where: { $0.tree === tree }),
                keys(for: column)?.contains(KeyConstraint.key(.null)) == false
            else { continue }
            lookups.append(lookup(in: tree, columns: [column], keyedColumns: 1))
        }
        return lookups
    }

    /// Fixes up to `keyedColumns` leading columns by their equalities, and bounds the next by its ranges.
    private func lookup(in tree: IndexTree, columns: [Column], keyedColumns: Int) -> IndexLookup {
        var prefixes: [[UInt8]] = [[]]
        var fixed = 0
        while fixed < keyedColumns, let keys = keys(for: columns[fixed]),
            prefixes.count * keys.count * Cost.seek < budget
        {
            prefixes = prefixes.flatMap { prefix in keys.map { prefix + $0 } }
            fixed += 1
        }
        var lookup = IndexLookup(
            tree: tree, columns: columns, ranges: prefixes.map(IndexRange.init(under:)), servedTests: fixed)
        for (column, constraint) in constraints where fixed < columns.count && column === columns[fixed] {
            guard case .between(let start, let end) = constraint else { continue }
            for (place, prefix) in prefixes.enumerated() {
                lookup.ranges[place].narrow(after: prefix, from: start, to: end)
            }
            lookup.servedTests += 1
        }
        return lookup
    }

    /// The shortest list of keys that the column must be among.
    private func keys(for column: Column) -> [[UInt8]]? {
        var shortest: [[UInt8]]?
        for case (let constrained, .keys(let keys)) in constraints where constrained === column {
            if keys.count < shortest?.count ?? .max { shortest = keys }
        }
        return shortest
    }

    /// The lookup's number of entries, unless they would cost `budget` or more. It stops counting at that point.
    private func count(_ lookup: IndexLookup, within budget: Int, each entryCost: Int) -> Int? {
        let limit = (budget - lookup.ranges.count * Cost.seek) / entryCost
        var count = lookup.foundRows.count
        for range in lookup.ranges where count < limit {
            count += range.count(in: lookup.tree, limit: limit - count)
        }
        return count < limit ? count : nil
    }
}

extension ValueTest {
    fileprivate var operandCount: Int {
        if case .oneOf(let values) = kind { values.count } else { 1 }
    }
}
