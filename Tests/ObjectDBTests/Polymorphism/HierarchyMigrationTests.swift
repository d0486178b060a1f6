import ObjectDB
import ObjectDBCore
import Testing

private final class Tag: EmbeddedObject {
    @Persisted var text: String
}

/// Each class has a table of its own.
private enum Apart {
    class Animal: Object {
        @Persisted(primaryKey: true) var name: String
        @Persisted var tag: Tag?
        @Persisted var notes: List<String>
    }

    class Dog: Animal {
        @Persisted var rival: Dog?
        @Persisted var bark: Int
    }

    final class Puppy: Dog {
        @Persisted var extra: AnyRealmValue
    }

    final class Owner: Object {
        @Persisted var best: Dog?
        @Persisted var dogs: List<Dog>
        @Persisted var set: MutableSet<Puppy>
        @Persisted var map: Map<String, Puppy?>
        @Persisted var anything: List<AnyRealmValue>
        @Persisted var things: MutableSet<AnyRealmValue>
    }
}

private enum Together {
    class Animal: Object {
        @Persisted(primaryKey: true) var name: String
        @Persisted var tag: Tag?
        @Persisted var notes: List<String>

        override class func isPolymorphic() -> Bool { true }
    }

    class Dog: Animal {
        @Persisted var rival: Dog?
        @Persisted var bark: Int
        @Persisted(originProperty: "dogs") var owners: LinkingObjects<Owner>
    }

    final class Puppy: Dog {
        @Persisted var extra: AnyRealmValue
    }

    final class Owner: Object {
        @Persisted var best: Animal?
        @Persisted var dogs: List<Dog>
        @Persisted var set: MutableSet<Puppy>
        @Persisted var map: Map<String, Puppy?>
        @Persisted var anything: List<AnyRealmValue>
        @Persisted var things: MutableSet<AnyRealmValue>
    }
}

struct OptingInTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
    }

    private func start(withRoot: Bool, rootName: String = "generic") throws {
        try releases.write(0, [Apart.Owner.self] + (withRoot ? [Apart.Animal.self] : [])) { realm in
            if withRoot { realm.create(Apart.Animal.self, value: [rootName, ["a"]]) }
            let dogs = (0..<600).map { (number: Int) in
                Apart.Dog(value: [
                    "name": "dog \(number)", "tag": ["tag \(number)"], "notes": ["note \(number)"], "bark": number,
                ])
            }
            let puppy = Apart.Puppy(value: ["pup", ["small"], [String](), dogs[599], 1] as [Any])
            (dogs[0].rival, puppy.extra) = (dogs[1], .fromArray([.object(dogs[2]), .object(puppy)]))
            realm.add(dogs)
            let owner = Apart.Owner(value: [
                "best": dogs[3], "dogs": dogs.reversed(), "set": [puppy], "map": ["p": puppy],
            ])
            owner.anything.append(objectsIn: [.int(1), .object(dogs[4])])
            owner.things.insert(objectsIn: [.object(puppy), .object(dogs[5]), .string("x")])
            realm.add(owner)
        }
    }

    @Test(arguments: [true, false]) func everyObjectAndLinkIsKept(withRoot: Bool) throws {
        try start(withRoot: withRoot)
        let realm = try releases.open(1, [Together.Owner.self])
        let (owner, puppy) = (realm.objects(Together.Owner.self)[0], realm.objects(Together.Puppy.self)[0])
        func name(_ value: AnyRealmValue) -> String? { value.object(Together.Animal.self)?.name }
        #expect(realm.objects(Together.Animal.self).count == (withRoot ? 602 : 601))
        #expect(
            owner.dogs.reversed().map { "\($0.name) \($0.tag?.text ?? "") \($0.notes[0]) \($0.bark)" }
                == (0..<600).map { "dog \($0) tag \($0) note \($0) \($0)" })
        #expect(owner.dogs.last?.rival?.name == "dog 1")
        #expect(owner.dogs[0].owners.count == 1)
        #expect((owner.best as? Together.Dog)?.bark == 3)
        #expect(Array(owner.set) == [puppy])
        #expect(owner.map["p"] == puppy)
        #expect(owner.anything.map(name) == [nil, "dog 4"])
        #expect(owner.things.compactMap(name).sorted() == ["dog 5", "pup"])
        #expect(puppy.extra.listValue?.map(name) == ["dog 2", "pup"])
        #expect("\(puppy.tag?.text ?? "") \(puppy.rival?.name ?? "") \(puppy.bark)" == "small dog 599 1")
        #expect(try faults(at: releases.url) == [])
        #expect(try Data(contentsOf: releases.url).range(of: Data(#""requiredFeatures":["subclasses"]"#.utf8)) != nil)
    }

    @Test func itTakesANewVersion() throws {
        try start(withRoot: true)
        expectError(.schemaMismatch, mentioning: "'Dog' has become a subclass of 'Animal'") {
            try releases.open(0, [Together.Owner.self])
        }
    }

    @Test func keysThatClashFailItUnlessTheBlockMendsThem() throws {
        try start(withRoot: true, rootName: "pup")
        #expect(try releases.failure([Together.Owner.self]).contains("pup"))
        let realm = try releases.open(1, [Together.Owner.self]) { migration in
            migration.enumerateObjects(ofType: "Puppy") { old, new in new?["name"] = "pup \(old?["bark"] ?? "")" }
        }
        #expect(realm.objects(Together.Puppy.self).map(\.name) == ["pup 1"])
    }

    @Test func optingOutIsRefused() throws {
        try releases.write(0, [Together.Owner.self]) { $0.add(Together.Dog()) }
        #expect(try releases.failure([Apart.Owner.self, Apart.Animal.self]).contains("cannot stop being one"))
    }
}

private enum First {
    class Animal: Object {
        @Persisted var name: String
        @Persisted var lives: Int

        override class func isPolymorphic() -> Bool { true }
    }

    class Dog: Animal {
        @Persisted var tag: Tag?
        @Persisted var size: Int
    }

    final class Puppy: Dog {}

    final class Cat: Animal {
        @Persisted var size: Int
        @Persisted var foe: Dog?
    }

    static let types: [ObjectBase.Type] = [Puppy.self, Cat.self]
}

/// Properties go up and down, a class comes between, and a puppy is no longer a dog.
private enum Moved {
    class Animal: Object {
        @Persisted var name: String
        @Persisted var size: Double = -1

        override class func isPolymorphic() -> Bool { true }
    }

    class Mammal: Animal {
        @Persisted var fur: String = "short"
    }

    final class Dog: Mammal {
        @Persisted var tag: Tag?
        @Persisted var bark: Int = 3
    }

    final class Puppy: Mammal {}

    final class Cat: Mammal {
        @Persisted var lives: Int
        @Persisted var foe: Dog?
    }

    static let types: [ObjectBase.Type] = [Dog.self, Puppy.self, Cat.self]
}

private enum Renamed {
    class Beast: Object {
        @Persisted var name: String
        @Persisted var lives: Int

        override class func isPolymorphic() -> Bool { true }
    }

    class Hound: Beast {
        @Persisted var tag: Tag?
        @Persisted var height: Int
    }

    final class Puppy: Hound {}

    final class Cat: Beast {
        @Persisted var size: Int
        @Persisted var foe: Hound?
    }
}

private enum Topped {
    class Being: Object {
        @Persisted var name: String

        override class func isPolymorphic() -> Bool { true }
    }

    class Animal: Being {
        @Persisted var lives: Int
    }

    final class Dog: Animal {
        @Persisted var tag: Tag?
        @Persisted var size: Int
    }
}

struct HierarchyMigrationTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
        try releases.write(0, First.types) { realm in
            realm.create(First.Animal.self, value: ["any", 1])
            let dog = realm.create(First.Dog.self, value: ["rex", 2, ["big"], 20])
            realm.create(First.Puppy.self, value: ["pup", 3, ["small"], 30])
            realm.create(First.Cat.self, value: ["tom", 9, 40, dog])
        }
    }

    @Test func valuesFollowPropertiesAndClassesThatMove() throws {
        let realm = try releases.open(1, Moved.types)
        #expect(realm.objects(Moved.Animal.self).map(\.size) == [-1, 20, 30, 40])
        #expect(realm.objects(Moved.Mammal.self).map(\.fur) == ["short", "short", "short"])
        #expect(realm.objects(Moved.Dog.self).map { "\($0.tag?.text ?? "") \($0.bark)" } == ["big 3"])
        #expect(realm.objects(Moved.Cat.self).map { "\($0.lives) \($0.foe?.name ?? "")" } == ["9 rex"])
        #expect(try faults(at: releases.url) == [])
    }

    @Test func theBlockSeesEachObjectAsItsOwnClass() throws {
        let realm = try releases.open(1, Moved.types) { migration in
            migration.enumerateObjects(ofType: "Mammal") { old, new in
                new?["fur"] = "\(old?.objectSchema.className ?? "") \(old?["size"] ?? "")"
                new?["size"] = 5
            }
            migration.create("Cat", value: ["name": "kit", "size": 6, "lives": 8])
        }
        #expect(realm.objects(Moved.Mammal.self).map(\.fur) == ["Dog 20", "Puppy 30", "Cat 40", "short"])
        #expect(realm.objects(Moved.Mammal.self).map(\.size) == [5, 5, 5, 6])
        #expect(realm.objects(Moved.Cat.self).map(\.lives) == [9, 8])
        #expect(try faults(at: releases.url) == [])
    }

    @Test func aLinkThatWouldLeadToTheWrongClassFailsIt() throws {
        try releases.write(0, First.types) { $0.objects(First.Cat.self)[0].foe = $0.objects(First.Puppy.self)[0] }
        #expect(try releases.failure(Moved.types).contains("'Cat.foe' links to an object of class 'Puppy'"))
    }

    @Test func classesAndTheirPropertiesCanBeRenamed() throws {
        let types = [Renamed.Puppy.self, Renamed.Cat.self]
        #expect(try releases.failure(types).contains("call renameType"))
        let realm = try releases.open(1, types) { migration in
            migration.renameType(from: "Animal", to: "Beast")
            migration.renameType(from: "Dog", to: "Hound")
            migration.renameProperty(onType: "Hound", from: "size", to: "height")
        }
        #expect(
            realm.objects(Renamed.Hound.self).map { "\($0.tag?.text ?? "") \($0.height)" } == ["big 20", "small 30"])
        #expect(realm.objects(Renamed.Cat.self).map { "\($0.size) \($0.foe?.name ?? "")" } == ["40 rex"])
        #expect(try faults(at: releases.url) == [])
    }

    @Test func aNewRootTakesInAWholeHierarchyWithTheClassesThatTheProgramLacks() throws {
        let realm = try releases.open(1, [Topped.Dog.self])
        #expect(realm.objects(Topped.Being.self).map(\.name) == ["any", "rex", "pup", "tom"])
        #expect(realm.objects(Topped.Dog.self).map(\.size) == [20, 30])
        #expect(realm.dynamicObjects("Cat").filter("size == 40 AND foe.name == 'rex'").count == 1)
        #expect(try faults(at: releases.url) == [])
    }

    @Test func deletingAClassesDataSparesItsSubclasses() throws {
        let realm = try releases.open(1, [First.Dog.self]) { migration in
            migration.deleteData(forType: "Animal")
            migration.deleteData(forType: "Cat")
        }
        #expect(realm.objects(First.Animal.self).map(\.name) == ["rex", "pup"])
        #expect(
            try openSession(at: releases.url).schema.tables.flatMap(\.classNames).sorted() == [
                "Animal", "Dog", "Puppy", "Tag",
            ])
        #expect(try faults(at: releases.url) == [])
    }
}
