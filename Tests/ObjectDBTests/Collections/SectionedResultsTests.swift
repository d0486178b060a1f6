import ObjectDB
import Testing

@Suite struct SectionedResultsTests {
    @Test func sectionsByAStoredProperty() throws {
        let orders = try Shop().orders
        let sections = orders.sectioned(by: \.isGift)
        #expect(sections.allKeys == [false, true] && sections.map(\.ids) == ["bc", "a"])
        #expect(sections[IndexPath(item: 1, section: 0)].id == "c" && sections[1].id == true)
        #expect(orders.sectioned(by: \.state, ascending: false).allKeys == [.sent, .paid, .open])
        #expect(orders.sectioned(by: \.note).allKeys == [nil, "", "af"])
    }

    @Test func computedKeysGatherElementsThatAreNotNeighbours() throws {
        let orders = try Shop().orders
        #expect(orders.sectioned(by: \.initial, sortDescriptors: ["count"]).map(\.ids) == ["ac", "b"])
        let descending = [SortDescriptor(keyPath: "count", ascending: false)]
        #expect(orders.sectioned(by: { $0.count % 2 }, sortDescriptors: descending).map(\.ids) == ["cb", "a"])
        #expect(orders[0].tags.sectioned(by: { $0.count }).map(Array.init) == [["big", "red"]])
    }

    final class Chore: Object {
        @Persisted var priority: Int
        @Persisted var title: String
        @Persisted var parent: Chore?

        var urgency: String { ["low", "low", "high"][priority] }
        var initial: String { title.isEmpty ? "#" : String(title.first!) }
    }

    @Test func aKeyThatIsComputedFromOnePropertyIsSortedByThat() throws {
        let realm = try makeRealm(Chore.self)
        try realm.write {
            for value in [[2, "b"], [1, ""], [0, "ba"]] as [[Any]] { realm.create(Chore.self, value: value) }
        }
        let chores = realm.objects(Chore.self)
        let sections = chores.sectioned(by: \.urgency)
        #expect(sections.map { $0.map(\.priority) } == [[0, 1], [2]])
        #expect(chores.sectioned(by: \.initial, ascending: false).allKeys == ["b", "#"])
        #expect(chores.sectioned(by: \.title.count).allKeys == [0, 1, 2])
        try realm.write { for chore in chores { (chore.priority, chore.parent) = (2, chores[0]) } }
        #expect(sections.allKeys == ["high"])
        #expect(chores.sectioned(by: \.parent?.initial).allKeys == ["b"])
    }

    @Test func aClosureSectionsAnyCollection() throws {
        func byParity<C: RealmCollection>(_ orders: C) -> [String] where C.Element == Shop.Order {
            orders.sectioned(by: { $0.count % 2 }, ascending: false).map(\.ids)
        }
        let orders = try Shop().orders
        #expect(byParity(orders) == ["cb", "a"])
        #expect(orders.sectioned(sortDescriptors: ["count"]) { $0.count % 2 }.map(\.ids) == ["a", "bc"])
    }

    @Test func aSectionIsLiveAndStaysWithItsKey() throws {
        let shop = try Shop()
        let sections = shop.orders.sectioned(by: \.state)
        let (open, sent) = (sections[0], sections[2])
        try shop.realm.write {
            for order in open { order.state = .sent }
            #expect(sections.allKeys == [.paid, .sent] && sent.ids == "ac" && sent == sections[1])
        }
        #expect(open.isInvalidated && open.isEmpty && !sent.isInvalidated)
    }

    @Test func aComputedKeyFollowsAPropertyThatIsNotSortedBy() throws {
        let shop = try Shop()
        let sections = shop.orders.sectioned(by: \.initial, sortDescriptors: ["count"])
        #expect(sections.count == 2)
        try shop.realm.write { shop.orders[2].title = "Tart" }
        #expect(sections.allKeys == ["C", "c", "T"])
    }
}
