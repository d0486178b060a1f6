import ObjectDB
import Synchronization
import Testing

private enum Old {
    final class Entry: Object {
        @Persisted var count: Int
    }
}

private final class Entry: Object {
    @Persisted var count: Int
    @Persisted var twice: Int
}

/// What a migration's callbacks were called with.
private final class Calls<Call: Sendable>: Sendable {
    private let calls = Mutex<[Call]>([])

    var all: [Call] { calls.withLock { $0 } }

    func add(_ call: Call) { calls.withLock { $0.append(call) } }
}

struct MigrationOpeningTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
    }

    @Test func theBlockRunsOnceAndOnlyForAnOlderFile() throws {
        let calls = Calls<UInt64>()
        for version: UInt64 in [3, 3, 5, 5] {
            try Realm.performMigration(for: releases.configuration(version, [Entry.self]) { calls.add($1) })
        }
        #expect(calls.all == [3])
        #expect(#expect(throws: Realm.Error.self) { _ = try releases.open(4, [Entry.self]) }?.code == .fail)
        let mismatch = #expect(throws: Realm.Error.self) { _ = try releases.open(5, [Old.Entry.self]) }
        #expect(mismatch?.code == .schemaMismatch)
        #expect(mismatch?.localizedDescription.contains("'Entry.twice' has been removed") == true)
    }

    @Test func eachStepSeesTheOneBeforeAndTheBlockRunsLast() throws {
        try releases.start(with: Old.Entry.self, [[1]])
        let calls = Calls<UInt64>()
        let double: MigrationBlock = { migration, stored in
            calls.add(stored)
            migration.create("Entry", value: [1])
            migration.enumerateObjects(ofType: "Entry") { old, new in new?["count"] = 2 * (old?["count"] as? Int ?? 0) }
        }
        var configuration = releases.configuration(9, [Entry.self], double)
        configuration.migrationSteps = [0, 2, 5].map {
            MigrationStep(version: $0, objectTypes: [Old.Entry.self], block: double)
        }
        #expect(Array(try Realm(configuration: configuration).objects(Entry.self).map(\.count)) == [8, 4, 2, 1])
        #expect(calls.all == [0, 2, 5])
    }

    @Test(arguments: [([2, 1], "ascending"), ([1, 3], "beyond"), ([2], "'Entry.twice' has been added")])
    func faultyStepsAreRefused(versions: [UInt64], reason: String) throws {
        try releases.start(with: Old.Entry.self, [[1]])
        var configuration = releases.configuration(2, [Entry.self])
        configuration.migrationSteps = versions.map { MigrationStep(version: $0, objectTypes: [Old.Entry.self]) }
        let error = #expect(throws: Realm.Error.self) { _ = try Realm(configuration: configuration) }
        #expect(error?.localizedDescription.contains(reason) == true)
        #expect(try schemaVersionAtURL(releases.url) == 0)
    }

    @Test func progressRisesToOne() throws {
        try releases.start(with: Old.Entry.self, (0..<1200).map { [$0] })
        let calls = Calls<Migration.Progress>()
        let visit: MigrationBlock = { migration, _ in
            for _ in 0..<2 { migration.enumerateObjects(ofType: "Entry") { _, _ in } }
        }
        var configuration = releases.configuration(2, [Entry.self], visit)
        configuration.migrationSteps = [MigrationStep(version: 1, objectTypes: [Old.Entry.self], block: visit)]
        configuration.migrationProgress = { calls.add($0) }
        for _ in 0..<2 { try Realm.performMigration(for: configuration) }
        let fractions = calls.all.map(\.fractionCompleted)
        #expect(fractions == fractions.sorted() && Set(fractions).count > 6)
        #expect(fractions.first == 0 && fractions.firstIndex(of: 1) == fractions.count - 1)
        #expect(calls.all.first?.version == 1 && calls.all.last?.version == 2)
    }

    @Test(arguments: [(1, false, 1), (1, true, 0), (0, false, 0), (2, false, 0)] as [(UInt64, Bool, Int)])
    func aFileThatDoesNotFitCanBeEmptied(version: UInt64, isChanged: Bool, remaining: Int) throws {
        try releases.write(1, [Old.Entry.self]) { $0.add(Old.Entry()) }
        var configuration = releases.configuration(version, [isChanged ? Entry.self : Old.Entry.self]) { _, _ in
            Issue.record("The block ran.")
        }
        configuration.deleteRealmIfMigrationNeeded = true
        #expect(try Realm(configuration: configuration).isEmpty == (remaining == 0))
        #expect(try schemaVersionAtURL(releases.url) == version)
    }

    @Test func aSeedIsCopiedOnceAndMigrated() throws {
        let seed = try Releases()
        var configuration = releases.configuration(1, [Entry.self])
        configuration.seedFilePath = seed.url
        #expect(
            #expect(throws: Realm.Error.self) { _ = try Realm(configuration: configuration) }?.code == .fileNotFound)
        #expect(!FileManager.default.fileExists(atPath: releases.url.path))

        try seed.start(with: Old.Entry.self, [[7]])
        for count in 1...2 {
            let realm = try Realm(configuration: configuration)
            #expect(realm.objects(Entry.self).count == count && realm.objects(Entry.self).first?.count == 7)
            try realm.write { realm.add(Entry()) }
        }
        #expect(try schemaVersionAtURL(seed.url) == 0)
    }
}
