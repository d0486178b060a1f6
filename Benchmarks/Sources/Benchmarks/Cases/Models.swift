import ObjectDB
import SwiftData

/// The SwiftData API, on items like those of the basic cases.
@MainActor
struct ModelCases {
    @Model final class Record {
        #Index<Record>([\.rank])
        @Attribute(.unique) var id: Int
        var name: String
        var score: Int
        var rank: Int
        var price: Double
        var done: Bool

        init(_ row: Row) {
            id = row.id
            name = row.name
            score = row.score
            rank = row.rank
            price = row.price
            done = row.done
        }
    }

    let bench: Bench

    static func run(_ bench: Bench) throws {
        let cases = ModelCases(bench: bench)
        try cases.insert()
        guard bench.wants("models count", "models enumerate") else { return }
        let container = try cases.makeContainer(rows: bench.rows)
        if bench.wants("models count") { try cases.count(in: ModelContext(container)) }
        if bench.wants("models enumerate") { try cases.enumerate(in: ModelContext(container)) }
    }

    private func insert() throws {
        let rows = bench.rows / 10
        // Closing and counting cost SQLite a checkpoint and a scan, so neither is timed.
        var open: [SQLite] = []
        try bench.compare("models insert", target: 2) {
            try ModelContext(makeContainer(rows: rows)).fetchCount(FetchDescriptor<Record>())
        } sqlite: {
            open.append(.withItems(rows, at: bench.newFile()))
            return open[open.count - 1].integer("select total_changes()")
        }
    }

    /// The baseline here is the Realm API.
    private func count(in context: ModelContext) throws {
        let items = try Realm.withItems(bench.rows, at: bench.newFile()).objects(Item.self)
        try bench.compare("models count", target: 1.5, answer: 33175, repeats: 10) {
            try context.fetchCount(FetchDescriptor<Record>(predicate: #Predicate { $0.score < 100_000 && $0.done }))
        } sqlite: {
            items.where { $0.score < 100_000 && $0.done }.count
        }
    }

    /// The most that the heap grows by, against the 50 MB that it may.
    private func enumerate(in context: ModelContext) throws {
        let before = Bench.heap
        var peak = before
        var visited = 0
        var total = 0
        try context.enumerate(FetchDescriptor<Record>()) { record in
            total += record.name.utf8.count + record.score + (record.done ? 1 : 0)
            visited += 1
            if visited % 5000 == 0 || visited == bench.rows { peak = max(peak, Bench.heap) }
        }
        bench.check("models enumerate", visited, is: bench.rows)
        if bench.rows == 1_000_000 { bench.check("models enumerate", total, is: 500_001_011_722) }
        bench.report("models enumerate", peak - before, against: 50, target: 1, unit: "MB")
    }

    /// Saves after every 100,000 records.
    private func makeContainer(rows: Int) throws -> ModelContainer {
        let container = try ModelContainer(for: Record.self, configurations: ModelConfiguration(url: bench.newFile()))
        for start in stride(from: 0, to: rows, by: 100_000) {
            let context = ModelContext(container)
            for id in start..<min(start + 100_000, rows) { context.insert(Record(Row(id: id))) }
            try context.save()
        }
        return container
    }
}
