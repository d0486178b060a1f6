import ObjectDBCommandLine
import ObjectDBCore
import ObjectDBExchange

/// What `query --group` prints: a row for each key, with its count and the aggregates of some properties.
struct GroupReport {
    private static let aggregates: KeyValuePairs<String, Aggregate> = [
        "sum": .sum, "avg": .average, "min": .min, "max": .max,
    ]

    private let key: String
    private let summarized: [String]

    /// Nil if the command line asks for no groups.
    init?(_ arguments: Arguments) throws {
        summarized = arguments.values("summarize").flatMap { $0.split(separator: ",") }.map(String.init)
        guard let key = arguments.values("group").last else {
            if arguments.has("summarize") { throw UsageError(message: "--summarize needs --group.") }
            return nil
        }
        self.key = key
    }

    var names: [String] {
        [key, "@count"] + summarized.flatMap { path in Self.aggregates.map { "\(path).@\($0.key)" } }
    }

    /// One field for each of the names, for each group.
    func rows(of selection: Selection) throws -> [[JSON]] {
        let grouping = try Grouping(selection, by: PropertyPath(dottedWithAggregates: key))
        let paths = try summarized.map(PropertyPath.init(dottedWithAggregates:))
        return try grouping.groups.map { group in
            var values = [group.key, .int(Int64(group.count))]
            for path in paths {
                values += try Self.aggregates.map { try grouping.aggregate($0.value, of: path, forKey: group.key) }
            }
            return values.map { value in
                value.target.flatMap { selection.catalog.table($0.table)?.reference(to: $0.key) }
                    ?? JSON(value, isExact: false)
            }
        }
    }
}
