import ObjectDB
import Testing

/// A program that lacks a stored subclass sees its objects as their nearest known class, and leaves them whole.
struct UnknownSubclassTests {
    private let fixture: Fixture

    init() throws {
        fixture = try Shelter.fixture()
        let realm = try fixture.open()
        try Shelter.fill(realm)
        try realm.write {
            realm.objects(Shelter.Puppy.self)[0].toys.append("ball")
            realm.objects(Shelter.Puppy.self)[0].chip = 5
            realm.objects(Shelter.Cat.self)[0].basket = Shelter.Basket()
        }
    }

    private func open(_ types: ObjectBase.Type..., version: UInt64 = 0) throws -> Realm {
        try Realm(configuration: .init(fileURL: fixture.url, schemaVersion: version, objectTypes: types))
    }

    @Test func itsObjectsAreOfTheNearestKnownClass() throws {
        let realm = try open(Shelter.Dog.self)
        #expect(realm.objects(Shelter.Animal.self).classNames == ["Animal", "Dog", "Dog", "Animal"])
        #expect(realm.objects(Shelter.Dog.self).map(\.chip) == [nil, 5])
        #expect(realm.dynamicObjects("Puppy").first?.dynamicList("toys").count == 1)
    }

    @Test(arguments: [0, 1] as [UInt64]) func updatesMigrationsAndDeleteAllSpareIt(version: UInt64) throws {
        do {
            let realm = try open(Shelter.Animal.self, version: version)
            try realm.write {
                realm.add(Shelter.Animal(value: ["id": 2, "age": 20]), update: .all)
                realm.create(Shelter.Animal.self, value: ["id": 3, "age": 30], update: .modified)
                realm.add(Shelter.Animal(value: ["id": 4]))
                realm.deleteAll()
            }
        }
        #expect(try fixture.faults() == [])
        let realm = try open(Shelter.Puppy.self, Shelter.Cat.self, version: version)
        #expect(
            realm.objects(Shelter.Puppy.self).map { "\($0.age) \($0.chip ?? 0) \(Array($0.toys))" } == [
                #"20 5 ["ball"]"#
            ])
        #expect(realm.objects(Shelter.Cat.self).map { "\($0.age) \($0.color)" } == ["30 7"])
    }

    @Test(arguments: [0, 1] as [UInt64]) func itsConstraintsAndDeleteRulesStayInTheFile(version: UInt64) throws {
        let realm = try open(Shelter.Animal.self, version: version)
        try realm.write { realm.delete(realm.objects(Shelter.Animal.self)[3]) }
        #expect(realm.dynamicObjects("Basket").isEmpty)
        expectError(.fail, mentioning: "must be unique") {
            try realm.write { realm.dynamicObjects("Dog")[0]["chip"] = 5 }
        }
    }

    final class Husky: Shelter.Dog {
        @Persisted var sled: String
    }

    @Test func anotherProgramCanAddOneUnderLiveResults() throws {
        let realm = try fixture.open()
        let dogs = realm.objects(Shelter.Dog.self)
        #expect(dogs.count == 2)
        try realm.write { realm.add(Shelter.Dog(value: ["id": 4])) }
        let other = try open(Husky.self)
        try other.write { other.add(Husky(value: ["id": 5, "sled": "red"])) }
        try realm.write { realm.add(Shelter.Dog(value: ["id": 6])) }
        #expect(dogs.map(\.id) == [1, 2, 4, 5, 6])
        #expect(try fixture.faults() == [])
    }

    @Test func aNewSubclassIsEmptyInAFileThatIsOnlyRead() throws {
        let realm = try Realm(configuration: .init(fileURL: fixture.url, readOnly: true, objectTypes: [Husky.self]))
        #expect(realm.objects(Husky.self).isEmpty)
        #expect(realm.objects(Shelter.Dog.self).count == 2)
    }
}
