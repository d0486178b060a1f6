import ObjectDB
import Testing

private enum Old {
    final class Toy: Object {
        @Persisted var name: String
    }

    final class Dog: Object {
        @Persisted(primaryKey: true) var name: String
        @Persisted var toys: List<Toy>
        @Persisted var puppy: Dog?
    }

    final class Owner: Object {
        @Persisted var best: Dog?
        @Persisted var dogs: List<Dog>
    }
}

private enum Renamed {
    final class Pet: Object {
        @Persisted(primaryKey: true) var title: String
        @Persisted var toys: List<Old.Toy>
        @Persisted var puppy: Pet?
        @Persisted var legs: Int = 4
    }

    final class Owner: Object {
        @Persisted var best: Pet?
        @Persisted var pets: List<Pet>
    }
}

private enum Embedded {
    final class Toy: EmbeddedObject {
        @Persisted var name: String
    }

    final class Dog: EmbeddedObject {
        @Persisted var name: String
        @Persisted var toys: List<Toy>
        @Persisted var puppy: Dog?
    }

    final class Owner: Object {
        @Persisted var best: Dog?
        @Persisted var dogs: List<Dog>
    }
}

private enum Freed {
    final class Dog: Object {
        @Persisted var name: String
        @Persisted var toys: List<Old.Toy>
        @Persisted var puppy: Dog?
    }

    final class Owner: Object {
        @Persisted var best: Dog?
        @Persisted var dogs: List<Dog>
    }
}

private enum Moved {
    final class Owner: Object {
        @Persisted var favorite: Embedded.Dog?
        @Persisted var kennel: List<Embedded.Dog>
    }
}

private enum Dogless {
    final class Owner: Object {
        @Persisted var names: List<String>
    }

    final class Tag: Object {
        @Persisted var text: String
        @Persisted var weight: Int = 2
    }
}

struct ClassChangeTests {
    private let releases: Releases

    /// An owner has Rex three times, and nobody has Stray, who shares Rex's ball.
    init() throws {
        releases = try Releases()
        try releases.write(0, [Old.Owner.self]) { realm in
            let ball = Old.Toy(value: ["ball"])
            let rex = Old.Dog(value: ["Rex", [ball], ["Pup"]] as [Any])
            realm.add(Old.Dog(value: ["Stray", [ball]] as [Any]))
            realm.add(Old.Owner(value: [rex, [rex, rex]] as [Any]))
        }
    }

    @Test(arguments: [true, false])
    func aRenamedClassKeepsItsObjectsAndLinks(late: Bool) throws {
        let realm = try releases.open(1, [Renamed.Owner.self]) { migration in
            if !late { migration.renameType(from: "Dog", to: "Pet") }
            migration.renameProperty(onType: "Dog", from: "name", to: "title")
            migration.renameProperty(onType: "Owner", from: "dogs", to: "pets")
            migration.enumerateObjects(ofType: "Toy") { _, new in new?["name"] = "bone" }
            if late {
                migration.renameType(from: "Dog", to: "Hound")
                migration.renameType(from: "Hound", to: "Pet")
            }
            migration.enumerateObjects(ofType: "Pet") { old, new in new?["legs"] = (old?["title"] as? String)?.count }
        }
        let owner = try #require(realm.objects(Renamed.Owner.self).first)
        let rex = try #require(realm.object(ofType: Renamed.Pet.self, forPrimaryKey: "Rex"))
        #expect(owner.best == rex && Array(owner.pets) == [rex, rex])
        #expect(rex.puppy?.title == "Pup" && rex.toys.first?.name == "bone" && rex.legs == 3)
    }

    @Test(arguments: [("Dgo", "Pet", "'Dgo'"), ("Dog", "Pte", "'Pte'"), ("Toy", "Pet", "still in the model")])
    func aMistypedClassRenameMakesOpeningThrow(source: String, target: String, reason: String) throws {
        #expect(try releases.failure([Renamed.Owner.self]) { $0.renameType(from: source, to: target) }.contains(reason))
    }

    @Test func embeddingCopiesSharedObjectsAndDeletesOrphans() throws {
        do {
            let realm = try releases.open(1, [Embedded.Owner.self])
            let owner = try #require(realm.objects(Embedded.Owner.self).first)
            try realm.write {
                owner.dogs[0].toys[0].name = "stick"
                owner.dogs[1].puppy = nil
            }
            let dogs = [try #require(owner.best)] + Array(owner.dogs)
            #expect(dogs.map(\.toys.first?.name) == ["ball", "stick", "ball"])
            #expect(dogs.map(\.puppy?.name) == ["Pup", "Pup", nil])
        }
        let realm = try releases.open(2, [Freed.Owner.self])
        try realm.write { realm.delete(realm.objects(Freed.Owner.self)) }
        #expect(realm.objects(Freed.Dog.self).map(\.name).sorted() == ["Pup", "Pup", "Rex", "Rex", "Rex"])
        #expect(realm.objects(Old.Toy.self).count == 3)
    }

    @Test func aCycleCannotBeEmbedded() throws {
        try releases.write(0, [Old.Owner.self]) { realm in
            let rex = realm.object(ofType: Old.Dog.self, forPrimaryKey: "Rex")
            rex?.puppy?.puppy = rex
        }
        #expect(try releases.failure([Embedded.Owner.self]).contains("contain itself"))
    }

    @Test func embeddedObjectsAreCopiedFromTheOldObjectAndGoWithTheirProperty() throws {
        _ = try releases.open(1, [Embedded.Owner.self])
        do {
            let realm = try releases.open(2, [Moved.Owner.self]) { migration in
                migration.enumerateObjects(ofType: "Owner") { old, new in
                    new?["favorite"] = old?["best"]
                    new?["kennel"] = old?["dogs"]
                    new?.dynamicList("kennel").remove(at: 0)
                    (new?["favorite"] as? MigrationObject)?["name"] = "Max"
                }
            }
            let owner = try #require(realm.objects(Moved.Owner.self).first)
            #expect(owner.favorite?.name == "Max" && owner.favorite?.puppy?.name == "Pup")
            #expect(Array(owner.kennel.map(\.toys.first?.name)) == ["ball"])
        }
        #expect(try releases.open(3, [Freed.Dog.self]).objects(Freed.Dog.self).count == 4)
    }

    @Test func linksAreSetFromOldObjects() throws {
        let realm = try releases.open(1, [Old.Owner.self]) { migration in
            migration.enumerateObjects(ofType: "Owner") { old, new in
                let puppy = (old?["best"] as? MigrationObject)?["puppy"] as? MigrationObject
                new?["best"] = puppy
                new?.dynamicList("dogs").removeAll()
                new?.dynamicList("dogs").append(migration.create("Dog", value: ["Fido"]))
                #expect(old?.dynamicList("dogs").count == 2)
            }
        }
        let owner = try #require(realm.objects(Old.Owner.self).first)
        #expect(owner.best?.name == "Pup" && Array(owner.dogs.map(\.name)) == ["Fido"])
        #expect(realm.objects(Old.Dog.self).count == 4)
    }

    @Test func enumerationVisitsWhatWasAndStillIs() throws {
        let realm = try releases.open(1, [Old.Owner.self]) { migration in
            var seen: [String?] = []
            migration.enumerateObjects(ofType: "Dog") { old, new in
                guard old?["name"] as? String == "Stray", let new else { return }
                migration.delete(new)
                migration.create("Dog", value: ["Fido"])
                #expect(new.isInvalidated && old?["name"] as? String == "Stray")
            }
            migration.enumerateObjects(ofType: "Dog") { _, new in seen.append(new?["name"] as? String) }
            migration.enumerateObjects(ofType: "Spaceship") { _, _ in seen.append(nil) }
            #expect(Set(seen) == ["Rex", "Pup"] && seen.count == 2)
            #expect(migration.deleteData(forType: "Toy") && !migration.deleteData(forType: "Spaceship"))
        }
        #expect(realm.objects(Old.Dog.self).map(\.name).sorted() == ["Fido", "Pup", "Rex"])
        #expect(realm.objects(Old.Toy.self).isEmpty && realm.objects(Old.Dog.self).allSatisfy(\.toys.isEmpty))
    }

    @Test(arguments: [true, false])
    func aRemovedClassStaysUntilItsDataIsDeleted(deleting: Bool) throws {
        do {
            let realm = try releases.open(1, [Dogless.Owner.self, Dogless.Tag.self]) { migration in
                #expect(migration.oldSchema["Dog"]?.primaryKeyProperty?.name == "name")
                #expect(migration.oldSchema["Tag"] == nil && migration.newSchema["Dog"] == nil)
                #expect(migration.newSchema["Owner"]?.properties.map(\.name) == ["names"])
                migration.enumerateObjects(ofType: "Dog") { old, new in
                    #expect(new == nil)
                    migration.create("Tag", value: ["text": old?["name"] ?? ""])
                }
                migration.enumerateObjects(ofType: "Tag") { old, new in
                    #expect(old == nil)
                    new?["weight"] = (new?["weight"] as? Int ?? 0) * 2
                }
                if deleting { #expect(migration.deleteData(forType: "Dog")) }
            }
            #expect(Array(realm.objects(Dogless.Tag.self).map(\.weight)) == [4, 4, 4])
        }
        let realm = try releases.open(2, [Old.Dog.self]) { #expect(($0.oldSchema["Dog"] == nil) == deleting) }
        #expect(realm.objects(Old.Dog.self).count == (deleting ? 0 : 3))
    }

    @Test func creatingAnUnknownClassMakesOpeningThrow() throws {
        #expect(try releases.failure([Old.Owner.self]) { $0.create("Cat", value: ["Tom"]) }.contains("'Cat'"))
    }
}
