import ObjectDB
import TestSupport
import Testing

@Suite struct FreezingTests {
    @Test func everyKindOfValueFreezesAndThaws() throws {
        let realm = try Depot.realm()
        let item = realm.item
        let all = realm.objects(Depot.Item.self).filter("stock > 0")
        let sections = all.sectioned(by: \.stock)
        let frozen = (
            item.freeze(), all.freeze(), item.tags.freeze(), item.sizes.freeze(), item.prices.freeze(),
            item.predecessors.freeze(), AnyRealmCollection(item.tags).freeze(), sections.freeze()
        )
        try realm.write {
            item.stock = 1
            item.tags.append("new")
            item.sizes.insert(1)
            item.prices["euro"] = 1
            item.successor = item
            #expect(item.freeze() == frozen.0)
        }
        let counts: [Int] = [
            frozen.0.stock, frozen.1.count, frozen.2.count, frozen.3.count, frozen.4.count, frozen.5.count,
            frozen.6.count, frozen.7.count,
        ]
        #expect(counts == Array(repeating: 0, count: 8))
        let thawed: [Int?] = [
            frozen.0.thaw()?.stock, frozen.1.thaw()?.count, frozen.2.thaw()?.count, frozen.3.thaw()?.count,
            frozen.4.thaw()?.count, frozen.5.thaw()?.count, frozen.6.thaw()?.count, frozen.7.thaw()?.count,
        ]
        #expect(thawed == Array(repeating: 1, count: 8))
        #expect(frozen.0.tags.isFrozen && !item.isFrozen && sections[0].freeze().isFrozen)
        try realm.write { realm.delete(item) }
        #expect(frozen.0.thaw() == nil && frozen.2.thaw() == nil && !frozen.0.isInvalidated)
    }

    @Test func frozenIdentityIsByVersion() throws {
        let realm = try Depot.realm()
        let old = realm.item.freeze()
        #expect(realm.freeze() == old.realm && old.realm?.thaw() == realm)
        #expect(old == realm.item.freeze() && old != realm.item)
        try realm.write { realm.item.stock = 1 }
        #expect(old != realm.item.freeze() && old.hash == realm.item.hash && old.objectID == realm.item.objectID)
    }

    @Test func manyThreadsReadFrozenData() async throws {
        let realm = try Depot.realm()
        try realm.write { for id in 1...1500 { realm.create(Depot.Item.self, value: [id, id]) } }
        let frozen = Smuggled(realm.objects(Depot.Item.self).sorted(byKeyPath: "stock", ascending: false).freeze())
        try realm.write { realm.deleteAll() }
        await withTaskGroup { group in
            for _ in 0..<6 {
                group.addTask { try? await onNewThread { frozen.value.reduce(0) { $0 + $1.stock + $1.tags.count } } }
            }
            for await sum in group { #expect(sum == 1500 * 1501 / 2) }
        }
    }

    @Test func invalidateRollsBackAndInvalidates() throws {
        let realm = try Depot.realm()
        let (item, tags, frozen) = (realm.item, realm.item.tags, realm.item.freeze())
        realm.beginWrite()
        item.stock = 1
        realm.invalidate()
        #expect(item.isInvalidated && tags.isInvalidated && !realm.isInWriteTransaction)
        #expect(realm.item.stock == 0 && frozen.stock == 0 && item.isInvalidated)
        frozen.realm?.invalidate()
        #expect(frozen.isInvalidated && realm.item.freeze().stock == 0)
    }

    @Test func activeVersionsAreLimited() throws {
        let fixture = try Depot.fixture()
        var configuration = fixture.configuration
        configuration.maximumNumberOfActiveVersions = 3
        let realm = try Realm(configuration: configuration)
        let frozen = realm.freeze()
        try Depot.restock(fixture.url, times: 3)
        expectError(.fail, mentioning: "active versions (4)") { try realm.write {} }
        frozen.invalidate()
        try Depot.restock(fixture.url, times: 5)
        #expect(realm.item.stock == 8)
    }

    @Test func referencesCarryValuesToAStaleRealm() async throws {
        let fixture = try Depot.fixture()
        let keeper = try await Depot.Keeper(fixture.configuration)
        await keeper.run { realm, _ in realm.autorefresh = false }
        let realm = try fixture.open()
        let leaving = ThreadSafeReference(to: realm.item)
        let added = try realm.write { ThreadSafeReference(to: realm.create(Depot.Item.self, value: [1, 7])) }
        let query = ThreadSafeReference(to: realm.objects(Depot.Item.self).filter("stock == 7"))
        try realm.write { realm.delete(realm.item) }
        await keeper.run { realm, _ in
            #expect(realm.resolve(added)?.stock == 7 && realm.resolve(query)?.count == 1)
            #expect(realm.resolve(leaving) == nil && added.isInvalidated)
        }
        withExtendedLifetime(fixture) {}
    }

    @Test func threadSafeResolvesOnEveryRead() async throws {
        let realm = try Depot.realm()
        let shared = ThreadSafe(wrappedValue: realm.item)
        try realm.write { shared.wrappedValue?.stock = 4 }
        #expect(try await onNewThread { shared.wrappedValue?.stock } == 4)
        try realm.write { realm.deleteAll() }
        #expect(try await onNewThread { shared.wrappedValue == nil })
    }
}
