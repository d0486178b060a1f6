import ObjectDB
import Synchronization
import TestSupport
import Testing

/// What observers and Realms hold on to, and what becomes of them when something around them ends.
@Suite(.timeLimit(.minutes(10))) struct ObserverLifetimeTests {
    private actor Listener {}

    private final class Latest: Sendable {
        let stock = Atomic(-1)

        func record(_ change: RealmCollectionChange<Results<Depot.Item>>) {
            if case .initial(let items) = change { stock.store(items[0].stock, ordering: .relaxed) }
            if case .update(let items, _, _, _) = change { stock.store(items[0].stock, ordering: .relaxed) }
        }

        func reach(_ goal: Int) async throws {
            try await Depot.eventually { stock.load(ordering: .relaxed) == goal }
        }
    }

    /// It runs in a process of its own, where other tests cannot keep the observer from its turn.
    @Test(arguments: [true, false]) func anIdleObserverLetsTheFileReuseSpace(onQueue: Bool) async {
        let result = await #expect(processExitsWith: .success, observing: [\.standardOutputContent]) { [onQueue] in
            let commits = ProcessInfo.processInfo.environment["OBJECTDB_IDLE_COMMITS"].flatMap(Int.init) ?? 400
            let (fixture, latest, listener) = (try Depot.fixture(), Latest(), Listener())
            let token: NotificationToken
            if onQueue {
                token = try fixture.open().objects(Depot.Item.self).observe(on: DispatchQueue(label: "idle")) {
                    latest.record($0)
                }
            } else {
                token = try await fixture.open().objects(Depot.Item.self).observe(on: listener) { latest.record($1) }
            }
            try await latest.reach(0)
            try await onNewThread { try Depot.restock(fixture.url, times: commits) }
            try await latest.reach(commits)
            print(fileSize(fixture.url.path), terminator: "")
            withExtendedLifetime((token, listener, fixture)) {}
        }
        let size = Int(String(decoding: result?.standardOutputContent ?? [], as: UTF8.self)) ?? -1
        #expect((1..<5_000_000).contains(size))
    }

    @Test func anObservationEndsWithItsActor() async throws {
        let fixture = try Depot.fixture()
        let token = try await fixture.open().objects(Depot.Item.self).observe(on: Listener()) { _, _ in }
        var limited = fixture.configuration
        limited.maximumNumberOfActiveVersions = 2
        try await Depot.eventually { [limited] in
            let realm = try? Realm(configuration: limited)
            return (0..<4).allSatisfy { _ in (try? realm?.write { realm?.item.stock += 1 }) != nil }
        }
        #expect(!token.invalidate())
    }

    @Test func observersOutliveTheInvalidationOfTheirRealm() async throws {
        try await Kennel.run { k throws in
            k.watch(k.dogs[0])
            k.tokens.append(
                k.person.dogs.observe {
                    if case .update(let dogs, _, _, _) = $0 { k.log.append(dogs.isInvalidated ? "gone" : dogs[0].name) }
                })
            k.tokens.append(
                k.person.scores.observe {
                    if case .update(let map, _, _, _) = $0 { k.log.append(map.isInvalidated ? "gone" : map.keys[0]) }
                })
            k.tokens.append(k.realm.observe { note, _ in k.log.append("\(note)") })
            _ = k.heard()
            k.realm.invalidate()
            Kennel.write(to: k.fixture) {
                $0[0].name = "z"
                $0[0].owners[0].scores["key"] = 1
            }
            #expect(k.heard() == ["name a>z", "z", "key", "didChange"])
        }
    }

    @Test func theObserversThatRemainAreCalledInOrder() async throws {
        try await Kennel.run { k throws in
            let dogs = k.dogs
            k.tokens = (0..<3000).map { number in dogs.observe { _ in k.log.append("\(number)") } }
            let (kept, leaving) = (stride(from: 0, to: 3000, by: 10), k.tokens.enumerated().filter { $0.0 % 10 != 0 })
            for (number, token) in leaving where number % 2 == 0 { token.invalidate() }
            let done = DispatchSemaphore(value: 0)
            Thread.detachNewThread {
                for (_, token) in leaving { token.invalidate() }
                done.signal()
            }
            done.wait()
            RunLoop.current.run(until: Date() + 0.01)
            k.watch(k.dogs[0])
            #expect(try k.heard { dogs[0].age = 9 } == kept.map { "\($0)" } + ["age ?>9"])
        }
    }

    @Test func aCallThatAWriteHeldUpComesAfterItsRollback() async throws {
        try await Kennel.run { k throws in
            k.realm.beginWrite()
            k.watch(k.dogs)
            k.person.name = "undone"
            RunLoop.current.run(until: Date() + 0.02)
            k.realm.cancelWrite()
            for _ in 0..<300 where k.log.isEmpty { _ = RunLoop.current.run(mode: .default, before: Date() + 0.01) }
            #expect(k.log == ["initial"])
        }
    }

    @Test func aThreadThatHasEndedKeepsNoDescriptors() async {
        await #expect(processExitsWith: .success) {
            let fixture = try Depot.fixture()
            let keeper = try await Depot.Keeper(fixture.configuration)
            let count: @Sendable () -> Int = {
                try! FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").count
            }
            let before = count()
            for _ in 0..<20 { try await onNewThread { _ = try fixture.open() } }
            try await Depot.eventually { count() < before + 15 }
            withExtendedLifetime(keeper) {}
        }
    }

    @Test func aRunLoopThatNeverTurnsCollectsNothing() async {
        await #expect(processExitsWith: .success) {
            let fixture = try Depot.fixture()
            let keeper = try await Depot.Keeper(fixture.configuration)
            let growth = try await onNewThread {
                // The first measuring itself makes the runtime allocate type metadata, 16 KB at a time.
                let sizes = try (0..<3).map { _ in
                    for _ in 0..<200 { _ = try fixture.open() }
                    return allocatedBytes()
                }
                return sizes[2] - sizes[1]
            }
            #expect(growth < 10_000)
            withExtendedLifetime(keeper) {}
        }
    }

    @Test func aCancelledTaskObservesNothing() async throws {
        let wereLive = try await Task {
            let realm = try Depot.realm()
            withUnsafeCurrentTask { $0?.cancel() }
            let tokens = [
                await realm.objects(Depot.Item.self).observe(on: MainActor.shared) { _, _ in Issue.record() },
                await realm.item.observe(on: MainActor.shared) { _, _ in Issue.record() },
            ]
            return tokens.map { $0.invalidate() }
        }.value
        #expect(wereLive == [false, false])
    }
}
