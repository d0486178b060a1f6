import ObjectDB
import TestSupport
import Testing

@Suite struct AsyncWriteTests {
    @Test func actorsTasksAndThreadsLoseNoUpdate() async throws {
        let fixture = try Depot.fixture()
        let keeper = try await Depot.Keeper(fixture.configuration)
        try await withThrowingTaskGroup(of: Void.self) { group in
            group.addTask { try await onNewThread { try Depot.restock(fixture.url, times: 15) } }
            for _ in 0..<15 {
                group.addTask {
                    try await keeper.run { realm, _ in try await realm.asyncWrite { realm.item.stock += 1 } }
                }
                group.addTask { try await keeper.run { realm, _ in try realm.write { realm.item.stock += 1 } } }
                group.addTask { try Depot.restock(fixture.url) }
                group.addTask {
                    let realm = try await Realm.open(configuration: fixture.configuration)
                    try await realm.asyncWrite { realm.item.stock += 1 }
                }
            }
            try await group.waitForAll()
        }
        #expect(try fixture.open().item.stock == 75)
    }

    @Test func waitingBlocksNoThreadAndCanBeCancelled() async throws {
        let fixture = try Depot.fixture()
        let holder = try fixture.open()
        var keepers: [Depot.Keeper] = []
        for _ in 0..<ProcessInfo.processInfo.activeProcessorCount + 4 {
            keepers.append(try await Depot.Keeper(fixture.configuration))
        }
        holder.beginWrite()
        let writes = keepers.map { keeper in
            Task { try await keeper.run { realm, _ in try await realm.asyncWrite { realm.item.stock += 1 } } }
        }
        for keeper in keepers {
            try await Depot.eventually {
                await keeper.run { realm, _ in realm.isPerformingAsynchronousWriteOperations }
            }
        }
        writes[0].cancel()
        await #expect(throws: CancellationError.self) { try await writes[0].value }
        try holder.commitWrite()
        for write in writes.dropFirst() { try await write.value }
        #expect(holder.refresh() && holder.item.stock == keepers.count - 1)
        withExtendedLifetime(fixture) {}
    }

    @Test func failedAsyncWriteRollsBack() async throws {
        let realm = try Depot.realm()
        do {
            try await realm.asyncWrite {
                realm.item.stock = 1
                realm.create(Depot.Item.self, value: [0])
            }
            Issue.record("A duplicate key was committed.")
        } catch Realm.Error.fail {}
        #expect(realm.item.stock == 0 && !realm.isInWriteTransaction)
    }

    @Test func queuedWritesRunInOrder() async throws {
        let fixture = try Depot.fixture()
        let events = try await onNewThread(inRunLoop: true) {
            let realm = try fixture.open()
            let item = realm.item
            var events: [String] = []
            realm.writeAsync({ item.tags.append("a") }, onComplete: { events.append("a \($0 == nil)") })
            try realm.cancelAsyncWrite(realm.writeAsync { item.tags.append("cancelled") })
            realm.beginAsyncWrite { item.tags.append("never committed") }
            realm.writeAsync(
                { realm.create(Depot.Item.self, value: [0]) }, onComplete: { events.append("dup \($0 == nil)") })
            realm.beginAsyncWrite {
                item.tags.append("b")
                item.stock = 3
                try? realm.cancelAsyncWrite(realm.commitAsyncWrite { _ in events.append("dropped") })
                events.append("stock \(item.stock)")
            }
            try realm.write { item.tags.append("sync") }
            for _ in 0..<3000 where realm.isPerformingAsynchronousWriteOperations {
                RunLoop.current.run(until: Date() + 0.01)
            }
            return Array(item.tags) + events
        }
        #expect(events == ["sync", "a", "b", "a true", "dup false", "stock 3"])
    }

    @Test func asyncCommitWithNoRunLoopCompletesAndLetsGoOfItsVersion() async throws {
        let fixture = try Depot.fixture()
        let isComplete = try await onNewThread {
            let realm = try fixture.open()
            var isComplete = false
            realm.beginWrite()
            realm.item.stock = 1
            realm.commitAsyncWrite { isComplete = $0 == nil }
            return isComplete
        }
        var limited = fixture.configuration
        limited.maximumNumberOfActiveVersions = 2
        let realm = try await Realm.open(configuration: limited)
        for _ in 0..<4 { try realm.write { realm.item.stock += 1 } }
        #expect(isComplete && realm.item.stock == 5)
    }

    @Test func queuedWriteOutlivesItsActor() async throws {
        let fixture = try Depot.fixture()
        try await Depot.Keeper(fixture.configuration).run { realm, _ in _ = realm.writeAsync { realm.item.stock = 9 } }
        try await Depot.eventually { (try? fixture.open().item.stock) == 9 }
    }
}
