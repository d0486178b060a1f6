import ObjectDB
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(10))) struct NotificationTimingTests {
    typealias Dog = Kennel.Dog

    @Test func callsComeLaterAndMerge() async throws {
        try await Kennel.run { k throws in
            k.watch(k.dogs)
            k.tokens.append(k.realm.observe { note, _ in k.log.append("\(note)") })
            #expect(k.log.isEmpty)
            try k.realm.write { k.dogs[0].age = 5 }
            #expect(k.log == ["initial", "didChange"])
            #expect(k.heard().last == "-[] +[] ~[0]")
            Kennel.write(to: k.fixture) { $0.realm!.create(Dog.self) }
            Kennel.write(to: k.fixture) { $0.realm!.delete($0[3]) }
            #expect(k.heard() == ["didChange"])
            #expect(k.tokens.map { $0.invalidate() } == [true, true])
            #expect(try k.heard { k.dogs[0].age = 6 } == [])
        }
    }

    @Test func aCallbackMayWrite() async throws {
        try await Kennel.run { k throws in
            let dogs = k.dogs
            k.tokens.append(
                dogs.observe { _ in
                    #expect(!k.realm.refresh())
                    if dogs.count == 3 { try? k.realm.write { k.realm.delete(dogs[0]) } }
                })
            k.watch(dogs)
            #expect(k.heard() + k.heard() == ["initial", "-[0] +[] ~[]"])
        }
    }

    @Test func withoutNotifyingHidesExactlyOneCommit() async throws {
        try await Kennel.run { k throws in
            let dogs = k.dogs
            k.watch(dogs)
            k.watch(dogs)
            k.watch(dogs[1])
            _ = k.heard()
            try k.realm.write(withoutNotifying: [k.tokens[0], k.tokens[2]]) {
                dogs[1].age = 8
                k.realm.delete(dogs[0])
            }
            Kennel.write(to: k.fixture) { $0[1].age = 9 }
            #expect(k.heard() == ["-[] +[] ~[1]", "-[0] +[] ~[1, 2]"])
        }
    }

    @Test func aRunLoopDeliversAndAsksForARefresh() async throws {
        try await Kennel.run { k throws in
            k.realm.autorefresh = false
            k.watch(k.dogs)
            k.tokens.append(k.realm.observe { note, _ in k.log.append("\(note)") })
            Kennel.write(to: k.fixture) { $0[0].age = 9 }
            for _ in 0..<300 where k.log.count < 2 { _ = RunLoop.current.run(mode: .default, before: Date() + 0.1) }
            #expect(k.heard() == ["initial", "refreshRequired", "-[] +[] ~[0]", "didChange"])
        }
    }

    @Test func queuesAndActorsGetValuesOfTheirOwn() async throws {
        actor Listener {}
        let fixture = try Kennel.makeFixture()
        let (ages, sink) = AsyncStream.makeStream(of: Int.self)
        var heard = ages.makeAsyncIterator()
        let (dogs, listener) = (try fixture.open().objects(Dog.self), Listener())
        @Sendable func report(_ change: RealmCollectionChange<Results<Dog>>) {
            if case .initial(let dogs) = change { sink.yield(dogs[0].age) }
            if case .update(let dogs, _, _, let modified) = change { sink.yield(dogs[modified[0]].age) }
        }
        var tokens = [dogs.observe(on: DispatchQueue(label: "observer"), report)]
        tokens.append(await dogs.observe(on: listener) { _, change in report(change) })
        tokens.append(await dogs.observe(on: MainActor.shared) { _, change in report(change) })
        tokens.append(
            await dogs[0].observe(keyPaths: [\Dog.age], on: listener) { _, change in
                if case .change(let dog, _) = change { sink.yield(dog.age) }
            })
        for _ in 0..<3 { #expect(await heard.next() == 1) }
        try dogs.realm?.write { dogs[0].age = 5 }
        for _ in 0..<4 { #expect(await heard.next() == 5) }
        withExtendedLifetime((tokens, listener)) {}
    }

    @Test func aTaskLoopsOverMergedChanges() async throws {
        let fixture = try Kennel.makeFixture()
        let dogs = try fixture.open().objects(Dog.self)
        let ids = Array(dogs).map(\.objectID)
        var (updates, edits) = (
            dogs.sorted(by: \.age).changes().makeAsyncIterator(), dogs[1].changes().makeAsyncIterator()
        )
        #expect(await updates.next()?.isInitial == true)
        Kennel.write(to: fixture) { $0[0].age = 9 }
        Kennel.write(to: fixture) { $0.realm!.delete($0[1]) }
        let update = try #require(await updates.next())
        #expect(update.deletedIDs == [ids[1]] && update.modifiedIDs == [ids[0]])
        #expect(update.moves.map { [$0.from, $0.to] } == [[0, 1]])
        #expect(await edits.next().map(Kennel.describe) == "deleted")
        #expect(await edits.next() == nil)
        DispatchQueue.global().asyncAfter(deadline: .now() + 0.05) { Kennel.write(to: fixture) { $0[1].name = "x" } }
        #expect(await updates.next()?.newModifications == [0])
    }

    @Test func misuseTraps() async throws {
        var result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            try await Kennel.run { k throws in
                try k.realm.write {
                    k.watch(k.dogs)
                    k.person.name = "changed"
                    k.watch(k.dogs)
                }
            }
        }
        #expect(trapMessage(result).contains("write that has changed something"))
        result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            try await Kennel.run { $0.watch($0.dogs, ["friend.colour"]) }
        }
        #expect(trapMessage(result).contains("'Dog' has no property 'colour'"))
        result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            try await Task.detached {
                let kennel = try Kennel()
                kennel.watch(kennel.dogs)
            }.value
        }
        #expect(trapMessage(result).contains("loop over changes()"))
        result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            try await Kennel.run { k throws in
                k.watch(k.dogs)
                let other = try Kennel()
                try other.realm.write(withoutNotifying: k.tokens) { other.person.name = "other" }
            }
        }
        #expect(trapMessage(result).contains("belongs to another Realm"))
    }

    @Test func theMainActorIsServedWhileItTurnsARunLoop() async {
        await #expect(processExitsWith: .success) {
            try await MainActor.run {
                let realm = try Depot.realm()
                var isWritten = false
                var stock = 0
                let token = realm.item.observe { _ in stock = realm.item.stock }
                realm.writeAsync({ realm.item.stock = 5 }, onComplete: { isWritten = $0 == nil })
                for _ in 0..<3000 where !isWritten || stock != 5 { RunLoop.current.run(until: Date() + 0.01) }
                #expect(isWritten)
                #expect(stock == 5)
                token.invalidate()
            }
        }
    }
}
