import ObjectDB

private enum Renamed {
    final class Item: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var name: String
        @Persisted var score: Int
        @Persisted(indexed: true) var position: Int
        @Persisted var price: Double
        @Persisted var done: Bool
    }
}

private enum Extended {
    final class Item: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var name: String
        @Persisted var score: Int
        @Persisted(indexed: true) var rank: Int
        @Persisted var price: Double
        @Persisted var done: Bool
        @Persisted var stock: Int = 7
    }
}

/// A file of items that goes from one schema version to the next.
private final class Releases {
    private let url: URL
    private var version: UInt64 = 0

    init(rows: Int, at url: URL) throws {
        self.url = url
        // A copy has no free pages, so it grows by whatever a write dirties.
        try Realm.withItems(rows, at: url.appendingPathExtension("original")).writeCopy(toFile: url)
    }

    /// Opens the file, which is closed, and migrates it.
    @discardableResult
    func upgrade(to type: Object.Type, _ block: MigrationBlock? = nil) throws -> Realm {
        version += 1
        return try Realm(
            configuration: Realm.Configuration(
                fileURL: url, schemaVersion: version, migrationBlock: block, objectTypes: [type]))
    }
}

/// Each time is that of opening the file, migrating it and committing.
@MainActor
struct MigrationCases {
    private let bench: Bench
    private let large: Releases

    static func run(_ bench: Bench) throws {
        guard bench.wants("migrate rename", "migrate add", "migrate rewrite", "migrate heap") else { return }
        let cases = MigrationCases(bench: bench, large: try Releases(rows: bench.rows, at: bench.newFile()))
        try cases.changeSchema()
        try cases.rewrite()
        try cases.measureHeap()
    }

    /// The baseline is the same change to 1,000 rows.
    private func changeSchema() throws {
        let small = try Releases(rows: 1000, at: bench.newFile())
        func compare(_ name: String, _ change: (Releases, _ rows: Int) throws -> Double) throws {
            guard bench.wants(name) else { return }
            let times: [(large: Double, small: Double)] = try (0..<10).map { _ in
                (try change(large, bench.rows), try change(small, 1000))
            }
            bench.report(name, times.map(\.large).min() ?? 0, against: times.map(\.small).min() ?? 0, target: 2)
        }
        try compare("migrate rename") { file, rows in
            defer { _ = try? file.upgrade(to: Item.self, Self.renaming("position", to: "rank")) }
            let run = try Bench.time {
                try file.upgrade(to: Renamed.Item.self, Self.renaming("rank", to: "position"))
            }
            let last = run.result.object(ofType: Renamed.Item.self, forPrimaryKey: rows - 1)
            bench.check("migrate rename", last?.position ?? -1, is: Row(id: rows - 1).rank)
            return run.milliseconds
        }
        try compare("migrate add") { file, rows in
            defer { _ = try? file.upgrade(to: Item.self) }
            let run = try Bench.time { try file.upgrade(to: Extended.Item.self) }
            bench.check("migrate add", run.result.objects(Extended.Item.self).sum(of: \.stock), is: 7 * rows)
            return run.milliseconds
        }
    }

    /// The baseline is SQLite's `update` case.
    private func rewrite() throws {
        guard bench.wants("migrate rewrite") else { return }
        let sqlite: SQLite = .withItems(bench.rows, at: bench.newFile())
        try bench.compare("migrate rewrite", target: 2) {
            try large.upgrade(to: Item.self, Self.raiseScores).objects(Item.self).count
        } sqlite: {
            sqlite.raiseScores(of: bench.rows)
        }
        let total = try large.upgrade(to: Item.self).objects(Item.self).sum(of: \.score)
        bench.check("migrate rewrite", total, is: sqlite.integer("select sum(score) from item"))
    }

    /// The baseline is the write buffer and LMDB's dirty pages.
    private func measureHeap() throws {
        guard bench.wants("migrate heap") else { return }
        let url = bench.newFile()
        let file = try Releases(rows: bench.rows, at: url)
        let before = Bench.megabytes(of: url)
        let peak = try Bench.peakHeap { try file.upgrade(to: Item.self, Self.raiseScores) }
        let allowed = Double(32 << 20) / 1e6 + Bench.megabytes(of: url) - before
        bench.report("migrate heap", peak, against: allowed, target: 1, unit: "MB")
    }

    private static func renaming(_ oldName: String, to newName: String) -> MigrationBlock {
        { migration, _ in migration.renameProperty(onType: "Item", from: oldName, to: newName) }
    }

    private static let raiseScores: MigrationBlock = { migration, _ in
        migration.enumerateObjects(ofType: "Item") { old, new in new?["score"] = (old?["score"] as? Int ?? 0) + 1 }
    }
}
