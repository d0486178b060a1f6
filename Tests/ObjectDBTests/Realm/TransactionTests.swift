import ObjectDB
import TestSupport
import Testing

@Suite struct TransactionTests {
    final class Counter: Object {
        @Persisted var value: Int
        @Persisted var padding: String
    }

    static func increment(at url: URL, times: Int) throws {
        let realm = try Realm(configuration: Realm.Configuration(fileURL: url, objectTypes: [Counter.self]))
        for _ in 0..<times {
            try realm.write { (realm.objects(Counter.self).first ?? realm.create(Counter.self)).value += 1 }
        }
    }

    /// They also race to create the file, and close and reopen it as they go.
    @Test func eightThreadsAndFourProcessesLoseNoIncrement() async throws {
        let fixture = try Fixture(Counter.self)
        let url = fixture.url
        try await withThrowingTaskGroup(of: Void.self) { group in
            for _ in 0..<4 {
                group.addTask {
                    await #expect(processExitsWith: .success) { [url = url as URL] in
                        for _ in 0..<5 { try TransactionTests.increment(at: url, times: 20) }
                    }
                }
            }
            for _ in 0..<8 {
                group.addTask { try await onNewThread { for _ in 0..<5 { try Self.increment(at: url, times: 20) } } }
            }
            try await group.waitForAll()
        }
        #expect(try Array(fixture.open().objects(Counter.self).map(\.value)) == [1200])
    }

    @Test func aReaderStaysOnItsVersionUntilItRefreshesOrWrites() async throws {
        let fixture = try Fixture(Counter.self)
        let realm = try fixture.open()
        let counters = realm.objects(Counter.self)
        try await onNewThread { try Self.increment(at: fixture.url, times: 1) }
        #expect(try counters.isEmpty && fixture.open() == realm)
        #expect(realm.refresh() && !realm.refresh() && counters[0].value == 1)
        try await onNewThread { try Self.increment(at: fixture.url, times: 1) }
        #expect(try realm.write { counters[0].value } == 2)
    }

    @Test func anOpenWriteIsSeenOnlyByItsRealmAndMayEndOnAnotherThread() async throws {
        let fixture = try Fixture(Counter.self)
        let realm = try fixture.open()
        realm.beginWrite()
        realm.create(Counter.self)
        for _ in 0..<20 { #expect(try await onNewThread { try fixture.open().isEmpty }) }
        #expect(realm.isInWriteTransaction && !realm.isEmpty && !realm.refresh())
        try realm.commitWrite()
        try await onNewThread { try Self.increment(at: fixture.url, times: 1) }
        #expect(realm.refresh() && realm.objects(Counter.self).count == 1)
    }

    @Test func aThrowingBlockRollsBackAndRethrows() throws {
        let realm = try makeRealm(Counter.self)
        let counter = try realm.write { realm.create(Counter.self, value: [1]) }
        #expect(throws: CancellationError.self) {
            try realm.write {
                counter.value = 2
                throw CancellationError()
            }
        }
        #expect(counter.value == 1 && !realm.isInWriteTransaction)
    }

    @Test func aBlockMayEndItsOwnWrite() throws {
        let realm = try makeRealm(Counter.self)
        try realm.write {
            realm.create(Counter.self, value: [1])
            try realm.commitWrite()
            realm.beginWrite()
            realm.create(Counter.self, value: [2])
            realm.cancelWrite()
        }
        #expect(Array(realm.objects(Counter.self).map(\.value)) == [1])
    }

    @Test func anAbandonedWriteIsRolledBackAndFreesTheLock() throws {
        let fixture = try Fixture(Counter.self)
        do {
            let realm = try fixture.open()
            realm.beginWrite()
            realm.create(Counter.self, value: [5])
        }
        try Self.increment(at: fixture.url, times: 1)
        #expect(try Array(fixture.open().objects(Counter.self).map(\.value)) == [1])
    }

    /// Overwritten strings stay in the write buffer until it is flushed, so this outgrows it.
    @Test func aWriteBiggerThanTheBufferStillCommitsOrRollsBackWhole() throws {
        let realm = try makeRealm(Counter.self)
        let counter = try realm.write { realm.create(Counter.self) }
        let padding = String(repeating: "x", count: 120)
        for commits in [false, true] {
            realm.beginWrite()
            let added = realm.create(Counter.self, value: [7])
            for value in 1...300_000 {
                counter.padding = padding
                if value % 1000 == 0 { counter.value += 1 }
            }
            #expect(counter.value == 300 && added.value == 7)
            if commits { try realm.commitWrite() } else { realm.cancelWrite() }
            #expect(counter.value == (commits ? 300 : 0) && added.isInvalidated != commits)
        }
    }
}
