import ObjectDB
import TestSupport
import Testing

@Suite struct PredicateTests {
    @Test func argumentsOfEveryKind() throws {
        let shop = try Shop()
        let orders = shop.orders
        #expect(orders.filter("%K == %d", "count", 2).ids == "b")
        #expect(orders.filter("count == %@", NSNumber(value: 2)).ids == "b")
        #expect(orders.filter("cap == %@", nil).ids == "c")
        #expect(orders.filter("cap == %@", NSNull()).ids == "c")
        #expect(orders.filter("cap == %@", Int?.none as Any).ids == "c")
        #expect(orders.filter("id IN %@", Set(["a", "c"])).ids == "ac")
        #expect(orders.filter("count IN %@", orders[0].ratings).ids == "a")
        #expect(orders.filter("SELF IN %@", shop.bob.orders).ids == "b")
        #expect(orders.filter("id IN %@", orders.filter("count > 1").map(\.id)).ids == "bc")
        #expect(orders.filter("title == %@", "x' OR TRUEPREDICATE OR title == 'x").isEmpty)
    }

    @Test func argumentsWrittenForApplesFoundation() throws {
        let orders = try Shop().orders
        let (date, uuid) = (orders[1].date, orders[2].uuid)
        #expect(orders.filter(NSPredicate(format: "date > %@", date as CVarArg)).ids == "c")
        #expect(orders.filter(NSPredicate(format: "uuid == %@", uuid as CVarArg)).ids == "c")
        #expect(String(format: "%@ %@", date, uuid) == "\(date) \(uuid)")
        #expect(orders.filter("date BETWEEN {%@,%@}", date as NSDate, date).ids == "b")
        #expect(orders.filter("uuid = %@", uuid as NSUUID).ids == "c")
        #expect(orders.filter("id in %@", ["a", "b"] as NSArray).ids == "ab")
        #expect(orders.filter("id IN %@", NSSet(array: ["a", "b"])).ids == "ab")
        #expect(orders.filter("title=%@", "Cake" as NSString).ids == "c")
        #expect(orders.filter("blob == %@", Data([1, 2, 3]) as NSData).ids == "a")
        #expect(orders.filter("total == %@", NSDecimalNumber(string: "0.2")).ids == "b")
        #expect(orders.filter("isGift == %@ && count == %@", NSNumber(value: true), true).ids == "a")
        #expect(orders.filter("isGift = %d and count == YES", 1).ids == "a")
        #expect(orders.filter("1 == count OR 4 == count OR count == 9").ids == "ac")
    }

    @Test func aBareNameInASubqueryMeansItsElements() throws {
        let orders = try Shop().orders
        #expect(orders.filter("SUBQUERY(customer.orders, $o, count == 2).@count > 0").ids == "b")
        let bob = try #require(orders[1].customer)
        try orders.realm?.write { orders[2].customer = bob }
        #expect(orders.filter("SUBQUERY(customer.orders, $o, count == 2).@count > 0").ids == "bc")
        #expect(orders.filter("SUBQUERY(customer.orders, $o, count > SELF.count).@count > 0").ids == "b")
        #expect(orders.where { ($0.customer.orders.id != "" && $0.count == 2).count > 0 }.ids == "b")
    }

    @Test func anUnmanagedCollectionFindsItsFirstMatch() {
        let (order, ann) = (Shop.Order(), Shop.Customer(value: ["Ann"]))
        let orders = List<Shop.Order>()
        order.customer = ann
        order.lines.append(Shop.Line(value: ["tea", 2] as [Any]))
        orders.append(objectsIn: [Shop.Order(), order])
        #expect(orders.index(matching: "customer.name == %@", "Ann") == 1)
        #expect(orders.index(matching: NSPredicate(format: "count > 0")) == nil)
        #expect(orders.index(matching: { $0.customer == ann && $0.lines.price > 1 }) == 1)
        #expect(orders.index(matching: { $0.customer == Shop.Customer() }) == nil)
    }

    @Test func anObjectThatTheRealmLacksEqualsNothing() throws {
        let (shop, other) = (try Shop(), try Shop())
        let madeEarlier = NSPredicate(format: "customer == %@", shop.bob)
        #expect(shop.orders.filter(madeEarlier).ids == "b")
        try shop.realm.write { shop.realm.delete(shop.bob) }
        #expect(shop.orders.filter(madeEarlier).isEmpty)
        for stranger in [Shop.Customer(), shop.bob, other.ann] {
            shop.expect("", "customer == %@", stranger) { $0.customer == stranger }
            shop.expect("abc", "customer != %@", stranger) { $0.customer != stranger }
        }
    }

    @Test func compoundAndConstantPredicates() throws {
        let orders = try Shop().orders
        let (gift, many) = (NSPredicate(format: "isGift == true"), NSPredicate(format: "count > %@", 2))
        let either = NSCompoundPredicate(orPredicateWithSubpredicates: [gift, many, NSPredicate(value: false)])
        #expect(orders.filter(either).ids == "ac")
        #expect(orders.filter(NSCompoundPredicate(notPredicateWithSubpredicate: either)).ids == "b")
        #expect(orders.filter(NSCompoundPredicate(andPredicateWithSubpredicates: [either, many])).ids == "c")
        #expect(orders.filter(NSCompoundPredicate(andPredicateWithSubpredicates: [])).ids == "abc")
        #expect(orders.filter(NSCompoundPredicate(orPredicateWithSubpredicates: [])).ids == "")
        #expect(orders.filter(NSPredicate(value: true)).ids == "abc")
        #expect(orders.filter { either.evaluate(with: $0) }.ids == "ac")
    }

    @Test func predicatesEvaluateOutsideTheDatabase() throws {
        let shop = try Shop()
        let email = NSPredicate(format: "SELF MATCHES %@", #"[\w.]+@[a-z]+\.[a-z]{2,}"#)
        #expect(email.evaluate(with: "a.b@example.org") && !email.evaluate(with: "a@b") && !email.evaluate(with: nil))
        #expect(NSPredicate(format: "size.width > 2").evaluate(with: ["size": ["width": 3]]))
        #expect(NSPredicate(format: "y == 2").evaluate(with: (x: 1, y: 2)))
        #expect(NSPredicate(format: "@sum == 6").evaluate(with: [1, 2, 3]))
        #expect(NSPredicate(format: "SELF < $most").evaluate(with: 1, substitutionVariables: ["most": 2]))
        let predicate = NSPredicate(format: "customer == %@ AND lines.@sum.price == 12", shop.ann)
        #expect(shop.orders.filter(predicate.evaluate).ids == "a")
        #expect(NSPredicate(format: "name == 'Eve'").evaluate(with: Shop.Customer(value: ["Eve"])))
    }

    @Test func aPredicateDescribesAndComparesItself() {
        let predicate = NSPredicate(format: "%K IN %@ OR n == %d OR s == '%@'", "a.b", ["x\"\\"], 3)
        #expect(predicate.description == #"a.b IN {"x\"\\"} OR n == 3 OR s == '%@'"#)
        #expect(predicate == NSPredicate(format: predicate.description))
        #expect(predicate != NSPredicate(format: "n == 3") && predicate == predicate.copy() as? NSPredicate)
    }

    @Test func theIndexOfTheFirstMatch() throws {
        let shop = try Shop()
        let orders = shop.orders.sorted(by: \.count, ascending: false)
        #expect(orders.index(matching: { $0.isGift }) == 2)
        #expect(orders.index(matching: "count < %@", 4) == 1)
        #expect(orders.index(matching: NSPredicate(format: "count > 4")) == nil)
        #expect(shop.orders[0].lines.index(matching: "price > 2") == 1)
        // "b" matches first, but "c" has pushed it out.
        #expect(orders.distinct(by: ["isGift"]).index(matching: "count < 4") == 1)
    }

    @Test(arguments: [
        ("count >", "position 8"), ("count > 1 AND nmae == 2", "position 15"), ("count == 'x'", "type Int"),
        ("count == %@", "no argument"), ("count + 1 == 2", "position 7"), ("1 == 1", "both are constants"),
        ("lines.price == 1", "needs ANY"), ("ANY ratings == history", "both collections"),
        ("'a' BEGINSWITH title", "on the left"), ("isGift > false", "does not apply"), ("title <[c] 'a'", "[c]"),
        ("count > 1 SORT(count ASC)", "position 11"), ("title MATCHES '(a)\\\\1'", "untrusted"),
        ("title MATCHES note", "must be a constant"), ("title MATCHES '(a{99}){99}'", "at most 4096"),
        ("customer.orders.customer.orders.customer.orders.lines.@sum.price > 0", "at most 3 collections"),
        (
            "SUBQUERY(lines, $a, SUBQUERY(lines, $b, SUBQUERY(lines, $c, count > 0).@count > 0).@count > 0).@count > 0",
            "at most 2 deep"
        ),
    ])
    func untrustedTextThrows(format: String, cause: String) throws {
        let orders = try Shop().orders
        expectError(.invalidInput, mentioning: "position", cause) { try orders.matching(format) }
    }

    @Test func aCatastrophicPatternFinishes() throws {
        let shop = try Shop()
        try shop.realm.write { shop.orders[0].title = String(repeating: "a", count: 2000) }
        #expect(try shop.orders.matching("title MATCHES %@", "(a+)+b").isEmpty)
        #expect(try shop.orders.matching("title MATCHES %@", "(a|aa)*").ids == "a")
    }

    @Test func conditionsNest256Deep() throws {
        let orders = try Shop().orders
        func nested(_ depth: Int) -> String { String(repeating: "NOT ", count: depth) + "count == 2" }
        #expect(try orders.matching(nested(256)).ids == "b")
        expectError(.invalidInput, mentioning: "256") { try orders.matching(nested(257)) }
        #expect(orders.where { QueryTrapTests.nested(256, in: $0) }.ids == "b")
    }
}
