import Testing

@testable import ObjectDBCore

/// Each fault is made through the engine's lower layers, so that the checksums are right.
struct CheckerTests {
    @Test(arguments: [
        "index of 'Item.id'", "reverse index", "is nil", "counter", "must be unique", "belongs to nothing",
    ])
    func findsAFaultThatChecksumsCannot(words: String) throws {
        let shop = try Shop(count: 2)
        let items = shop.items
        #expect(Checker.faults(in: shop.session).isEmpty)
        try shop.session.write {
            switch words {
            case "index of 'Item.id'": items.columns[0].write(.int(9), at: 0)
            case "reverse index": items.columns[4].write(.null, at: 0)
            case "is nil": items.columns[2].write(.null, at: 0)
            case "counter": items.counters.didDeleteRow()
            case "must be unique":
                try items.columns[1].set(.string("item 1"), at: 0)
                shop.session.store.openWrite.suspectIndexes = []
            default: withUnsafeBytes(of: 1) { shop.session.store.put($0, at: StorageKey(999, 0), in: .chunks) }
            }
        }
        let faults = Checker.faults(in: shop.session)
        #expect(faults.count == 1 && faults[0].contains(words), "\(faults)")
    }

    @Test(arguments: [100, 101]) func listsAtMostAHundredFaults(count: Int) throws {
        let shop = try Shop(count: count)
        try shop.session.write { for row in shop.items.rows { shop.items.columns[2].write(.null, at: row) } }
        #expect(Checker.faults(in: shop.session).count == 100)
    }
}
