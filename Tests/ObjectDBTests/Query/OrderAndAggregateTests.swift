import ObjectDB
import Testing

@Suite struct OrderAndAggregateTests {
    @Test func valuesSortInTheDatabasesOrder() throws {
        let orders = try Shop().orders
        #expect(orders.sorted(by: \.title).ids == "acb")
        #expect(orders.sorted(by: \.cap).ids == "cab")
        #expect(orders.sorted(by: \.weight).ids == "bca")
        #expect(orders.sorted(by: \.state, ascending: false).ids == "cba")
        #expect(orders.sorted(by: \.isGift).ids == "bca")
        #expect(orders.sorted(by: \.isGift, ascending: false).ids == "abc")
    }

    @Test func aNilLinkSortsLastButANilValueFirst() throws {
        let orders = try Shop().orders
        #expect(orders.sorted(by: \.customer?.age).ids == "bac")
        #expect(orders.sorted(byKeyPath: "customer.age", ascending: false).ids == "cab")
    }

    @Test func theLastSortLeads() throws {
        let orders = try Shop().orders
        #expect(orders.sorted(by: \.count, ascending: false).sorted(by: \.isGift).ids == "cba")
        #expect(orders.sorted(by: ["isGift", SortDescriptor(keyPath: \Shop.Order.count).reversed()]).ids == "cba")
    }

    @Test func valuesOfAnyTypeRankByKind() throws {
        let shop = try Shop()
        let ranked: [AnyRealmValue] = [
            .none, .bool(true), .int(-1), .double(0.5), .decimal128(2), .string("a"), .data(Data()), .date(Date()),
            .objectId(ObjectId()), .uuid(UUID()), .object(shop.ann),
        ]
        try shop.realm.write { shop.orders[0].extra = .fromArray(ranked.reversed()) }
        let list = try #require(shop.orders[0].extra.listValue)
        #expect(Array(list.sorted(ascending: true)) == ranked)
    }

    @Test func distinctKeepsTheFirstAndRunsAfterEveryFilter() throws {
        let orders = try Shop().orders
        #expect(orders.distinct(by: ["isGift"]).ids == "ab")
        #expect(orders.distinct(by: [\Shop.Order.isGift, \Shop.Order.count]).ids == "abc")
        #expect(orders.sorted(by: \.count, ascending: false).distinct(by: ["isGift"]).ids == "ca")
        #expect(orders.distinct(by: ["isGift"]).sorted(by: \.count, ascending: false).ids == "ba")
        #expect(orders.distinct(by: ["isGift"]).where { $0.count > 2 }.ids == "c")
        #expect(orders.distinct(by: ["customer.age"]).ids == "ab")
    }

    @Test func aLimitIsLiveAndComesBeforeLaterFilters() throws {
        let shop = try Shop()
        let top = shop.orders.sorted(by: \.count, ascending: false).limit(2)
        #expect(top.ids == "cb" && top.count == 2 && top.where { $0.count < 3 }.ids == "b")
        #expect(shop.orders.limit(5, offset: 2).ids == "c" && shop.orders.limit(0).isEmpty)
        try shop.realm.write { shop.orders[0].count = 9 }
        #expect(top.ids == "ac" && top.sum(of: \.count) == 13)
    }

    @Test func aggregatesSkipNilAndNaN() throws {
        let orders = try Shop().orders
        #expect(orders.min(of: \.weight) == 0 && orders.max(of: \.weight) == 1.5)
        #expect(orders.sum(of: \.weight) == 1.5 && orders.average(of: \.weight) == 0.75)
        #expect(orders.average(ofProperty: "cap") as Double? == 3)
        #expect(orders.average(ofProperty: "count") as Double? == 7.0 / 3)
        #expect(orders.sum(of: \.total) == Decimal128("0.3"))
        #expect(orders.max(of: \.date) == Date(timeIntervalSince1970: 30))
        #expect(orders.max(of: \.state) == .sent)
        #expect(orders[0].lines.sum(of: \.price) == 12 && orders[0].fees.max() == 3)
        #expect(orders[1].ratings.average() as Double? == 3)
    }

    @Test func aggregatesOfNothing() throws {
        let none = try Shop().orders.filter("FALSEPREDICATE")
        #expect(none.min(of: \.count) == nil && none.max(ofProperty: "date") as Date? == nil)
        #expect(none.average(ofProperty: "count") as Double? == nil)
        #expect(none.sum(of: \.count) == 0 && none.sum(of: \.total) == 0 && none.sum(of: \.cap) == 0)
    }

    @Test func unmanagedCollectionsAggregate() {
        let order = Shop.Order(value: ["lines": [["price": 2], ["price": 5]], "ratings": [4, 1]] as [String: Any])
        #expect(order.lines.sum(of: \.price) == 7 && order.lines.max(ofProperty: "price") == 5)
        #expect(order.ratings.average() as Double? == 2.5)
    }

    @Test func setValueChangesEveryMatchEvenAsTheyStopMatching() throws {
        let shop = try Shop()
        try shop.realm.write { shop.orders.where { !$0.isGift }.setValue(true, forKey: "isGift") }
        #expect(shop.orders.where { $0.isGift }.ids == "abc")
    }

    @Test func explainNamesTheIndex() throws {
        let shop = try Shop()
        try shop.realm.write { for id in 0..<600 { shop.realm.create(Shop.Order.self, value: ["id": "\(id)"]) } }
        #expect(shop.orders.where { $0.count.contains(2...4) }.explain().hasPrefix("Find 2 rows"))
        #expect(shop.orders.where { $0.count == 2 || $0.count == 4 }.explain().contains("count"))
        #expect(shop.orders.where { $0.count == 2 || $0.isGift }.explain() == "Scan Order")
    }

    @Test func resultsFollowEveryChangeThatConcernsThem() throws {
        let shop = try Shop()
        let byLink = shop.orders.where { $0.customer.age > 30 }.sorted(by: \.customer?.name)
        let byList = shop.orders.where { $0.lines.price.sum > 10 }
        let byBacklink = shop.customers.where { $0.orders.count == 2 }
        let byNested = shop.orders.where { $0.extra[0] == .int(1) }
        let backlinks = shop.bob.orders
        func state() -> String {
            [byLink.ids, byList.ids, "\(byBacklink.count)", byNested.ids, backlinks.ids].joined(separator: " ")
        }
        #expect(state() == "a a 0 a b")
        shop.realm.beginWrite()
        shop.bob.age = 50
        #expect(state() == "ab a 0 a b")
        shop.ann.name = "Zoe"
        #expect(state() == "ba a 0 a b")
        shop.orders[1].lines[0].price = 11
        #expect(state() == "ba ab 0 a b")
        shop.orders[0].extra.listValue?[0] = .none
        #expect(state() == "ba ab 0  b")
        let added = shop.realm.create(Shop.Order.self, value: ["id": "d", "customer": shop.bob] as [String: Any])
        #expect(state() == "bda ab 1  bd")
        shop.realm.delete([added, shop.ann])
        #expect(state() == "b ab 0  b")
        shop.realm.cancelWrite()
        #expect(state() == "a a 0 a b")
    }

    @Test func unionsOfAPathsValues() throws {
        let orders = try Shop().orders
        #expect(orders.value(forKeyPath: "@unionOfObjects.customer.name") as? [String] == ["Ann", "Bob"])
        #expect(orders.value(forKeyPath: "@distinctUnionOfObjects.isGift") as? [Bool] == [true, false])
        #expect(orders.value(forKeyPath: "@unionOfArrays.ratings") as? [Int] == [1, 5, 3])
        #expect((orders.value(forKeyPath: "@distinctUnionOfArrays.lines") as? [Shop.Line])?.count == 3)
    }

    @Test func aMapIsReadAndWrittenUntyped() throws {
        let shop = try Shop()
        let fees = shop.orders[0].fees
        try shop.realm.write {
            fees.setValue(4, forKey: "wrap")
            fees.setValue(nil, forKey: "tax")
        }
        #expect(fees.object(forKey: "wrap") as? Int == 4 && fees.object(forKey: "tax") == nil)
        #expect(fees.value(forKeyPath: "post") as? Int == 3 && fees.value(forKeyPath: "@sum") as? Int == 7)
    }

    @Test func genericHelpersWrittenForRealm() throws {
        func least<C: RealmCollection, V: _HasPersistedType>(in objects: C, by path: KeyPath<C.Element, V>)
            -> C.ElementType? where C.Element: Object, V.PersistedType: SortableType
        {
            objects.sorted(by: path).first
        }
        func all<T: Object, V: _RealmSchemaDiscoverable>(in objects: Results<T>, with path: KeyPath<T, V>, _ value: V)
            -> Results<T>
        {
            objects.where { $0[dynamicMember: path] == value }
        }
        func size(of map: some RealmKeyedCollection) -> Int { map.count }

        let orders = try Shop().orders
        #expect(least(in: orders, by: \.title)?.id == "a" && all(in: orders, with: \.count, 4).ids == "c")
        #expect(size(of: orders[0].fees) == 2)
    }
}
