import ObjectDB
import Testing

@Suite struct AddingTests {
    typealias Person = Zoo.Person
    typealias Dog = Zoo.Dog

    @Test func addManagesTheWholeGraphInOrder() throws {
        let realm = try Zoo.realm()
        let (ann, bob, rex) = (Person(value: [1]), Person(value: [2]), Dog(value: ["Rex"]))
        let dogs = ann.dogs
        (ann.friend, bob.friend, bob.pet) = (bob, ann, rex)
        dogs.append(objectsIn: [Dog(value: ["Fido"]), rex])
        try realm.write {
            realm.add(ann)
            realm.add(bob)
            dogs.append(Dog(value: ["Spot"]))
        }
        #expect(rex.realm == realm && dogs == ann.dogs && bob.friend == ann && ann.dogs[1] == rex)
        #expect(Array(realm.objects(Dog.self).map(\.name)) == ["Rex", "Fido", "Spot"])
    }

    @Test func createCopiesFromAnyRealmOrNone() throws {
        let (first, second) = (try Zoo.realm(), try Zoo.realm())
        let ann = Person(value: ["id": 1, "home": ["Elm"], "pet": ["Rex"]])
        ann.friend = ann
        ann.dogs.append(ann.pet!)
        let stored = try first.write { first.create(Person.self, value: ann) }
        let copy = try second.write { second.create(Person.self, value: stored) }
        #expect(ann.realm == nil && ann.pet?.realm == nil && copy.realm == second && copy != stored)
        #expect(copy.friend == copy && copy.dogs[0] == copy.pet && copy.home?.street == "Elm")
    }

    @Test func aDuplicateKeyLetsTheBlockFinishAndThenRollsBack() throws {
        let realm = try Zoo.realm()
        try realm.write { realm.add(Person(value: [1])) }
        let added = Person(value: [2])
        var failed: Person?
        expectError(.fail, mentioning: "Person.id", "primary key", " 1") {
            try realm.write {
                realm.add(added)
                failed = realm.create(Person.self, value: ["id": 3, "friend": [1]])
                realm.add(Person(value: [2]))
            }
        }
        #expect(failed?.realm == nil && failed != nil && added.isInvalidated && realm.count(of: "Person") == 1)
        try realm.write { realm.add(Person(value: [2])) }
        #expect(realm.count(of: "Person") == 2)
    }

    @Test func aWrongValueNamesThePropertyAndTheValue() throws {
        let realm = try Zoo.realm()
        let cases: [(Any, String)] = [
            (["id": 1.5], "'Person.id' is of type Int, and cannot hold 1.5"), (["name": NSNull()], "Person.name"),
            (["scores": [1, "x"] as [Any]], "\"x\""), (["scores": 1], "Person.scores"), (["pet": 1], "Person.pet"),
            (["pet": ["a", 1, 2] as [Any]], "3 values"), (Dog(), "no 'id'"), (["extra": Zoo.Address()], "embedded"),
        ]
        for (value, message) in cases {
            expectError(.invalidInput, mentioning: message) {
                try realm.write { realm.create(Person.self, value: value) }
            }
        }
        #expect(realm.isEmpty)
    }

    @Test(arguments: [Realm.UpdatePolicy.all, .modified]) func anUpdateWritesWhatItIsGiven(policy: Realm.UpdatePolicy)
        throws
    {
        let (realm, person) = try Zoo.writing()
        let first: [String: Any] = [
            "id": 1, "name": "Ann", "scores": [1, 2, 3], "tags": ["a", "b"], "dogsByRoom": ["x": ["Rex"]],
        ]
        realm.create(Person.self, value: first, update: policy)
        let second: [String: Any] = ["id": 1, "scores": [1, 5], "tags": ["b", "c"], "dogsByRoom": ["y": NSNull()]]
        realm.create(Person.self, value: second, update: policy)
        #expect(person.name == "Ann" && Array(person.scores) == [1, 5])
        #expect(Set(person.tags) == ["b", "c"] && person.dogsByRoom.keys == ["y"])

        let replacement = Person(value: ["id": 1, "friend": [2]])
        realm.add(replacement, update: policy)
        #expect(replacement == person && person.name == "anonymous" && person.scores.isEmpty)
        #expect(realm.create(Person.self, value: person, update: policy) == person && realm.count(of: "Person") == 2)
    }

    @Test func modifiedEditsKeylessObjectsInPlaceAndAllReplacesThem() throws {
        let (realm, person) = try Zoo.writing()
        func update(_ name: String, _ policy: Realm.UpdatePolicy) {
            let value: [String: Any] = ["id": 1, "pet": [name], "home": [name], "addresses": [[name]]]
            realm.create(Person.self, value: value, update: policy)
        }
        update("a", .all)
        let (pet, home, address) = (person.pet!, person.home!, person.addresses[0])
        update("b", .modified)
        #expect(pet.name == "b" && home.street == "b" && address.street == "b" && realm.count(of: "Dog") == 1)
        update("c", .all)
        #expect(pet.name == "b" && home.isInvalidated && address.isInvalidated && realm.count(of: "Address") == 2)
    }

    @Test func anEmbeddedObjectThatHasAnOwnerIsCopied() throws {
        let (realm, person) = try Zoo.writing()
        person.home = Zoo.Address(value: ["Elm", ["Oak", ["Ash"]]])
        let home = person.home
        person.home = person.home
        person.addresses.append(person.home!)
        #expect(person.home == home && person.addresses[0] != home && realm.count(of: "Address") == 6)
        person.home = person.home?.previous
        #expect(person.home?.previous?.street == "Ash" && home?.isInvalidated == true)
        person.addressesByUse["a"] = Zoo.Address(value: ["A"])
        person.addressesByUse["b"] = Zoo.Address(value: ["B"])
        person["addressesByUse"] = ["a": person.addressesByUse["b"]!, "b": person.addressesByUse["a"]!]
        #expect(person.addressesByUse["a"]??.street == "B" && person.addressesByUse["b"]??.street == "A")
        realm.delete(person)
        #expect(realm.isEmpty)
    }

    @Test func embeddedObjectsNestDeeperThanAStackCould() throws {
        let (realm, person) = try Zoo.writing()
        person.home = (0..<20000).reduce(nil as Zoo.Address?) { previous, _ in
            let address = Zoo.Address()
            address.previous = previous
            return address
        }
        try realm.commitWrite()
        #expect(realm.count(of: "Address") == 20000)
        try realm.write { person.home = nil }
        #expect(realm.count(of: "Address") == 0)
    }

    final class Named: Object {
        @Persisted(primaryKey: true) var name: String?
    }

    @Test func anyStringOrNilIsAKey() throws {
        let realm = try makeRealm(Named.self)
        let long = String(repeating: "k", count: 1000)
        let keys: [String?] = [nil, "", "\0", "\0\0", "é", "e\u{301}", long, long + "a", long + "b"]
        try realm.write { for key in keys { realm.create(Named.self, value: [key]) } }
        for (index, key) in keys.enumerated() {
            #expect(realm.object(ofType: Named.self, forPrimaryKey: key) == realm.objects(Named.self)[index])
            expectError(.fail) { try realm.write { realm.create(Named.self, value: [key]) } }
        }
        #expect(realm.object(ofType: Named.self, forPrimaryKey: long + "c") == nil)
    }
}
