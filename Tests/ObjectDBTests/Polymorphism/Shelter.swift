import ObjectDB

/// A hierarchy three deep, in which two siblings have properties of one name.
enum Shelter {
    class Animal: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(indexed: true) var age: Int
        @Persisted var friend: Animal?
        @Persisted(originProperty: "animals") var keepers: LinkingObjects<Keeper>

        override class func isPolymorphic() -> Bool { true }
    }

    class Dog: Animal {
        @Persisted(indexed: true) var color: String = "brown"
        @Persisted(unique: true) var chip: Int?
        @Persisted var collar: Collar?
    }

    final class Puppy: Dog {
        @Persisted(fullText: true) var story: String
        @Persisted var toys: List<String>
    }

    final class Cat: Animal {
        @Persisted(indexed: true) var color: Int = 7
        @Persisted(onDelete: .cascade) var basket: Basket?
    }

    final class Collar: EmbeddedObject {
        @Persisted var size: Int
    }

    final class Basket: Object {
        @Persisted(originProperty: "basket") var cats: LinkingObjects<Cat>
    }

    final class Keeper: Object {
        @Persisted var animals: List<Animal>
        @Persisted var favorite: Dog?
        @Persisted var byName: Map<String, Animal?>
        @Persisted var anything: AnyRealmValue
    }

    static func fixture() throws -> Fixture { try Fixture(Puppy.self, Cat.self) }

    /// Adds an animal, a dog, a puppy and a cat, whose ids and ages are 0 to 3.
    static func fill(_ realm: Realm) throws {
        try realm.write {
            for (id, type) in [Animal.self, Dog.self, Puppy.self, Cat.self].enumerated() {
                realm.add(type.init(value: ["id": id, "age": id]))
            }
        }
    }
}

extension Sequence where Element: Object {
    /// The Swift class of each object.
    var classNames: [String] { map { "\(type(of: $0))" } }
}
