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

    @Model final class Log {
        @Relationship(deleteRule: .cascade, inverse: \Entry.log) var entries: [Entry] = []

        init() {}
    }

    @Model final class Entry {
        var number: Int
        var log: Log?

        init(_ number: Int) { self.number = number }
    }

    let bench: Bench

    static func run(_ bench: Bench) throws {
        let cases = ModelCases(bench: bench)
        try cases.insert()
        try cases.findOrInsert()
        try cases.append()
        if bench.wants("models fetch") { try cases.fetch() }
        guard bench.wants("models count", "models enumerate") else { return }
        let container = try cases.makeContainer(rows: bench.rows)
        if bench.wants("models count") { try cases.count(in: ModelContext(container)) }
        if bench.wants("models enumerate") { try cases.enumerate(in: ModelContext(container)) }
    }

    private func insert() throws {
        let rows = bench.rows / 10
        // Closing and counting cost SQLite a checkpoint and a scan, so neither is timed.
        var open: [SQLite] = []
        try bench.compare("models insert", target: 1.5) {
            try ModelContext(makeContainer(rows: rows)).fetchCount(FetchDescriptor<Record>())
        } sqlite: {
            open.append(.withItems(rows, at: bench.newFile()))
            return open[open.count - 1].integer("select total_changes()")
        }
    }

    /// One key in ten has been seen before.
    private func findOrInsert() throws {
        let keys = (0..<bench.rows / 10).map { $0 % 10 == 9 ? $0 / 2 : $0 }
        var open: [SQLite] = []
        try bench.compare("models find or insert", target: 5) {
            let context = ModelContext(try makeContainer(rows: 0))
            var found = 0
            for id in keys {
                if try context.fetch(FetchDescriptor<Record>(predicate: #Predicate { $0.id == id })).isEmpty {
                    context.insert(Record(Row(id: id)))
                } else {
                    found += 1
                }
            }
            try context.save()
            return found
        } sqlite: {
            let database = SQLite.withItems(0, at: bench.newFile())
            open.append(database)
            let find = database.prepare("select 1, name, score, rank, price, done from item where id = ?")
            let insert = database.prepare("insert into item values (?, ?, ?, ?, ?, ?)")
            return database.transaction {
                keys.count { id in
                    guard find.integer(id) == 0 else { return true }
                    insert.run(Row(id: id))
                    return false
                }
            }
        }
    }

    private func append() throws {
        let count = bench.rows / 10
        var open: [SQLite] = []
        try bench.compare("models append", target: 3) {
            let context = ModelContext(try ModelContainer(for: Log.self, configurations: .init(url: bench.newFile())))
            let log = Log()
            context.insert(log)
            for number in 0..<count { log.entries.append(Entry(number)) }
            try context.save()
            return log.entries.count
        } sqlite: {
            let database = SQLite(bench.newFile())
            open.append(database)
            database.execute(
                """
                create table logs (id integer primary key);
                create table entries (id integer primary key, number integer, log integer, position integer);
                create index entries_of_log on entries (log, position)
                """)
            let insert = database.prepare("insert into entries (number, log, position) values (?, 1, ?)")
            database.transaction {
                database.execute("insert into logs values (1)")
                for number in 0..<count { insert.run(number, number) }
            }
            return database.integer("select total_changes()") - 1
        }
    }

    /// Both sides read every column.
    private func fetch() throws {
        let rows = bench.rows / 10
        let container = try makeContainer(rows: rows)
        let database = SQLite.withItems(rows, at: bench.newFile())
        let select = database.prepare("select id, name, score, rank, price, done from item")
        try bench.compare("models fetch", target: 4) {
            var total = 0
            for record in try ModelContext(container).fetch(FetchDescriptor<Record>()) {
                total += record.id + record.name.utf8.count + record.score + record.rank + Int(record.price)
                total += record.done ? 1 : 0
            }
            return total
        } sqlite: {
            var total = 0
            while select.step() {
                total += select[0] + select.byteCount(1) + select[2] + select[3] + select[4] + select[5]
            }
            return total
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
