import ObjectDB
import Testing

@Suite struct ModelSchemaTests {
    class Animal: Object {
        @Persisted var name: String
        var mood = "calm"
    }

    final class Cat: Animal {
        @Persisted(indexed: true) var lives = 9
        @Persisted var rival: Animal?

        override init() { super.init() }

        init(name: String) {
            super.init()
            self.name = name
        }
    }

    @Test func aSubclassHasItsOwnTable() throws {
        let realm = try makeRealm(Cat.self)
        try realm.write { realm.add([Cat(name: "Tom"), Animal(value: ["Rex"])]) }
        #expect(realm.schema["Cat"]?.properties.map(\.name) == ["name", "lives", "rival"] && Cat.className() == "Cat")
        #expect(Array(realm.objects(Animal.self).map(\.name)) == ["Rex"] && realm.objects(Cat.self)[0].name == "Tom")
        let tom = realm.objects(Cat.self)[0]
        expectError(.invalidInput, mentioning: "'Animal'", "'Cat'") { try realm.write { tom.rival = tom } }
    }

    @Test func theSchemaDescribesEachProperty() throws {
        let schema = try Zoo.realm().schema
        #expect(schema.objectSchema.map(\.className) == ["Address", "Dog", "Person"])
        let person = try #require(schema["Person"])
        #expect(person == Zoo.Person().objectSchema && person.objectClass == Zoo.Person.self)
        #expect(person.primaryKeyProperty?.isIndexed == true && schema["Address"]?.isEmbedded == true)
        #expect(person["pet"]?.isOptional == true && person["pet"]?.objectClassName == "Dog")
        #expect(person["dogs"]?.isArray == true && person["tags"]?.isSet == true && person["dogsByRoom"]?.isMap == true)
        #expect(person["extra"]?.type == .any && schema["Dog"]?["owners"]?.type == .linkingObjects)
        #expect(schema["Dog"]?.properties.map(\.name) == ["name", "age"] && PropertyType.UUID.rawValue == 12)
    }

    final class Mapped: Object {
        @Persisted var key: String
        @Persisted var peer: Mapped?
        @Persisted(originProperty: "peer") var peers: LinkingObjects<Mapped>

        override static func primaryKey() -> String? { "key" }
        override static func propertiesMapping() -> [String: String] { ["key": "_id", "peer": "other"] }
        override static func _realmObjectName() -> String? { "Plain" }
    }

    final class Plain: Object {
        @Persisted var other: Plain?
        @Persisted(primaryKey: true) var _id: String
    }

    @Test func namesInTheFileCanDifferFromSwiftNames() throws {
        let fixture = try Fixture(Mapped.self)
        do {
            let realm = try fixture.open()
            try realm.write { realm.create(Mapped.self, value: ["key": "b", "peer": ["a"]]) }
            #expect(realm.objects(Mapped.self).sorted(byKeyPath: "key")[0].peers[0].key == "b")
            #expect(realm.schema["Mapped"]?.primaryKeyProperty?.columnName == "_id")
        }
        let realm = try Realm(configuration: Realm.Configuration(fileURL: fixture.url, objectTypes: [Plain.self]))
        #expect(realm.object(ofType: Plain.self, forPrimaryKey: "b")?.other?._id == "a")
    }

    enum Faulty {
        class Base: Object {}
        final class Derived: Base { @Persisted var number: Int }
        final class Legacy: Object { var name = "" }
        final class Dog: Object { @Persisted var name: String }
        final class BoolKey: Object { @Persisted(primaryKey: true) var flag: Bool }
        final class RequiredLink: Object { @Persisted var dog: Dog }
        final class OptionalElements: Object { @Persisted var dogs: List<Dog?> }
        final class EmbeddedSet: Object { @Persisted var addresses: MutableSet<Zoo.Address> }
        final class RuleOnNumber: Object { @Persisted(onDelete: .cascade) var number: Int }

        final class TwoKeys: Object {
            @Persisted(primaryKey: true) var first: Int
            @Persisted(primaryKey: true) var second: Int
        }

        final class BadNames: Object {
            @Persisted var number: Int
            @Persisted(originProperty: "name") var dogs: LinkingObjects<Dog>

            override static func compoundIndexes() -> [[String]] { [["number", "nubmer"]] }
        }
    }

    @Test func aFaultyModelThrowsAndMakesNoFile() throws {
        let faults: [([ObjectBase.Type], String)] = [
            ([Faulty.Legacy.self], "porting"), ([Faulty.Dog.self, Zoo.Dog.self], "Zoo.Dog"),
            ([Faulty.BoolKey.self], "BoolKey.flag"), ([Faulty.RequiredLink.self], "optional object"),
            ([Faulty.OptionalElements.self], "not optional"), ([Faulty.EmbeddedSet.self], "set of embedded"),
            ([Faulty.RuleOnNumber.self], "not a link"), ([Faulty.TwoKeys.self], "more than one primary key"),
            ([Faulty.BadNames.self], "nubmer"), ([Faulty.BadNames.self], "Dog.name"),
        ]
        let fixture = try Fixture()
        for (types, message) in faults {
            expectError(.invalidInput, mentioning: message) {
                try Realm(configuration: Realm.Configuration(fileURL: fixture.url, objectTypes: types))
            }
        }
        #expect(try fixture.directory.contents().isEmpty)
        #expect(
            try makeRealm(Faulty.Base.self, Faulty.Derived.self).schema.objectSchema.map(\.className) == ["Derived"])
    }

    enum First {
        final class Tray: Object {
            @Persisted(originProperty: "tray") var cups: LinkingObjects<Cup>
        }

        final class Cup: Object {
            @Persisted var tray: Tray?
        }
    }

    enum Second {
        final class Tray: Object {
            @Persisted var size = 3
        }
    }

    @Test func aClassMayHaveOnlyBacklinks() throws {
        let fixture = try Fixture(First.Tray.self)
        do {
            let realm = try fixture.open()
            try realm.write {
                for _ in 0..<1200 { realm.add(First.Tray()) }
                realm.create(First.Cup.self).tray = realm.objects(First.Tray.self)[700]
            }
            try realm.write { realm.delete(realm.objects(First.Tray.self)[0]) }
            try realm.write { realm.create(First.Tray.self) }
        }
        #expect(try fixture.faults().isEmpty)
        do {
            let trays = try fixture.open().objects(First.Tray.self)
            #expect(trays.count == 1200)
            #expect(trays.index(matching: { $0.cups.count == 1 }) == 699)
        }
        let later = Realm.Configuration(fileURL: fixture.url, schemaVersion: 1, objectTypes: [Second.Tray.self])
        #expect(try Realm(configuration: later).objects(Second.Tray.self).sum(of: \.size) == 3600)
    }
}
