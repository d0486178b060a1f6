import ObjectDB
import TestSupport
import Testing

private typealias Animal = Shelter.Animal
private typealias Dog = Shelter.Dog
private typealias Puppy = Shelter.Puppy
private typealias Cat = Shelter.Cat
private typealias Keeper = Shelter.Keeper

struct PolymorphismTests {
    private let fixture: Fixture

    init() throws {
        fixture = try Shelter.fixture()
        try Shelter.fill(fixture.open())
    }

    @Test func aQueryFindsAClassAndItsSubclassesEachAsItsOwnClass() throws {
        let realm = try fixture.open()
        #expect(realm.objects(Animal.self).classNames == ["Animal", "Dog", "Puppy", "Cat"])
        #expect(realm.objects(Dog.self).classNames == ["Dog", "Puppy"])
        #expect(realm.objects(Dog.self).count == 2)
        #expect(realm.objects(Dog.self)[1] is Puppy)
        #expect(realm.objects(Dog.self).sum(of: \.age) == 3)
        #expect(realm.objects(Dog.self).where { $0.age == 3 }.count == 0)
        #expect(Array(realm.objects(Cat.self).values(of: \.id, \.color)).map { $0 + $1 } == [10])
        #expect(realm.object(ofType: Animal.self, forPrimaryKey: 3) is Cat)
        #expect(realm.object(ofType: Dog.self, forPrimaryKey: 3) == nil)
        #expect(realm.object(ofType: Dog.self, forPrimaryKey: 2) == realm.objects(Animal.self)[2])
        #expect(realm.dynamicObjects("Dog").map(\.objectSchema.className) == ["Dog", "Puppy"])
        #expect(realm.dynamicObjects("Animal").last?["color"] as? Int == 7)
        #expect(realm.schema["Puppy"]?.superclassName == "Dog")
    }

    @Test func linksCollectionsAndBacklinksHoldSubclasses() throws {
        let realm = try fixture.open()
        let keeper = Keeper(value: ["favorite": Puppy(value: ["id": 4]), "animals": [Cat(value: ["id": 5])]])
        try realm.write {
            realm.add(keeper)
            keeper.animals.append(objectsIn: realm.objects(Animal.self).where { $0.is(Dog.self) })
            keeper.byName["tom"] = realm.objects(Cat.self)[0]
            keeper.anything = .object(Dog(value: ["id": 6]))
            realm.objects(Cat.self)[0].basket = Shelter.Basket()
        }
        #expect(keeper.favorite is Puppy)
        #expect(keeper.animals.classNames == ["Cat", "Dog", "Puppy", "Puppy"])
        #expect(keeper.byName["tom"] as? Cat != nil)
        #expect(keeper.anything.object(Dog.self)?.id == 6)
        #expect(realm.objects(Shelter.Basket.self)[0].cats.map(\.id) == [3])
        #expect(realm.objects(Shelter.Basket.self)[0].cats.where { $0.color == 7 }.count == 1)
        #expect(keeper.favorite?.keepers.first == keeper)
        #expect(keeper.detached().animals.classNames == keeper.animals.classNames)
        expectError(.invalidInput, mentioning: "'Dog'", "'Cat'") {
            try realm.write { keeper["favorite"] = realm.objects(Cat.self)[0] }
        }
        #expect(try fixture.faults() == [])
    }

    @Test func aQueryCanTestTheClassAndReadASubclassesProperties() throws {
        let realm = try fixture.open()
        let animals = realm.objects(Animal.self)
        try realm.write {
            realm.add(Keeper(value: ["animals": [animals[0], animals[3]]]))
            animals[0].friend = animals[2]
        }
        let unmanaged = List<Animal>()
        unmanaged.append(objectsIn: animals.map { $0.detached() })
        for all in [AnyRealmCollection(animals), AnyRealmCollection(unmanaged)] {
            #expect(all.where { $0.is(Dog.self) }.map(\.id) == [1, 2])
            #expect(all.where { !$0.is(Dog.self) }.map(\.id) == [0, 3])
            #expect(all.where { $0.as(Dog.self).age > 1 }.map(\.id) == [2])
            #expect(all.where { $0.as(Cat.self).color == 7 }.map(\.id) == [3])
            #expect(all.where { $0.friend.is(Puppy.self) }.map(\.id) == [0])
            #expect(all.filter("Dog.color == 'brown' AND Puppy == nil").map(\.id) == [1])
        }
        #expect(realm.objects(Keeper.self).where { $0.animals.is(Cat.self) }.count == 1)
        #expect(realm.objects(Keeper.self).where { $0.animals.is(Dog.self) }.count == 0)
        #expect(realm.objects(Keeper.self).filter("SUBQUERY(animals, $a, $a.Cat.color == 7).@count == 1").count == 1)
        #expect(animals.sorted(byKeyPath: "Cat.color", ascending: false).first is Cat)
    }

    @Test func searchesAndGroupsKeepToTheClass() throws {
        let realm = try fixture.open()
        try realm.write { realm.objects(Puppy.self)[0].story = "Found in a barn" }
        #expect(realm.objects(Puppy.self).search(\.story, for: "barn").map(\.id) == [2])
        #expect(realm.objects(Puppy.self).search(\.story, for: "-field").map(\.id) == [2])
        #expect(realm.objects(Animal.self).filter("Puppy.story TEXT 'found'").map(\.id) == [2])
        #expect(realm.objects(Dog.self).grouped(by: \.color).map { "\($0.key) \($0.count)" } == ["brown 2"])
        #expect(try fixture.faults() == [])
    }

    @Test func keysAndConstraintsSpanTheHierarchy() throws {
        let realm = try fixture.open()
        expectError(.fail, mentioning: "primary key") { try realm.write { realm.add(Cat(value: ["id": 1])) } }
        expectError(.fail, mentioning: "'Cat'", "'Dog'") {
            try realm.write { realm.add(Cat(value: ["id": 1]), update: .modified) }
        }
        expectError(.fail, mentioning: "'Dog.chip'") {
            try realm.write { for dog in realm.objects(Dog.self) { dog.chip = 1 } }
        }
        let updated = try realm.write { realm.create(Animal.self, value: ["id": 2, "age": 9], update: .all) }
        #expect(updated is Puppy)
        #expect(realm.objects(Puppy.self).map { "\($0.age) \($0.color)" } == ["9 brown"])
    }

    @Test func aCopyKeepsItsClass() throws {
        let (source, copy) = (try fixture.open(), try makeRealm(Puppy.self, Cat.self))
        try copy.write { for animal in source.objects(Animal.self) { copy.create(Animal.self, value: animal) } }
        #expect(copy.objects(Animal.self).classNames == ["Animal", "Dog", "Puppy", "Cat"])
    }

    @Test func aLoopOverASubclassOutlastsTheDeletionOfItsObjects() throws {
        let realm = try fixture.open()
        var states: [Bool] = []
        try realm.write {
            for dog in realm.objects(Dog.self) {
                states.append(dog.isInvalidated)
                realm.delete(realm.objects(Dog.self))
            }
        }
        #expect(states == [false, true])
        #expect(realm.objects(Animal.self).classNames == ["Animal", "Cat"])
    }

    @Test func frozenResultsAndReferencesKeepTheirClasses() throws {
        let realm = try fixture.open()
        let (animals, dogs) = (realm.objects(Animal.self).freeze(), realm.objects(Dog.self).freeze())
        let reference = ThreadSafeReference(to: realm.objects(Animal.self)[2])
        try realm.write { realm.delete(realm.objects(Dog.self)[0]) }
        nonisolated(unsafe) let frozen = (animals, dogs)
        DispatchQueue.concurrentPerform(iterations: 4) { _ in
            for _ in 0..<100 {
                #expect(frozen.0.classNames == ["Animal", "Dog", "Puppy", "Cat"])
                #expect(frozen.1[1] is Puppy)
                #expect(frozen.1.realm?.object(ofType: Dog.self, forPrimaryKey: 3) == nil)
            }
        }
        #expect(dogs.thaw()?.classNames == ["Puppy"])
        #expect(realm.resolve(reference) is Puppy)
    }

    @MainActor @Test func anObserverHearsOfASubclassesProperty() throws {
        let realm = try fixture.open()
        let cat = realm.objects(Cat.self)[0]
        var names: [String] = []
        let token = (cat as Animal).observe(keyPaths: ["color"]) { (change: ObjectChange<Animal>) in
            if case .change(_, let properties) = change { names += properties.map(\.name) }
        }
        try realm.write { cat.color = 1 }
        realm.refresh()
        #expect(names == ["color"])
        token.invalidate()
    }

    #if Encryption
        @Test func anEncryptedCopyHasTheHierarchy() throws {
            var copy = fixture.configuration
            (copy.fileURL, copy.encryptionKey) = (fixture.directory.file("copy"), Data(0..<64))
            try fixture.open().writeCopy(configuration: copy)
            #expect(try Realm(configuration: copy).objects(Dog.self).classNames == ["Dog", "Puppy"])
        }
    #endif
}

struct PolymorphicSchemaTests {
    class Shape: Object {
        override class func isPolymorphic() -> Bool { true }
    }

    final class Circle: Shape {
        @Persisted var radius: Double
    }

    final class Keyed: Shape {
        @Persisted(primaryKey: true) var id: Int
    }

    final class Apart: Shape {
        override class func isPolymorphic() -> Bool { false }
    }

    class Pet: Object {
        @Persisted var sitter: Sitter?

        override class func isPolymorphic() -> Bool { true }
    }

    final class Fish: Pet {}

    final class Sitter: Object {
        @Persisted(originProperty: "sitter") var fish: LinkingObjects<Fish>
    }

    @Test func backlinksMustHoldTheClassThatDeclaresTheLink() {
        expectError(.invalidInput, mentioning: "'Sitter.fish'", "any 'Pet'") { try makeRealm(Sitter.self) }
    }

    @Test func aRootNeedsNoProperties() throws {
        let realm = try makeRealm(Circle.self)
        try realm.write { realm.add([Shape(), Circle()]) }
        #expect(realm.objects(Shape.self).classNames == ["Shape", "Circle"])
    }

    @Test func whatOnlyARootCanDeclareIsRefusedInASubclass() {
        expectError(.invalidInput, mentioning: "'Keyed.id' cannot be a primary key") { try makeRealm(Keyed.self) }
        expectError(.invalidInput, mentioning: "'Apart'", "isPolymorphic()") { try makeRealm(Apart.self) }
    }
}
