/// The part of an index that holds every row that can pass some tests.
struct IndexLookup {
    let tree: IndexTree
    let columns: [Column]
    var ranges: [IndexRange]
    /// The rows that an index of words has found, in place of ranges.
    var foundRows: [RowKey] = []
    /// How many of the query's tests the ranges stand for.
    var servedTests: Int = 0
    /// The name of the lookup that found the targets, if this one finds the rows that link to them.
    var targetsName: String?

    var name: String {
        "the index on \(columns[0].table.name)(\(columns.map(\.name).joined(separator: ", ")))"
            + (targetsName.map { " by way of \($0)" } ?? "")
    }
}

/// Lookups that between them hold every row that a query can match.
struct Plan {
    var lookups: [IndexLookup]
    /// The number of their entries, which may name a row more than once.
    var count: Int
    /// Roughly the nanoseconds that finding the rows takes.
    var cost: Int

    /// The lookup, if there is just one.
    var onlyLookup: IndexLookup? { lookups.count == 1 ? lookups[0] : nil }

    var name: String {
        var seen: Set<String> = []
        return lookups.map(\.name).filter { seen.insert($0).inserted }.joined(separator: " or ")
    }

    /// The row of each entry, in creation order.
    func rows() -> [RowKey] {
        var rows: [RowKey] = []
        for lookup in lookups {
            rows += lookup.foundRows
            for range in lookup.ranges {
                range.scan(lookup.tree) { entry in
                    rows.append(entry.row)
                    return true
                }
            }
        }
        rows.sort()
        return rows
    }
}

extension Plan {
    /// The plan that finds the rows of all of `plans`.
    init(unionOf plans: [Plan]) {
        self.init(
            lookups: plans.flatMap(\.lookups), count: plans.reduce(0) { $0 + $1.count },
            cost: plans.reduce(0) { $0 + $1.cost })
    }
}
