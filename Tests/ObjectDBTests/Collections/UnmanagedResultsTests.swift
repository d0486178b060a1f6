import ObjectDB
import Testing

/// The filters of `Shop.expect` run on unmanaged lists too.
@Suite struct UnmanagedResultsTests {
    typealias Orders = AnyRealmCollection<Shop.Order>

    @Test(
        arguments: ["count", "cap", "weight", "total", "title", "note", "blob", "isGift", "customer.age"],
        [true, false])
    func sortsAndDistinctsAgreeWithTheDatabase(path: String, ascending: Bool) throws {
        let shop = try Shop()
        func answers(_ orders: Orders) -> [String] {
            let sorted = orders.sorted(byKeyPath: path, ascending: ascending)
            let distinct = sorted.distinct(by: ["isGift"])
            return [
                sorted, distinct, distinct.where { $0.id != "b" }, distinct.limit(2).where { $0.id != "b" },
                sorted.sorted(by: \.isGift), orders.distinct(by: [path]), sorted.limit(5, offset: 1),
                sorted.limit(1, offset: 9),
            ].map(\.ids)
        }
        #expect(answers(Orders(shop.copies)) == answers(Orders(shop.orders)))
    }

    @Test func setsMapsAndPlainValuesAreQueried() throws {
        let order = try Shop().copies[0]
        #expect(Array(order.tags.sorted(ascending: false)) == ["red", "big"])
        #expect(Array(order.ratings.filter("SELF > 2")) == [5])
        #expect(Array(order.fees.sorted()) == [1, 3])
        #expect(order.contacts.where { $0.isMember }.map { $0?.name } == ["Ann"])
        #expect(order.lines.where { $0.price > 1 }.sum(of: \.price) == 12)
    }

    @Test func pathsAndConstantsMeanWhatTheyDoInTheDatabase() throws {
        let shop = try Shop()
        shop.expect("a", "ANY contacts.name == 'Bob'")
        shop.expect("a", "contacts.@max.age == 40")
        shop.expect("a", "SUBQUERY(lines, $line, price > 9 AND product == 'pot').@count == 1")
        shop.expect("b", "total == '0.2'")
        shop.expect("ab", "ANY 4 > ratings")
    }

    @Test func theBacklinksOfAnUnmanagedObjectGiveEmptyResults() {
        let orders = Shop.Customer().orders
        #expect(orders.sorted(by: \.count).where { $0.count > 0 }.filter("cap > 0").isEmpty)
    }

    @Test func theResultsHoldTheInstancesThatMatchedAtTheCall() throws {
        let list = try Shop().copies
        let results = list.where { $0.count > 1 }
        #expect(results[0] === list[1])
        list.removeAll()
        #expect(results.ids == "bc")
        #expect(results.realm == nil)
    }

    @Test func managedObjectsAreDeletedThroughUnmanagedResults() throws {
        let shop = try Shop()
        let list = List<Shop.Order>()
        list.append(objectsIn: shop.orders)
        try shop.realm.write { shop.realm.delete(list.where { $0.count > 1 }) }
        #expect(shop.orders.ids == "a")
    }

    @Test func aDescriptionShowsTheElements() throws {
        let order = try Shop().copies[0]
        #expect(order.ratings.description.hasSuffix("[\n\t[0] 1\n\t[1] 5\n]"))
        #expect(order.tags.description.contains("\"red\""))
        #expect(order.lines.sorted(by: \.price).description.contains("product = \"pot\""))
    }
}
