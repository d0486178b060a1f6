import TestSupport
import Testing

@testable import ObjectDBCore

struct TreeInvariantTests {
    @Test func aCollectionKeepsItsInvariantsAsItGrowsAndShrinks() throws {
        let shop = try Shop(count: 1)
        let column = shop.items.columns[3]
        let list = column.collection(at: 0)
        var random = SeededRandom(seed: 1)
        for round in 0..<12 {
            try shop.session.write {
                for _ in 0..<200 {
                    if round < 5 {
                        let text = String(repeating: "x", count: random.int(below: 500))
                        try list.insert(.string(text), at: random.int(below: list.count + 1))
                    } else if list.count > 0 {
                        let position = random.int(below: list.count)
                        list.remove(position..<position + 1)
                    }
                }
                // Sizes and marks of change exist only in memory, so they are looked at before the commit too.
                #expect(column.collections.tree(of: 0).brokenInvariant() == nil, "round \(round)")
            }
            #expect(Checker.faults(in: shop.session) == [], "round \(round)")
        }
    }

    @Test func anIndexKeepsItsInvariantsThroughRandomChanges() throws {
        let shop = try Shop(count: 400)
        var random = SeededRandom(seed: 2)
        for round in 0..<10 {
            try shop.session.write {
                let rows = Array(shop.items.rows)
                for _ in 0..<random.pick([1, 20, 300]) {
                    try shop.items.columns[1].set(.string("\(random.next())"), at: random.pick(rows))
                }
                shop.session.catalog.delete((0..<30).map { _ in RowID(table: shop.items.id, key: random.pick(rows)) })
            }
            #expect(Checker.faults(in: shop.session) == [], "round \(round)")
        }
    }

    @Test func aNodeThatIsLeftBehindIsFound() throws {
        let shop = try Shop(count: 1)
        let key = StorageKey(shop.items.columns[3].id, 0, node: 7)
        try shop.session.write { withUnsafeBytes(of: 0) { shop.session.store.put($0, at: key, in: .values) } }
        #expect(Checker.faults(in: shop.session) == ["'Item.extras' of object 0 has left a node behind in the file."])
    }

    @Test func aBlockUnderTheWrongKeyIsFound() throws {
        let shop = try Shop(count: 3)
        let (store, index) = (shop.session.store, shop.items.indexes[0])
        let block = try #require(StorageKey(index.schema.id).withBytes { store.entry(atOrAfter: $0, in: .indexes) })
        let (key, value) = (Array(block.key), Array(block.value))
        try shop.session.write {
            key.withUnsafeBytes { store.delete($0, in: .indexes) }
            (key + [0]).withUnsafeBytes { key in value.withUnsafeBytes { store.put($0, at: key, in: .indexes) } }
        }
        #expect(index.tree.brokenInvariant() == "has a block that is not under its last entry")
    }
}
