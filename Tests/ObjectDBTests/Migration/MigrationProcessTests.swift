import ObjectDB
import TestSupport
import Testing

private enum Old {
    final class Record: Object {
        @Persisted(primaryKey: true) var number: Int
        @Persisted var text: String
    }
}

private final class Record: Object {
    @Persisted(primaryKey: true) var number: Int
    @Persisted(indexed: true) var body: String
    @Persisted var id: UUID
}

/// Two steps, each of which adds to every text. `begin` runs when the migration has the write lock.
private func upgrade(_ path: String, begin: @escaping @Sendable () -> Void = {}) -> Realm.Configuration {
    @Sendable func extend(_ name: String, in migration: Migration) {
        migration.enumerateObjects(ofType: "Record") { old, new in new?[name] = "\(old?[name] ?? "")+" }
    }
    var configuration = Realm.Configuration(fileURL: URL(filePath: path), schemaVersion: 2, objectTypes: [Record.self])
    configuration.migrationSteps = [
        MigrationStep(version: 1, objectTypes: [Old.Record.self]) { migration, _ in
            begin()
            extend("text", in: migration)
        },
        MigrationStep(version: 2, objectTypes: [Record.self]) { migration, _ in
            migration.renameProperty(onType: "Record", from: "text", to: "body")
            extend("body", in: migration)
        },
    ]
    return configuration
}

struct MigrationProcessTests {
    private let releases: Releases
    /// Some are too long for a chunk, and so reach LMDB as soon as they are set.
    private let texts = (0..<600).map { String(repeating: "x", count: $0 % 200) }

    init() throws {
        releases = try Releases()
        try releases.start(with: Old.Record.self, texts.enumerated().map { [$0, $1] })
    }

    private func expectOneMigration() throws {
        let realm = try releases.open(2, [Record.self]) { _ in Issue.record("The file was not migrated.") }
        #expect(Array(realm.objects(Record.self).map(\.body)) == texts.map { $0 + "++" })
    }

    @Test func processesThatOpenAtOnceMigrateOnce() async throws {
        let path = releases.url.path
        await withTaskGroup { group in
            for _ in 0..<3 {
                group.addTask {
                    await #expect(processExitsWith: .success) { [path = path as String] in
                        _ = try Realm(configuration: upgrade(path) { usleep(300_000) }, queue: nil)
                    }
                }
            }
        }
        try expectOneMigration()
    }

    @Test(arguments: [false, true])
    func aProcessOnTheOldSchemaCannotWrite(erasing: Bool) async throws {
        let realm = try Realm(configuration: releases.configuration(0, [Old.Record.self]), queue: nil)
        let record = try #require(realm.object(ofType: Old.Record.self, forPrimaryKey: 1))
        await #expect(processExitsWith: .success) { [path = releases.url.path as String, erasing = erasing as Bool] in
            var configuration = upgrade(path)
            if erasing {
                configuration.migrationSteps = []
                configuration.schemaVersion = 0
                configuration.deleteRealmIfMigrationNeeded = true
            }
            try Realm.performMigration(for: configuration)
        }
        realm.refresh()
        let error = #expect(throws: Realm.Error.self) { try realm.write { record.text = "lost" } }
        #expect(error?.code == .schemaMismatch)
        #expect(error?.localizedDescription.contains(erasing ? "reset" : "migrated to schema version 2") == true)
        #expect(record.text == "x")
        if !erasing { try expectOneMigration() }
    }

    /// Each attempt may run for longer than the last, until one gets past its commit.
    @Test func aKilledMigrationLeavesTheOldFileWhole() async throws {
        var random = SeededRandom(seed: 5)
        var limit = 1
        while try schemaVersionAtURL(releases.url) == 0 {
            let records = try releases.open(0, [Old.Record.self]).objects(Old.Record.self)
            try #require(Array(records.map(\.text)) == texts)
            let delay = UInt32(limit + random.int(below: limit))
            await #expect(processExitsWith: .signal(SIGKILL)) {
                [path = releases.url.path as String, delay = delay as UInt32] in
                try Realm.performMigration(
                    for: upgrade(path) {
                        Thread.detachNewThread {
                            usleep(delay)
                            raise(SIGKILL)
                        }
                    })
                while true { pause() }
            }
            limit = max(4000, 2 * limit)
        }
        try expectOneMigration()
    }

    @Test func aFullDiskLeavesTheOldFileWhole() async throws {
        await #expect(processExitsWith: .success) { [path = releases.url.path as String] in
            let size = UInt(try Data(contentsOf: URL(filePath: path)).count)
            var limit = rlimit(rlim_cur: size + 8192, rlim_max: size + 8192)
            signal(SIGXFSZ, SIG_IGN)
            setrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
            let error = #expect(throws: Realm.Error.self) { try Realm.performMigration(for: upgrade(path)) }
            #expect(error?.code == .outOfDiskSpace)
        }
        #expect(Array(try releases.open(0, [Old.Record.self]).objects(Old.Record.self).map(\.text)) == texts)
        try Realm.performMigration(for: upgrade(releases.url.path))
        try expectOneMigration()
    }

    @Test(arguments: ["cannot be set on an old object", "after its block returned", "belongs to a migration"])
    func misuseTraps(reason: String) async throws {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            [path = releases.url.path as String, reason = reason as String] in
            nonisolated(unsafe) var escaped: MigrationObject?
            let block: MigrationBlock = { migration, _ in
                migration.enumerateObjects(ofType: "Record") { old, new in
                    if reason.hasPrefix("cannot") { old?["text"] = "" }
                    if reason.hasPrefix("belongs") { try? new?.realm?.commitWrite() }
                    escaped = old
                }
            }
            try Realm.performMigration(
                for: Realm.Configuration(
                    fileURL: URL(filePath: path), schemaVersion: 1, migrationBlock: block,
                    objectTypes: [Old.Record.self]))
            _ = escaped?["text"]
        }
        #expect(trapMessage(result).contains(reason))
    }
}
