import ObjectDB
import TestSupport
import Testing

/// Each operation of `Query`, beside the predicate string that means the same.
@Suite struct TypedQueryTests {
    @Test func numbersDatesAndLogic() throws {
        let shop = try Shop()
        shop.expect("b", "count == 2") { $0.count == 2 }
        shop.expect("ac", "count <> 2") { $0.count != 2 }
        shop.expect("a", "2 > count") { $0.count < 2 }
        shop.expect("ab", "count =< 2") { $0.count <= 2 }
        shop.expect("b", "total > 0.1") { $0.total > 0.1 }
        shop.expect("bc", "date >= %@", Date(timeIntervalSince1970: 20)) { $0.date >= Date(timeIntervalSince1970: 20) }
        shop.expect("bc", "count between {2, 4}") { $0.count.contains(2...4) }
        shop.expect("ac", "NOT count BETWEEN %@", [2, 3]) { !$0.count.contains(2...3) }
        shop.expect("b", "count >= 2 && count < 4") { $0.count.contains(2..<4) }
        shop.expect("ac", "count IN {1, 4}") { $0.count.in([1, 4]) }
        shop.expect("", "count IN {}") { $0.count.in([]) }
        shop.expect("a", "isGift == YES") { $0.isGift }
        shop.expect("bc", "isGift == false") { !$0.isGift }
        shop.expect("a", "!(!(isGift == true))") { !(!$0.isGift) }
        shop.expect("ac", "isGift == true OR count > 1 AND id != 'b'") { $0.isGift || $0.count > 1 && $0.id != "b" }
        shop.expect("a", "NOT count > 1") { ($0.count > 1) == false }
        shop.expect("b", "uuid == %@", shop.orders[1].uuid) { $0.uuid == shop.orders[1].uuid }
        shop.expect("abc", "TRUEPREDICATE")
        shop.expect("", "FALSEPREDICATE")
    }

    @Test func nilAndNaN() throws {
        let shop = try Shop()
        let caps = [1, 5]
        shop.expect("c", "cap == nil") { $0.cap == nil }
        shop.expect("ac", "cap != 5") { $0.cap != 5 }
        shop.expect("a", "cap < 5") { $0.cap < 5 }
        shop.expect("c", "cap >= NULL") { $0.cap >= nil }
        shop.expect("a", "cap BETWEEN {0, 2}") { $0.cap.contains(0...2) }
        shop.expect("ac", "cap IN {1, nil}") { $0.cap.in([1, nil]) }
        shop.expect("ab", "cap IN %@", caps) { $0.cap.in(caps) }
        shop.expect("b", "note == ''") { $0.note == "" }
        shop.expect("b", "weight == %@", Double.nan) { $0.weight == .nan }
        shop.expect("ac", "weight < 9") { $0.weight < 9 }
        shop.expect("c", "weight == 0") { $0.weight == 0 }
    }

    @Test func textAndData() throws {
        let shop = try Shop()
        shop.expect("", "title == 'café'") { $0.title == "café" }
        shop.expect("ab", "title ==[c] 'CAFÉ'") { $0.title.equals("CAFÉ", options: .caseInsensitive) }
        shop.expect("bc", "title !=[d] 'Cafe'") { $0.title.notEquals("Cafe", options: .diacriticInsensitive) }
        shop.expect("ab", "title ENDSWITH[cd] 'FE'") {
            $0.title.ends(with: "FE", options: [.caseInsensitive, .diacriticInsensitive])
        }
        shop.expect("ac", "title BEGINSWITH 'Ca'") { $0.title.starts(with: "Ca") }
        shop.expect("ab", "title CONTAINS 'af'") { $0.title.contains("af") }
        shop.expect("", "title CONTAINS ''") { $0.title.contains("") }
        shop.expect("", "note BEGINSWITH nil") { $0.note.starts(with: nil) }
        shop.expect("c", "title LIKE[c] 'c?k*'") { $0.title.like("c?k*", caseInsensitive: true) }
        shop.expect("b", "title > 'Z'") { $0.title > "Z" }
        shop.expect("a", "blob CONTAINS %@", Data([2, 3])) { $0.blob.contains(Data([2, 3])) }
        shop.expect("ac", "title MATCHES %@", #"C\w{3}"#)
    }

    @Test func onePropertyAgainstAnother() throws {
        let shop = try Shop()
        shop.expect("b", "count < cap") { $0.count < $0.cap }
        shop.expect("bc", "cap == customer.age OR count > 1") { $0.cap == $0.customer.age || $0.count > 1 }
        shop.expect("c", "cap == customer.age") { $0.cap == $0.customer.age }
        shop.expect("a", "title CONTAINS note") { $0.title.contains($0.note) }
        shop.expect("ab", "ANY lines.price > count") { $0.lines.price > $0.count }
    }

    @Test func enumsAndCustomTypes() throws {
        let shop = try Shop()
        shop.expect("b", "state == %@", Shop.State.paid) { $0.state == .paid }
        shop.expect("bc", "state > 0") { $0.state > .open }
        shop.expect("ac", "state IN %@", [Shop.State.open, .sent]) { $0.state.in([.open, .sent]) }
        shop.expect("c", "state == 2") { $0.state.rawValue == 2 }
        shop.expect("a", "lastState == 1") { $0.lastState == .paid && $0.lastState.rawValue == 1 }
        shop.expect("a", "1 IN history") { $0.history.contains(.paid) && $0.history.rawValue.max == 1 }
        shop.expect("b", "code == %@", Shop.Code(persistedValue: "y-2")) { $0.code == Shop.Code(persistedValue: "y-2") }
        shop.expect("ac", "code BEGINSWITH 'x'") { $0.code.persistableValue.starts(with: "x") }
    }

    @Test func links() throws {
        let shop = try Shop()
        shop.expect("a", "customer == %@", shop.ann) { $0.customer == shop.ann }
        shop.expect("c", "customer == nil") { $0.customer == nil }
        shop.expect("ab", "customer IN %@", shop.customers) { $0.customer.in(shop.customers) }
        shop.expect("bc", "customer.age == nil") { $0.customer.age == nil }
        shop.expect("a", "customer.isMember == true") { $0.customer.isMember }
        shop.expect("b", "ANY customer.orders.count == 2") { $0.customer.orders[dynamicMember: \.count] == 2 }
        #expect(Array(shop.customers.where { $0.orders.isGift && $0.orders.count == 1 }) == [shop.ann])
        #expect(Array(shop.customers.filter("ANY @links.Order.customer.id == 'b'")) == [shop.bob])
        #expect(Array(shop.customers.where { $0 == shop.bob }) == [shop.bob])
        #expect(shop.ann.orders.where { $0.count == 1 }.ids == "a")
    }

    @Test func collections() throws {
        let shop = try Shop()
        shop.expect("c", "lines.@count == 0") { $0.lines.count == 0 }
        shop.expect("a", "'big' IN tags") { $0.tags.contains("big") }
        shop.expect("a", "tags CONTAINS 'big'") { $0.tags == "big" }
        shop.expect("ab", "SOME tags CONTAINS 'big'")
        shop.expect("b", "ANY tags IN {'bigger', 'x'}") { $0.tags.containsAny(in: ["bigger", "x"]) }
        shop.expect("b", "ANY ratings == nil") { $0.ratings.contains(nil) }
        shop.expect("a", "ANY ratings > 3") { $0.ratings > 3 }
        shop.expect("bc", "NONE ratings > 3") { !($0.ratings > 3) }
        shop.expect("bc", "ALL lines.price == 10")
        shop.expect("b", "ratings.@min >= 2 AND ratings.@max <= 5") { $0.ratings.contains(2...5) }
        shop.expect("b", "ratings.@min >= 1 AND ratings.@max < 5") { $0.ratings.contains(1..<5) }
        shop.expect("ab", "ratings.@avg == 3") { $0.ratings.avg == 3 }
        shop.expect("c", "ratings.@sum == 0") { $0.ratings.sum == 0 }
        shop.expect("a", "lines.@sum.price == 12") { $0.lines.price.sum == 12 }
        shop.expect("b", "lines.@min.price == 10") { $0.lines.price.min == 10 }
        shop.expect("a", "ANY lines.sizes.@count == 2") { $0.lines.sizes.count == 2 }
        #expect(Array(shop.orders[0].ratings.where { $0 > 2 }) == [5])
    }

    @Test func onlyASubqueryTiesConditionsToOneElement() throws {
        let shop = try Shop()
        shop.expect("ab", "ANY lines.product == 'tea' AND ANY lines.price == 10") {
            $0.lines.product == "tea" && $0.lines.price == 10
        }
        shop.expect("b", "SUBQUERY(lines, $x, $x.product == 'tea' AND $x.price == 10).@count > 0") {
            ($0.lines.product == "tea" && $0.lines.price == 10).count > 0
        }
        shop.expect("a", "SUBQUERY(lines, $x, ANY $x.sizes > 1 AND isGift == true).@count == 2") {
            ($0.lines.sizes > 1 && $0.isGift).count == 2
        }
        shop.expect("a", "SUBQUERY(ratings, $x, $x > 0).@count == 2") { ($0.ratings > 0).count == 2 }
    }

    @Test func maps() throws {
        let shop = try Shop()
        shop.expect("b", "fees['post'] > 5") { $0.fees["post"] > 5 }
        shop.expect("a", "ANY fees.@allKeys BEGINSWITH 't'") { $0.fees.keys.starts(with: "t") }
        shop.expect("a", "ANY fees.@allValues == 1") { $0.fees.values == 1 }
        shop.expect("ab", "ANY fees IN {3, 9}") { $0.fees.containsAny(in: [3, 9]) }
        shop.expect("a", "fees.@count == 2 AND fees.@sum == 4") { $0.fees.count == 2 && $0.fees.sum == 4 }
        shop.expect("a", "fees.@max <= 3") { $0.fees.contains(1...3) }
        shop.expect("a", "contacts['work'].name == 'Bob'") { $0.contacts["work"].name == "Bob" }
        shop.expect("a", "%@ IN contacts", shop.bob) { $0.contacts.contains(shop.bob) }
        let contacts = shop.orders[0].contacts
        #expect(Array(contacts.where { $0.isMember }) == [shop.ann])
        #expect(Array(contacts.filter("@allKeys == %@", "work")) == [shop.bob])
        #expect(Array(contacts.filter(NSPredicate(format: "age == nil"))) == [shop.bob])
        #expect(try contacts.matching("age > 1").count == 1)
    }

    @Test func valuesOfAnyType() throws {
        let shop = try Shop()
        let inner = AnyRealmValue.fromDictionary(["k": .int(2)])
        let whole = AnyRealmValue.fromArray([.int(1), inner])
        shop.expect("b", "extra > 2") { $0.extra > .int(2) }
        shop.expect("a", "extra[1]['k'] == 2") { $0.extra[1]["k"] == .int(2) }
        shop.expect("a", "extra[*] == 1") { $0.extra.any == .int(1) }
        shop.expect("a", "extra == %@", whole) { $0.extra == whole }
        shop.expect("bc", "extra != %@", whole) { $0.extra != whole }
        shop.expect("a", "extra[*] == %@", ["k": 2]) { $0.extra.any == inner }
        shop.expect("", "extra[1] == %@", ["j": 2]) { $0.extra[1] == .fromDictionary(["j": .int(2)]) }
        shop.expect("c", "extra == %@", [String: Int]()) { $0.extra == .fromDictionary([:]) }
        shop.expect("", "extra == {}") { $0.extra == .fromArray([]) }
        shop.expect("ab", "extra IN %@", [whole, .double(2.5)]) { $0.extra.in([whole, .double(2.5)]) }
    }

    @Test func genericCodeCanBuildQueries() throws {
        func above<C: RealmCollection, V: _Persistable>(_ least: V, _ path: KeyPath<C.Element, V>, in rows: C)
            -> Results<C.Element> where C.Element: Object, V.PersistedType: _QueryNumeric
        {
            rows.where { $0[dynamicMember: path] > least }
        }
        #expect(above(1, \.count, in: AnyRealmCollection(try Shop().orders)).ids == "bc")
    }

    @Test func longChainsAndListsStayFlat() async throws {
        try await onNewThread {
            let orders = try Shop().orders
            let anyOf = orders.where { order in (3..<10_002).reduce(order.count == 2) { $0 || order.count == $1 } }
            let noneOf = orders.where { order in (3..<10_002).reduce(order.count != 2) { order.count != $1 && $0 } }
            #expect(anyOf.ids == "bc" && noneOf.ids == "a")
            #expect(orders.where { $0.count.in(2..<100_002) }.ids == "bc")
            #expect(orders.filter((2..<10_002).map { "count == \($0)" }.joined(separator: " OR ")).ids == "bc")
        }
    }
}
