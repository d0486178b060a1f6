import ObjectDB
import TestSupport
import Testing

@Suite struct CollectionIdentityTests {
    @Test func anObjectKeepsItsCollectionsWhenItIsAdded() throws {
        let realm = try makeRealm(Depot.Item.self)
        let item = Depot.Item()
        let (tags, sizes, prices) = (item.tags, item.sizes, item.prices)
        try realm.write { realm.add(item) }
        #expect(tags === item.tags)
        #expect(sizes === item.sizes)
        #expect(prices === item.prices)
        #expect(tags === item["tags"] as? List<String>)
        #expect(tags.isEqual(realm.item.tags))
        #expect(!tags.isEqual(sizes))
    }

    @Test func aCollectionThatWasReadSaysThatItsObjectIsGone() throws {
        let realm = try Depot.realm()
        let item = realm.item
        func flags() -> [Bool] {
            [
                item.tags.isInvalidated, item.sizes.isInvalidated, item.prices.isInvalidated,
                item.predecessors.isInvalidated,
            ]
        }
        #expect(flags() == [false, false, false, false])
        realm.beginWrite()
        realm.delete(item)
        #expect(flags() == [true, true, true, true])
        realm.cancelWrite()
        #expect(flags() == [false, false, false, false])
    }

    @Test func aKeptCollectionStaysLive() throws {
        let realm = try Depot.realm()
        let item = realm.item
        #expect(Array(item.tags).isEmpty && item.predecessors.isEmpty)
        try realm.write {
            realm.item.tags.append("new")
            realm.create(Depot.Item.self, value: ["id": 1, "successor": item])
        }
        #expect(Array(item.tags) == ["new"])
        #expect(item.predecessors.map(\.id) == [1])
    }

    @Test func readingOneOnAnotherThreadStillTraps() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let item = Smuggled(try Depot.realm().item)
            _ = item.value.tags
            try await onNewThread { _ = item.value.tags }
        }
        #expect(trapMessage(result).contains("'Item.tags' was used from the wrong thread"))
    }
}
