import ObjectDB
import TestSupport
import Testing

/// Many things at once, chiefly for Thread Sanitizer to watch.
@Suite(.timeLimit(.minutes(10))) struct ChurnTests {
    private actor Listener {}

    @Test func observersAndFrozenCopiesComeAndGoWhileOthersWrite() async throws {
        let fixture = try Depot.fixture()
        let keeper = try await Depot.Keeper(fixture.configuration)
        let rounds = 20
        try await withThrowingTaskGroup(of: Void.self) { group in
            group.addTask { try await onNewThread { try Self.writeAndObserve(fixture, rounds: rounds) } }
            group.addTask { try await onNewThread { try Self.writeAndObserve(fixture, rounds: rounds) } }
            group.addTask {
                for _ in 0..<rounds {
                    try await keeper.run { realm, _ in
                        try await realm.asyncWrite { Self.restock(realm.item) }
                        realm.writeAsync { Self.restock(realm.item) }
                        realm.invalidate()
                    }
                }
            }
            group.addTask {
                let listener = Listener()
                for _ in 0..<rounds {
                    let token = try await fixture.open().objects(Depot.Item.self).observe(on: listener) {
                        Self.check($1)
                    }
                    try await Task.sleep(for: .milliseconds(1))
                    token.invalidate()
                }
            }
            group.addTask {
                for await update in try fixture.open().objects(Depot.Item.self).changes() {
                    if update.collection[0].stock == 4 * rounds { break }
                }
            }
            try await group.waitForAll()
        }
        #expect(try fixture.open().item.tags.count == 4 * rounds)
    }

    private static let queue = DispatchQueue(label: "observers")

    private static func writeAndObserve(_ fixture: Fixture, rounds: Int) throws {
        let realm = try fixture.open()
        let (item, items) = (realm.item, realm.objects(Depot.Item.self).sorted(by: \.stock))
        let readers = DispatchGroup()
        for _ in 0..<rounds {
            let tokens = [
                items.observe(on: queue) { check($0) }, items.observe { check($0) },
                item.tags.observe(on: queue) { _ in },
                item.observe(on: queue) { _ in }, items.sectioned(by: \.stock).observe(on: queue) { _ in },
            ]
            let (frozen, live) = (Smuggled(item.freeze()), Smuggled(item))
            DispatchQueue.global().async(group: readers) {
                #expect(frozen.value.stock == frozen.value.tags.count && !live.value.isInvalidated)
            }
            try realm.write { restock(item) }
            DispatchQueue.global().async(group: readers) { for token in tokens { token.invalidate() } }
        }
        readers.wait()
    }

    private static func restock(_ item: Depot.Item) {
        item.stock += 1
        item.tags.append("delivery")
    }

    private static func check(_ change: RealmCollectionChange<Results<Depot.Item>>) {
        guard case .update(let items, let deletions, let insertions, let modifications) = change else { return }
        #expect(items[0].stock == items[0].tags.count && [deletions, insertions, modifications] == [[], [], [0]])
    }
}
