import ObjectDB
import TestSupport
import Testing

/// What a program stored through the Realm API in format 2 is what the same program reads now. Never change its model.
struct RealmFormatTests {
    enum Mood: String, PersistableEnum {
        case calm, wild
    }

    final class Collar: EmbeddedObject {
        @Persisted var size: Int8
    }

    class Animal: Object {
        @Persisted(primaryKey: true) var id: ObjectId
        @Persisted(fullText: true) var story: String
        @Persisted(indexed: true) var born: Date
        @Persisted var mood: Mood?
        @Persisted var weights: List<Float>
        @Persisted var tags: MutableSet<UUID>
        @Persisted var prices: Map<String, Decimal128>
        @Persisted var anything: AnyRealmValue

        override class func isPolymorphic() -> Bool { true }
    }

    class Dog: Animal {
        @Persisted(unique: true) var chip: Int?
        @Persisted var collar: Collar?
    }

    final class Puppy: Dog {
        @Persisted var photo: Data
        @Persisted(onDelete: .cascade) var friend: Dog?
    }

    private static let tag: UUID = UUID(uuidString: "E621E1F8-C36C-495A-93FC-0C247A3E6E5F")!
    private static let born: Date = Date(timeIntervalSinceReferenceDate: 730_900_800.25)
    private static let puppyID: ObjectId = "65a1b2c3d4e5f6a7b8c9d0e2"

    private func open(_ url: URL, key: Data?) throws -> Realm {
        try Realm(configuration: .init(fileURL: url, encryptionKey: key, schemaVersion: 7, objectTypes: [Puppy.self]))
    }

    @Test(.enabled(if: FormatFixture.areRewritten), arguments: FormatFixture.pair("format-2-realm"))
    func writeFixtures(_ fixture: FormatFixture) throws {
        let directory = try TemporaryDirectory()
        let realm = try open(directory.file(), key: fixture.key)
        try realm.write {
            realm.create(Animal.self, value: ["story": "A wild café cat", "mood": Mood.wild])
            let dog = realm.create(Dog.self, value: ["story": "東京の犬", "chip": 5, "collar": ["size": -3]])
            let puppy = realm.create(
                Puppy.self, value: ["id": Self.puppyID, "story": "Cafe, cafe!", "born": Self.born])
            puppy.weights.append(objectsIn: [0.5, 1.25])
            puppy.tags.insert(Self.tag)
            puppy.prices["vet"] = "10.50"
            (puppy.anything, puppy.photo, puppy.friend) = (.object(dog), Data(0...255), dog)
        }
        try realm.writeCopy(toFile: directory.file("copy"), encryptionKey: fixture.key)
        try fixture.replace(with: directory.file("copy"))
    }

    @Test(arguments: FormatFixture.pair("format-2-realm"))
    func aFixtureHasItsObjectsAndKeepsItsRules(_ fixture: FormatFixture) throws {
        let directory = try TemporaryDirectory()
        let realm = try open(fixture.copy(to: directory), key: fixture.key)
        let animals = realm.objects(Animal.self)
        #expect(animals.classNames == ["Animal", "Dog", "Puppy"])
        #expect(animals.map(\.mood) == [.wild, nil, nil])
        #expect(animals.search(\.story, for: "cafe").classNames == ["Puppy", "Animal"])
        #expect(animals.search(\.story, for: "東京").classNames == ["Dog"])
        let puppy = try #require(realm.object(ofType: Puppy.self, forPrimaryKey: Self.puppyID))
        #expect(Array(animals.where { $0.born == Self.born }) == [puppy])
        #expect(Array(puppy.weights) == [0.5, 1.25])
        #expect(Array(puppy.tags) == [Self.tag])
        #expect(puppy.prices["vet"] == "10.50")
        #expect(puppy.photo == Data(0...255))
        #expect(puppy.anything.object(Dog.self)?.chip == 5)
        #expect(puppy.friend?.collar?.size == -3)
        expectError(.fail, mentioning: "must be unique") { try realm.write { puppy.chip = 5 } }
        try realm.write { realm.delete(puppy) }
        #expect(animals.classNames == ["Animal"])
    }
}
