import ObjectDB
import Testing

/// Updates whose input is made of what they overwrite, or names one object twice.
@Suite struct OverwritingTests {
    typealias Person = Zoo.Person

    final class Order: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var first: Line?
        @Persisted var second: Line?
        @Persisted var lines: List<Line>
        @Persisted var linesByName: Map<String, Line?>
        @Persisted var paid: List<Int>
        @Persisted var due: List<Int>
        @Persisted var receipts: List<Receipt>
    }

    final class Line: EmbeddedObject {
        @Persisted var name: String
        @Persisted(onDelete: .cascade) var receipt: Receipt?
        @Persisted(onDelete: .deny) var deposit: Receipt?
    }

    final class Receipt: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var order: Order?
    }

    static let policies: [Realm.UpdatePolicy] = [.all, .modified]

    @Test(arguments: policies) func propertiesCanTradeValues(policy: Realm.UpdatePolicy) throws {
        let realm = try makeRealm(Order.self)
        realm.beginWrite()
        let order = realm.create(Order.self, value: ["first": ["a"], "second": ["b"], "paid": [1], "due": [2, 3]])
        let traded: [String: Any] = [
            "id": 0, "paid": order.due, "due": order.paid, "first": order.second!, "second": order.first!,
        ]
        realm.create(Order.self, value: traded, update: policy)
        #expect(Array(order.paid) == [2, 3] && Array(order.due) == [1])
        #expect(order.first?.name == "b" && order.second?.name == "a")
        realm.create(Order.self, value: ["id": 0, "first": ["c"], "lines": [order.first!]], update: policy)
        #expect(order.first?.name == "c" && order.lines.first?.name == "b" && realm.count(of: "Line") == 3)
    }

    @Test(arguments: policies) func anObjectThatStaysIsNotOverwrittenByItsNewNeighbour(policy: Realm.UpdatePolicy)
        throws
    {
        let (realm, person) = try Zoo.writing()
        person["dogs"] = [["Rex"], ["Fido"]]
        person["addresses"] = [["Elm"], ["Oak"]]
        let edited = Person(value: person)
        edited.dogs.insert(Zoo.Dog(value: ["Spot"]), at: 0)
        edited.addresses.insert(Zoo.Address(value: ["Ash"]), at: 0)
        realm.add(edited, update: policy)
        #expect(Array(person.dogs.map(\.name)) == ["Spot", "Rex", "Fido"])
        #expect(Array(person.addresses.map(\.street)) == ["Ash", "Elm", "Oak"] && realm.count(of: "Address") == 3)
    }

    @Test func anObjectListedTwiceTakesOnlyOneUpdate() throws {
        let (realm, person) = try Zoo.writing()
        let dog = Zoo.Dog()
        person.dogs.append(objectsIn: [dog, dog])
        realm.create(Person.self, value: ["id": 1, "dogs": [["Rex"], ["Fido"]]], update: .modified)
        #expect(Array(person.dogs.map(\.name)) == ["Rex", "Fido"])
    }

    @Test(arguments: policies) func anElementThatNamesItsOwnerLeavesTheListWhole(policy: Realm.UpdatePolicy) throws {
        let realm = try makeRealm(Order.self)
        realm.beginWrite()
        for inner in [[], [[1], [2]], [[3]]] {
            let owner: [String: Any] = ["id": 0, "receipts": inner, "first": ["inner"]]
            let receipts: [[Any]] = [[1, owner], [2, owner]]
            let order = realm.create(Order.self, value: ["id": 0, "receipts": receipts], update: policy)
            #expect(Array(order.receipts.map(\.id)) == [1, 2] && realm.count(of: "Line") == 1)
        }
        #expect(realm.count(of: "Receipt") == 3)
    }

    @Test(arguments: policies) func replacingAnEmbeddedObjectSparesWhatItsSuccessorLinksTo(policy: Realm.UpdatePolicy)
        throws
    {
        let realm = try makeRealm(Order.self)
        func update(_ receipts: [Int]) throws -> Order {
            let lines: [[String: Any]] = receipts.map { ["receipt": [$0], "deposit": [100]] }
            return try realm.write { realm.create(Order.self, value: ["id": 0, "lines": lines], update: policy) }
        }
        _ = try update([1, 2])
        let order = try update([2])
        #expect(order.lines[0].receipt?.id == 2)
        try realm.write {
            order.lines[0].deposit = nil
            order.first = order.lines[0]
            order.lines.removeAll()
        }
        #expect(order.first?.receipt?.id == 2)
        try realm.write { order.first = nil }
        #expect(realm.object(ofType: Receipt.self, forPrimaryKey: 2) == nil)
    }
}
