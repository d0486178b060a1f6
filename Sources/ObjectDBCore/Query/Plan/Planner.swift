/// The part of an index that holds every row that a query can match.
struct IndexLookup {
    let tree: IndexTree
    let columns: [Column]
    var ranges: [IndexRange]
    /// How many of the query's tests the ranges stand for.
    var servedTests: Int = 0

    var name: String { "the index on \(columns[0].table.name)(\(columns.map(\.name).joined(separator: ", ")))" }
}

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

    private let table: Table
    private let filters: [Filter]
    /// The tests that every match must pass and that an index could serve.
    private var constraints: [(column: Column, constraint: KeyConstraint)] = []
    private let budget: Int

    init(table: Table, filters: [Filter]) {
        self.table = table
        self.filters = filters
        let rowCost =
            if case .column(let test)? = filters.first?.tests.first { test.cost } else { Cost.followingPath }
        budget = table.count * rowCost + Cost.negligible
        for filter in filters {
            for (test, branch) in zip(filter.tests, filter.decision.branches) where branch.isRequired {
                guard case .column(let test) = test, !test.column.indexes.isEmpty || test.column.target != nil,
                    test.test.operandCount * Cost.seek < budget, let constraint = KeyConstraint(test)
                else { continue }
                constraints.append((test.column, constraint))
            }
        }
    }

    /// The number of matches, if an index can tell it alone and sooner than a scan.
    func countFromIndex() -> Int? {
        for lookup in lookups() where isWholeAnswer(lookup) {
            if let count = count(lookup, within: budget, each: Cost.countingEntry) { return count }
        }
        return nil
    }

    /// The cheapest way to the matches through an index, with its number of entries. Nil if a scan is cheaper.
    func bestLookup() -> (lookup: IndexLookup, count: Int)? {
        var best: (lookup: IndexLookup, count: Int)?
        var budget = budget
        for lookup in lookups().sorted(by: { $0.servedTests > $1.servedTests }) {
            guard let count = count(lookup, within: budget, each: Cost.fetchingEntry) else { continue }
            best = (lookup, count)
            budget = lookup.ranges.count * Cost.seek + count * Cost.fetchingEntry
        }
        return best
    }

    /// One run of an index that holds all the matches in the order of `column`.
    func lookup(orderedBy column: Column) -> IndexLookup? {
        table.indexes.compactMap { index -> IndexLookup? in
            guard let position = index.columns.firstIndex(where: { $0 === column }),
                index.columns[..<position].allSatisfy({ keys(for: $0)?.count == 1 })
            else { return nil }
            return lookup(in: index.tree, columns: index.columns, keyedColumns: position)
        }
        .max { $0.servedTests < $1.servedTests }
    }

    /// Whether the lookup's rows are the matches, with nothing left to test.
    func isWholeAnswer(_ lookup: IndexLookup) -> Bool {
        lookup.servedTests == filters.reduce(0) { $0 + $1.tests.count }
            && filters.allSatisfy(\.isPlainConjunction) && lookup.ranges.allSatisfy(\.isExact)
    }

    private func lookups() -> [IndexLookup] {
        var lookups: [IndexLookup] = []
        for index in table.indexes where constraints.contains(where: { $0.column === index.columns[0] }) {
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
        var count = 0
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
