import SwiftData
import Testing

@Suite(.needsSQLite) struct RelationshipTests {
    @Test(arguments: 1...4 as ClosedRange<UInt64>, [false, true])
    func aRandomGraphKeepsItsClassesLinksAndOrders(seed: UInt64, recordsModel: Bool) throws {
        let zoo = try Zoo(seed: seed, recordsModel: recordsModel)
        #expect(try Zoo.contents(of: Zoo.open(zoo.store.url)) == zoo.expected)
    }

    @Test(arguments: [false, true]) func anEntityIsFoundThoughItsRecordHasAFormerName(recordsModel: Bool) throws {
        let zoo = try Zoo(seed: 5, recordsModel: recordsModel)
        try zoo.store.run(["UPDATE Z_PRIMARYKEY SET Z_NAME = 'Zebra' WHERE Z_NAME = 'Bird'"])
        #expect(try Zoo.contents(of: Zoo.open(zoo.store.url)) == zoo.expected)
    }

    @Test func theConvertedGraphCanBeChanged() throws {
        let zoo = try Zoo(seed: 6, recordsModel: true)
        let context = try Zoo.open(zoo.store.url)
        try context.delete(model: Zoo.Keeper.self)
        try context.save()
        let owned = zoo.expected.filter { $0.key.hasSuffix("tools") }.values.joined().count
        #expect(try owned > 0 && context.all(Zoo.Tool.self).count == 12 - owned)
        #expect(try Zoo.contents(of: Zoo.open(zoo.store.url)).keys.allSatisfy { !$0.contains("eeper") })
    }

    @Test(arguments: [
        ("UPDATE ZANIMAL SET ZPEN = 99", "ZPEN = 99"), ("UPDATE ZTOOL SET Z4TOOLS = 'x'", "'Keeper.tools'"),
        ("INSERT INTO Z_4PUPILS VALUES (NULL, 1)", "'Keeper.mentors'"),
        ("UPDATE ZPEN SET ZKEEPER = (SELECT min(Z_PK) FROM ZKEEPER)", "holds one object"),
        ("UPDATE ZANIMAL SET ZSOUND = 'a', ZSOUND1 = 'b'", "'Bird.sound' and 'Cat.sound'"),
        ("UPDATE Z_PRIMARYKEY SET Z_SUPER = 2 WHERE Z_NAME = 'Cat'", "'Cat' has another superclass"),
    ])
    func aGraphThatContradictsItselfIsRefused(change: String, words: String) throws {
        let store = try Zoo(seed: 7, recordsModel: true).store
        try store.run([change])
        try store.expectRefusal(words) { try Zoo.open(store.url) }
    }

    @Test func withNoInverseALinkToADeletedObjectIsNil() throws {
        let zoo = try Zoo(seed: 7, recordsModel: true)
        try zoo.store.run(["UPDATE ZTOOL SET ZFAVORITE = 99, Z4TOOLS = 99"])
        let kept = zoo.expected.filter { !$0.key.hasSuffix("tools") && !$0.key.hasSuffix("favorite") }
        #expect(try Zoo.contents(of: Zoo.open(zoo.store.url)) == kept)
    }

    @Model final class Cart {
        var items: [Item] = []
        init() {}
    }

    @Model final class Item {
        var cart: Cart
        init(cart: Cart) { self.cart = cart }
    }

    @Test(arguments: [false, true]) func sidesThatTheStoreKeptApartArePairedOnlyIfTheyAgree(recordsModel: Bool) throws {
        let model: [Recorded] = [
            .entity("Cart", [.link("items", to: "Item", many: true)]), .entity("Item", [.link("cart", to: "Cart")]),
        ]
        let store = try MadeStore(
            entities: ["Cart", "Item"], tables: ["ZCART": "", "ZITEM": "Z1ITEMS INTEGER, ZCART INTEGER"],
            rows: [
                "ZCART VALUES (3, 1, 1)", "ZITEM VALUES (1, 2, 1, 3, NULL), (2, 2, 1, NULL, 3), (4, 2, 1, NULL, NULL)",
            ],
            model: recordsModel ? model : nil)
        try store.expectRefusal("'Cart.items'", "'Item.cart'", "do not agree") { try store.open(Cart.self) }
        try store.run(["UPDATE ZITEM SET Z1ITEMS = 3, ZCART = 3 WHERE Z_PK < 4"])
        try store.expectRefusal("'Item.cart'", "must be optional") { try store.open(Cart.self) }
        try store.run(["DELETE FROM ZITEM WHERE Z_PK = 4"])
        let context = try store.open(Cart.self)
        let (cart, items) = (try context.all(Cart.self)[0], try context.all(Item.self))
        #expect(cart.items == items && items.map(\.cart) == [cart, cart])
    }

    @Test func anInverseThatIsNewIsFilled() throws {
        let store = try MadeStore(
            entities: ["Cart", "Item"], tables: ["ZCART": "", "ZITEM": "Z1ITEMS INTEGER"],
            rows: ["ZCART VALUES (3, 1, 1)", "ZITEM VALUES (1, 2, 1, 3)"])
        let context = try store.open(Cart.self)
        #expect(try context.all(Item.self).map(\.cart) == context.all(Cart.self))
    }
}
