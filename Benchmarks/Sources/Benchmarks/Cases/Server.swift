import ObjectDB

/// One of many classes, for a schema as large as a real service's. Each `Tag` makes another.
private final class Filler<Tag>: Object {
    @Persisted(primaryKey: true) var id: Int
    @Persisted(indexed: true) var name: String
    @Persisted var date: Date
    @Persisted var amounts: List<Int>

    override class func className() -> String { "Filler\(UInt(bitPattern: ObjectIdentifier(self)))" }

    static func classes(_ count: Int) -> [ObjectBase.Type] {
        count == 0 ? [] : [self] + Filler<Tag?>.classes(count - 1)
    }
}

/// What a service does, on a hundredth of the rows.
@MainActor
struct ServerCases {
    private let bench: Bench
    private let rows: Int
    private let sqlite: SQLite
    private let small: Realm
    private let large: Realm

    static func run(_ bench: Bench) throws {
        guard bench.wants("writers", "request", "reopen") else { return }
        let cases = try ServerCases(bench)
        cases.writers()
        cases.request()
        cases.reopen()
    }

    private init(_ bench: Bench) throws {
        self.bench = bench
        rows = max(64, bench.rows / 100)
        sqlite = .withItems(rows, at: bench.newFile())
        small = try .withItems(rows, at: bench.newFile())
        var configuration = try Realm.withItems(rows, at: bench.newFile()).configuration
        configuration.objectTypes = [Item.self] + Filler<Void>.classes(199)
        large = try Realm(configuration: configuration)
        for table in 0..<199 {
            sqlite.execute(
                """
                create table filler\(table)(id integer primary key, name text, date real, amounts blob);
                create index filler\(table)_name on filler\(table)(name)
                """)
        }
    }

    /// SQLite lets one connection write at a time, so it is quickest with all the commits on one.
    private func writers() {
        let update = sqlite.prepare("update item set score = score + 1 where id = ?")
        let keys = (0..<64).map { task in (0..<100).map { mix(100 * task + $0, below: rows) } }
        let configuration = small.configuration
        bench.compare("writers", target: 0.33) {
            let before: Int = small.objects(Item.self).sum(of: \.score)
            Self.inTasks(keys) { keys in
                let realm = try await Realm.open(configuration: configuration)
                for key in keys {
                    try await realm.asyncWrite { realm.object(ofType: Item.self, forPrimaryKey: key)?.score += 1 }
                }
            }
            small.refresh()
            return small.objects(Item.self).sum(of: \.score) - before
        } sqlite: {
            keys.joined().reduce(0) { total, key in
                update.run(key)
                return total + sqlite.changes
            }
        }
    }

    /// SQLite keeps its connection and its statements, as a pool would.
    private func request() {
        let select = sqlite.prepare("select score from item where id = ?")
        let update = sqlite.prepare("update item set score = ? where id = ?")
        let keys = (0..<500).map { mix($0 + 7, below: rows) }
        let configuration = large.configuration
        bench.compare("request", target: nil) {
            let before: Int = large.objects(Item.self).sum(of: \.score)
            Self.inTasks([keys]) { keys in
                for key in keys { try Self.edit(key, in: configuration) }
            }
            large.refresh()
            return large.objects(Item.self).sum(of: \.score) - before
        } sqlite: {
            for key in keys { sqlite.transaction { update.run(select.integer(key) + 1, key) } }
            return keys.count
        }
    }

    /// Opening and freezing with 200 classes, against the same with one.
    private func reopen() {
        guard bench.wants("reopen") else { return }
        var best = [Double.infinity, .infinity]
        for _ in 0..<Bench.repeats {
            for (place, configuration) in [large.configuration, small.configuration].enumerated() {
                let run = Bench.time {
                    Self.inTasks([Array(0..<2000)]) { keys in
                        for _ in keys { try Self.openAndFreeze(configuration) }
                    }
                }
                best[place] = min(best[place], run.milliseconds)
            }
        }
        bench.report("reopen", best[0], against: best[1], target: 1.5)
    }

    private nonisolated static func edit(_ key: Int, in configuration: Realm.Configuration) throws {
        let realm = try Realm(configuration: configuration)
        try realm.write { realm.object(ofType: Item.self, forPrimaryKey: key)?.score += 1 }
    }

    private nonisolated static func openAndFreeze(_ configuration: Realm.Configuration) throws {
        if try Realm(configuration: configuration).objects(Item.self).freeze().isEmpty { fail("reopen found no items") }
    }

    /// Runs a task for each share of the keys, and waits for them all.
    private nonisolated static func inTasks(_ shares: [[Int]], _ work: @escaping @Sendable ([Int]) async throws -> Void)
    {
        let running = DispatchGroup()
        for keys in shares {
            running.enter()
            Task.detached {
                do { try await work(keys) } catch { fail("\(error)") }
                running.leave()
            }
        }
        running.wait()
    }
}
