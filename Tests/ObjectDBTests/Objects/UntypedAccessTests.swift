import ObjectDB
import Testing

@Suite struct UntypedAccessTests {
    typealias Person = Zoo.Person

    @Test func initTakesDictionariesArraysAndObjects() {
        struct Visitor {
            let name = "Rex"
            let age: UInt8 = 3
        }
        let dog = Zoo.Dog(value: Visitor())
        let person = Person(
            value: ["id": true, "pet": dog, "home": ["Elm"], "dogs": [["age": 2], dog], "scores": NSNull(), "x": 0])
        #expect(person.id == 1 && person.name == "anonymous" && person.home?.street == "Elm" && dog.age == 3)
        #expect(person.pet === dog && person.dogs[1] === dog && person.dogs[0].age == 2)

        let copy = Person(value: person)
        copy.dogs.removeFirst()
        #expect(copy.pet === dog && copy.dogs[0] === dog && person.dogs.count == 2)
    }

    @Test func parsedJSONIsAValue() throws {
        let json = #"{"id": 4, "friend": null, "scores": [1, 0], "extra": [true, 1, 1.5], "dogs": [{"age": 0}]}"#
        let realm = try Zoo.realm()
        let value = try JSONSerialization.jsonObject(with: Data(json.utf8))
        for person in [Person(value: value), try realm.write { realm.create(Person.self, value: value) }] {
            #expect(person.id == 4 && Array(person.scores) == [1, 0] && person.dogs[0].age == 0)
            #expect(person.extra.listValue.map(Array.init) == [.bool(true), .int(1), .double(1.5)])
        }
    }

    @Test(arguments: [false, true]) func propertiesAreReachedByName(managed: Bool) throws {
        let (realm, _) = try Zoo.writing()
        let person = Person(value: [2])
        if managed { realm.add(person) }
        person["name"] = "Ann"
        person.setValuesForKeys(["pet": ["Rex", 4], "scores": [1, 2], "tags": Set(["a"])])
        person.setValue(5, forKeyPath: "pet.age")
        (person["dogs"] as? List<Zoo.Dog>)?.append(person.pet!)
        #expect(person.value(forKey: "name") as? String == "Ann" && person["friend"] == nil)
        #expect(person["id"] as? Int == 2 && person["id"] as? Int16 == 2 && person.tags.contains("a"))
        #expect(person.value(forKeyPath: "pet.age") as? Int == 5 && person.value(forKeyPath: "friend.name") == nil)
        #expect(person.value(forKeyPath: "dogs.name") as? [String] == ["Rex"])
        #expect(person.value(forKeyPath: "dogs.@sum.age") as? Int == 5)
        person["pet"] = nil
        #expect(person.pet == nil)
    }

    @Test(arguments: [false, true]) func aPathGoesThroughAMap(managed: Bool) throws {
        let person = managed ? try Zoo.writing().person : Person()
        person["dogsByRoom"] = ["hall": ["Rex", 5], "1.2": ["Fido", 2]]
        #expect(person.value(forKeyPath: "dogsByRoom.hall.name") as? String == "Rex")
        #expect((person.value(forKeyPath: "dogsByRoom.1.2") as? Zoo.Dog)?.name == "Fido")
        #expect(person.value(forKeyPath: "dogsByRoom.@sum.age") as? Int == 7)
        #expect(person.value(forKeyPath: "dogsByRoom.attic.name") == nil)
    }

    @Test func dynamicObjectsShareTheData() throws {
        let (realm, person) = try Zoo.writing()
        let dynamic = try #require(realm.dynamicObject(ofType: "Person", forPrimaryKey: 1))
        dynamic.name = "Ann"
        dynamic.dynamicList("dogs").append(realm.dynamicCreate("Dog", value: ["Rex"]))
        (dynamic.scores as? List<Int>)?.append(3)
        dynamic.dynamicMutableSet("walkers").insert(dynamic)
        dynamic.dynamicMap("dogsByRoom")["hall"] = dynamic.dynamicList("dogs")[0]
        #expect(person.name == "Ann" && person.dogs[0].age == 1 && Array(person.scores) == [3])
        #expect(person.walkers.contains(person) && person.dogsByRoom["hall"] == person.dogs[0] && dynamic == person)
        #expect((realm.dynamicObjects("Dog")[0].owners as? Results<DynamicObject>)?.first?.name as? String == "Ann")
    }

    @Test func aDetachedCopyKeepsCyclesAndSharing() throws {
        let (realm, person) = try Zoo.writing()
        person.friend = Person(value: ["id": 2, "friend": person, "pet": ["Rex"], "home": ["Elm", ["Oak"]]])
        person.dogsByRoom["hall"] = person.friend?.pet
        let copy = person.detached()
        realm.deleteAll()
        #expect(copy.realm == nil && copy.friend?.friend === copy && copy.friend?.home?.previous?.street == "Oak")
        #expect(copy.dogsByRoom["hall"]! === copy.friend?.pet && copy.friend?.pet?.name == "Rex")
    }

    @Test func theDescriptionShowsValuesAndStopsInCycles() throws {
        let (_, person) = try Zoo.writing()
        person.friend = person
        person.scores.append(objectsIn: 0..<102)
        #expect(Zoo.Dog(value: ["Rex"]).description == "Dog {\n\tname = \"Rex\"\n\tage = 1\n}")
        #expect(person.description.contains("Person {…}"))
        #expect(person.scores.description.hasPrefix("List<Int> [\n\t[0] 0") && "\(person.scores)".contains("2 more"))
    }

    @Test func aDynamicObjectsLinkHasItsModelClass() throws {
        let order = try Shop().realm.dynamicObjects("Order")[0]
        #expect((order["customer"] as? Shop.Customer)?.name == "Ann")
        #expect(order.value(forUndefinedKey: "customer") is Shop.Customer)
        #expect(order["lines"] is List<DynamicObject>)
    }

    @Test func dynamicCollectionsOfPlainValuesAreCounted() throws {
        let order = try Shop().orders[0]
        #expect(order.dynamicList("ratings").count == 2)
        #expect(order.dynamicMutableSet("tags").count == 2)
        #expect((order.dynamicMap("fees") as Map<String, DynamicObject?>).keys == ["post", "tax"])
    }

    @Test func nilAmongValuesIsNSNullAndCastsToAnOptional() throws {
        let shop = try Shop()
        let notes = shop.orders.value(forKey: "note")
        #expect(notes as? [String?] == ["af", "", nil])
        #expect((notes as? [Any])?[2] is NSNull)
        #expect(!(notes is [String]))
        #expect(shop.orders[2].dictionaryWithValues(forKeys: ["note"]) as? [String: String?] == ["note": nil])
        #expect(shop.orders.value(forKeyPath: "customer.age") as? [Int?] == [40, nil, nil])
        #expect(shop.orders[1].ratings.value(forKey: "self") as? [Int?] == [3, nil])
    }

    @Test func theValuesOfASetsMembersHaveNoRepeats() {
        let team = TypedKeyPathTests.Team(value: ["injured": [[1], [1], [2]]])
        #expect(team.injured.value(forKey: "goals") as? [Int] == [1, 2])
        #expect(team.value(forKeyPath: "injured.goals") as? [Int] == [1, 2])
        #expect(team.value(forKeyPath: "injured.@sum.goals") as? Int == 4)
    }

    @Test func theKeySelfReplacesEachPlainValue() throws {
        let shop = try Shop()
        try shop.realm.write {
            for order in shop.orders {
                order.ratings.setValue(4, forKey: "self")
                order.tags.setValue("x", forKey: "self")
            }
        }
        #expect(shop.orders.map { Array($0.ratings) } == [[4, 4], [4, 4], []])
        #expect(shop.orders.map { Array($0.tags) } == [["x"], ["x"], []])
    }
}
