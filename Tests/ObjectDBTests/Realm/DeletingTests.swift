import ObjectDB
import Testing

@Suite struct DeletingTests {
    @Test func everyKindOfLinkLetsGo() throws {
        let (realm, person) = try Zoo.writing()
        let (rex, fido, walker) = (Zoo.Dog(), Zoo.Dog(), Zoo.Person(value: [2]))
        (person.pet, person.dogsByRoom["hall"], person.extra) = (rex, rex, .object(rex))
        person.dogs.append(objectsIn: [rex, fido, rex])
        person.walkers.insert(walker)
        #expect(Array(rex.owners) == [person, person])
        realm.delete([rex, walker] as [Object])
        #expect(person.pet == nil && Array(person.dogs) == [fido] && person.walkers.isEmpty && person.extra == .none)
        #expect(person.dogsByRoom.keys == ["hall"] && person.dogsByRoom["hall"] == .some(nil))
    }

    @Test func unlinkingKeepsObjectsAndDeletingACollectionDoesNot() throws {
        let (realm, person) = try Zoo.writing()
        person["dogs"] = [["a"], ["b"]]
        person.dogs.removeAll()
        person["dogs"] = [["c"], ["d"]]
        realm.delete(person.dogs)
        #expect(person.dogs.isEmpty && Array(realm.objects(Zoo.Dog.self).map(\.name)) == ["a", "b"])
        realm.delete(realm.objects(Zoo.Dog.self).limit(1))
        #expect(realm.objects(Zoo.Dog.self).first?.name == "b")
        realm.deleteAll()
        #expect(realm.isEmpty && person.isInvalidated)
    }

    @Test func aRollbackBringsTheObjectBack() throws {
        let (realm, person) = try Zoo.writing()
        person["home"] = ["Elm"]
        try realm.commitWrite()
        let (scores, twin) = (person.scores, realm.objects(Zoo.Person.self)[0])
        realm.beginWrite()
        realm.delete(person)
        realm.delete(twin)
        #expect(scores.isInvalidated && realm.isEmpty)
        realm.cancelWrite()
        #expect(!scores.isInvalidated && person.realm == realm && person.home?.street == "Elm")
    }

    @Test func aLoopGoesThroughTheMembersThatItBeganWith() throws {
        let (realm, _) = try Zoo.writing()
        let dogs = realm.objects(Zoo.Dog.self)
        for age in 0..<4 { realm.create(Zoo.Dog.self, value: ["age": age]) }
        var seen: [Int?] = []
        for dog in dogs {
            seen.append(dog.isInvalidated ? nil : dog.age)
            if seen.count == 1 { realm.delete(dogs[2]) }
            realm.create(Zoo.Dog.self)
            realm.delete(dog)
        }
        #expect(seen == [0, 1, nil, 3] && dogs.count == 4)
    }
}
