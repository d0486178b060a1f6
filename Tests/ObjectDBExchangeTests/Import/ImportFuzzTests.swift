import ObjectDBCore
import TestSupport
import Testing

@testable import ObjectDBExchange

struct ImportFuzzTests {
    @Test(arguments: [Shop.csv, Shop.json]) func anImportIsSoundOrNothing(text: String) throws {
        let shop = try Shop()
        var random = SeededRandom(seed: 2)
        var loaded = 0
        for _ in 0..<400 {
            do {
                try shop.load(random.mutated(Array(text.utf8)))
                loaded += 1
                #expect(Checker.faults(in: shop.session).isEmpty)
                try shop.session.write { shop.session.catalog.deleteAllRows(of: [shop.items]) }
            } catch let error as DatabaseError {
                #expect(error.message.hasPrefix("Line ") && shop.items.count == 0, "\(error)")
            }
        }
        #expect(loaded > 10)
    }
}
