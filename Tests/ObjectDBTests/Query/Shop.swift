import ObjectDB
import Testing

/// Three orders, "a", "b" and "c", with a property of every kind that queries treat in a way of its own.
struct Shop {
    enum State: Int, PersistableEnum { case open, paid, sent }

    struct Code: CustomPersistable, Hashable {
        var persistableValue: String

        init(persistedValue: String) { persistableValue = persistedValue }
    }

    final class Customer: Object {
        @Persisted var name: String
        @Persisted var isMember: Bool
        @Persisted var age: Int?
        @Persisted(originProperty: "customer") var orders: LinkingObjects<Order>
    }

    final class Line: EmbeddedObject {
        @Persisted var product: String
        @Persisted var price: Int
        @Persisted var sizes: List<Int>
    }

    final class Order: Object {
        @Persisted(primaryKey: true) var id: String
        @Persisted(indexed: true) var count: Int
        @Persisted var cap: Int?
        @Persisted var weight: Double
        @Persisted var total: Decimal128
        @Persisted var title: String
        @Persisted var note: String?
        @Persisted var blob: Data
        @Persisted var date: Date
        @Persisted var uuid: UUID
        @Persisted var isGift: Bool
        @Persisted var state: State
        @Persisted var lastState: State?
        @Persisted var history: List<State>
        @Persisted var code: Code
        @Persisted var extra: AnyRealmValue
        @Persisted var customer: Customer?
        @Persisted var lines: List<Line>
        @Persisted var ratings: List<Int?>
        @Persisted var tags: MutableSet<String>
        @Persisted var fees: Map<String, Int>
        @Persisted var contacts: Map<String, Customer?>

        var initial: String { String(title.prefix(1)) }
        var label: String { "\(count) \(title)" }
    }

    let realm: Realm
    let ann = Customer(value: ["Ann", true, 40] as [Any])
    let bob = Customer(value: ["Bob", false] as [Any])

    var orders: Results<Order> { realm.objects(Order.self) }
    var customers: Results<Customer> { realm.objects(Customer.self) }

    init() throws {
        realm = try makeRealm(Order.self)
        let a: [String: Any] = [
            "id": "a", "count": 1, "cap": 1, "weight": 1.5, "total": "0.1", "title": "Café", "note": "af",
            "blob": Data([1, 2, 3]), "date": Date(timeIntervalSince1970: 10), "isGift": true, "state": 0,
            "lastState": 1,
            "history": [0, 1], "code": "x-1", "extra": [1, ["k": 2]] as [Any], "customer": ann,
            "lines": [["tea", 2, [1, 2]] as [Any], ["pot", 10, [3]] as [Any]], "ratings": [1, 5],
            "tags": ["red", "big"],
            "fees": ["post": 3, "tax": 1], "contacts": ["home": ann, "work": bob],
        ]
        let b: [String: Any] = [
            "id": "b", "count": 2, "cap": 5, "weight": Double.nan, "total": "0.2", "title": "cafe\u{301}", "note": "",
            "date": Date(timeIntervalSince1970: 20), "state": 1, "code": "y-2", "extra": 2.5, "customer": bob,
            "lines": [["tea", 10] as [Any]], "ratings": [3, nil] as [Int?], "tags": ["bigger"], "fees": ["post": 9],
        ]
        let c: [String: Any] = [
            "id": "c", "count": 4, "weight": -0.0, "title": "Cake", "date": Date(timeIntervalSince1970: 30), "state": 2,
            "code": "x-3", "extra": [String: Int](),
        ]
        try realm.write {
            realm.add([ann, bob])
            for order in [a, b, c] { realm.create(Order.self, value: order) }
        }
    }

    /// An unmanaged list of copies of the orders.
    var copies: List<Order> {
        let list = List<Order>()
        list.append(objectsIn: orders.map { $0.detached() })
        return list
    }

    /// Expects a typed query and its predicate string both to find the orders whose ids spell `ids`.
    ///
    /// Each is run by the database, and on an unmanaged list of the orders.
    func expect(
        _ ids: String, _ format: String, _ arguments: Any..., sourceLocation: SourceLocation = #_sourceLocation,
        query: ((Query<Order>) -> Query<Bool>)? = nil
    ) {
        let predicate = NSPredicate(format: format, argumentArray: arguments)
        #expect(orders.filter(predicate).ids == ids, "by string", sourceLocation: sourceLocation)
        if let query { #expect(orders.where(query).ids == ids, "by where", sourceLocation: sourceLocation) }

        let list = List<Order>()
        list.append(objectsIn: orders)
        #expect(list.filter(predicate).ids == ids, "unmanaged, by string", sourceLocation: sourceLocation)
        if let query { #expect(list.where(query).ids == ids, "unmanaged, by where", sourceLocation: sourceLocation) }
    }
}

extension Sequence<Shop.Order> {
    var ids: String { map(\.id).joined() }
}
