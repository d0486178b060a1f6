import ObjectDBCore
import Testing

@Suite struct PlannerTests {
    @Test func indexesServeWhatTheyCanAndScansTheRest() throws {
        let properties: [Entity.Property] = [
            .optional("rank", .int), .optional("group", .int), .optional("name", .string), .optional("price", .double),
            .optional("parent", .link, to: "Item"),
        ]
        let indexes = [["rank"], ["name"], ["group", "price"]].map { Entity.Index($0) }
        let fixture = try QueryFixture([Entity(name: "Item", properties: properties, indexes: indexes)])
        let root = try fixture.insert("Item", [:])
        for number in Int64(0)..<3_000 {
            let values: [String: Value] = [
                "rank": .int(number), "group": .int(number % 3), "name": .string("n\(number)"),
                "price": .double(Double(number) / 2), "parent": number < 4 ? root : .null,
            ]
            try fixture.insert("Item", values)
        }
        try fixture.session.commit()
        let items = fixture.all("Item")
        let plans: [(String, String)] = [
            ("rank == 5", "Find 1 row in the index on Item(rank)"),
            ("rank >= 10 AND rank < 20", "Find 10 rows in the index on Item(rank)"),
            ("rank == 1 OR rank == 2", "Find 2 rows in the index on Item(rank)"),
            ("rank < 3 AND name != 'n1'", "Find 3 rows in the index on Item(rank), and test each"),
            ("name BEGINSWITH 'n299'", "Find 11 rows in the index on Item(name)"),
            ("group IN {0, 1} AND price < 3", "Find 4 rows in the index on Item(group, price)"),
            ("rank > 10", "Scan Item"), ("price == 1", "Scan Item"), ("name ==[c] 'N1'", "Scan Item"),
        ]
        for (format, plan) in plans { #expect(try items.matching(format).explain() == plan) }
        #expect(
            try items.matching("parent == %@", .value(root)).explain() == "Find 4 rows in the index on Item(parent)")
        #expect(try items.matching("parent == nil").evaluate().count == 2_997)

        let dearest = try items.matching("group == 1").ordered("-price")
        #expect(dearest.explain().hasSuffix("Sort, taking the first rows from the index on Item(group, price)"))
        #expect(dearest.evaluate().element(at: 0)?.target?.key == 2_999)
        #expect(try items.aggregate(.sum, of: PropertyPath(dotted: "price")) == .double(2_249_250))

        let evens = (0..<10_000).map { "rank == \($0 * 2)" }.joined(separator: " OR ")
        #expect(try items.matching(evens).evaluate().count == 1_500)
        #expect(try items.matching("rank IN %@", .list((0..<100_000).map { .int($0 * 3) })).evaluate().count == 1_000)
    }

    @Test func aRangeOfIndexedDecimalsLeavesOutNaN() throws {
        let fixture = try QueryFixture([
            Entity(name: "Item", properties: [.optional("price", .decimal)], indexes: [Entity.Index(["price"])])
        ])
        let prices: [Value] = [.null, .decimal(.nan), .decimal(.zero)]
        let items = try prices.map { try fixture.insert("Item", ["price": $0]) }
        let cheap = try fixture.all("Item").matching("price < 5")
        #expect(cheap.explain().contains("index") && cheap.elements == [items[2]])
    }
}
