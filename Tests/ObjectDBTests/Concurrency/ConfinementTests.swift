import ObjectDB
import ObjectDBCore
import Synchronization
import TestSupport
import Testing

@Suite struct ConfinementTests {
    @Test func queueRealmIsSharedAndRefreshesByItself() async throws {
        let fixture = try Depot.fixture()
        let queue = DispatchQueue(label: "shop")
        let open: @Sendable () throws -> Realm = { try Realm(configuration: fixture.configuration, queue: queue) }
        let realm = try queue.sync { Smuggled(try open()) }
        #expect(try queue.sync { try open() == realm.value })
        try await onNewThread { try Depot.restock(fixture.url) }
        try await Depot.eventually { queue.sync { realm.value.item.stock == 1 } }
        #expect(DispatchQueue(label: "child", target: queue).sync { realm.value.item.stock } == 1)
    }

    @Test func autorefreshCanBeTurnedOffAndOn() async throws {
        let fixture = try Depot.fixture()
        let keeper = try await Depot.Keeper(fixture.configuration)
        await keeper.run { realm, _ in realm.autorefresh = false }
        try await onNewThread { try Depot.restock(fixture.url) }
        try await Task.sleep(for: .milliseconds(30))
        #expect(await keeper.stock == 0)
        await keeper.run { realm, _ in realm.autorefresh = true }
        try await Depot.eventually { await keeper.stock == 1 }
    }

    @Test func threadRealmRefreshesOnlyWhileItsRunLoopTurns() async throws {
        let fixture = try Depot.fixture()
        let stocks = try await onNewThread {
            let realm = try fixture.open()
            let done = DispatchSemaphore(value: 0)
            Thread {
                try? Depot.restock(fixture.url)
                done.signal()
            }.start()
            done.wait()
            let stale = realm.item.stock
            for _ in 0..<1000 where realm.item.stock == 0 { RunLoop.current.run(until: Date() + 0.01) }
            return [stale, realm.item.stock]
        }
        #expect(stocks == [0, 1])
    }

    @MainActor @Test func mainAndActorRealmsFollowAnotherProcessWithNoRunLoop() async throws {
        let fixture = try Depot.fixture()
        let main = Smuggled(try await Realm(configuration: fixture.configuration))
        #expect(try fixture.open() == main.value)
        let keeper = try await Depot.Keeper(fixture.configuration)
        await #expect(processExitsWith: .success) { [url = fixture.url as URL] in try Depot.restock(url, times: 3) }
        try await Depot.eventually { await keeper.stock == 3 }
        try await Depot.eventually { await MainActor.run { main.value.item.stock == 3 } }
        withExtendedLifetime(fixture) {}
    }

    @Test func realmDoesNotKeepItsActorAlive() async throws {
        let fixture = try Depot.fixture()
        var owner: Depot.Keeper? = try await Depot.Keeper(fixture.configuration)
        weak let keeper = owner
        owner = nil
        try await Depot.eventually { keeper == nil }
    }

    @Test func asyncOpenGivesARealmForItsQueue() async throws {
        let fixture = try Depot.fixture()
        let count = await withCheckedContinuation { continuation in
            Realm.asyncOpen(configuration: fixture.configuration, callbackQueue: DispatchQueue(label: "open")) {
                continuation.resume(returning: try? $0.get().objects(Depot.Item.self).count)
            }
        }
        #expect(count == 1)
        withExtendedLifetime(fixture) {}
    }

    @Test func writeMaySpanAnAwait() async throws {
        let fixture = try Depot.fixture()
        let realm = try await Realm.open(configuration: fixture.configuration)
        realm.beginWrite()
        realm.item.stock = 5
        try await Task.sleep(for: .milliseconds(5))
        try realm.commitWrite()
        try await onNewThread { try Depot.restock(fixture.url) }
        #expect(await realm.asyncRefresh())
        #expect(realm.item.stock == 6)
    }

    @Test func secondWriteThroughAnotherHandleThrows() async throws {
        let fixture = try Depot.fixture()
        try await Depot.Keeper(fixture.configuration).run { realm, _ in
            realm.beginWrite()
            expectError(.fail, mentioning: "another handle") { try Depot.restock(fixture.url) }
            realm.cancelWrite()
        }
    }

    @Test func idleActorRealmLetsTheFileReuseSpace() async throws {
        let commits = ProcessInfo.processInfo.environment["OBJECTDB_IDLE_COMMITS"].flatMap(Int.init) ?? 400
        let fixture = try Depot.fixture()
        let keeper = try await Depot.Keeper(fixture.configuration)
        try await onNewThread {
            // Other tests keep the cooperative pool busy, so the writer lets the actor have a turn now and then.
            for _ in 0..<commits / 100 {
                try Depot.restock(fixture.url, times: 100)
                let turn = DispatchSemaphore(value: 0)
                Task { await keeper.run { _, _ in _ = turn.signal() } }
                turn.wait()
            }
        }
        try await Depot.eventually { await keeper.stock == commits }
        #expect(try Data(contentsOf: fixture.url).count < 5_000_000)
    }

    @Test func anOldReaderThatCannotBeRebasedIsLoggedOnce() async {
        await #expect(processExitsWith: .success) {
            let messages = Mutex<[String]>([])
            Logger.shared = Logger(level: .error) { _, message in messages.withLock { $0.append(message) } }
            Logger.shared.level = .warn
            let realm = try Depot.realm()
            let pinned = try Session(
                database: Database.open(.memory(name: realm.configuration.inMemoryIdentifier!), creating: false))
            for _ in 0..<1000 { try realm.write { realm.item.stock += 1 } }
            #expect(pinned.isBehind)
            #expect(messages.withLock { $0.count == 1 && $0[0].contains("commits behind") })
        }
    }

    @Test func refusedRefreshIsLoggedOnce() async {
        await #expect(processExitsWith: .success) {
            let messages = Mutex<[String]>([])
            Logger.shared = Logger(level: .error) { _, message in messages.withLock { $0.append(message) } }
            let fixture = try Depot.fixture()
            let realm = try fixture.open()
            var newer = fixture.configuration
            newer.schemaVersion = 2
            _ = try await Realm.open(configuration: newer)
            #expect(!realm.refresh() && !realm.refresh())
            #expect(messages.withLock { $0.count == 1 && $0[0].contains("migrated") })
        }
    }
}
