import ObjectDB

/// Models that several suites share.
enum Zoo {
    final class Address: EmbeddedObject {
        @Persisted var street: String
        @Persisted var previous: Address?
    }

    final class Dog: Object {
        @Persisted var name: String
        @Persisted var age = 1
        @Persisted(originProperty: "dogs") var owners: LinkingObjects<Person>
    }

    final class Person: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var name = "anonymous"
        @Persisted var friend: Person?
        @Persisted var pet: Dog?
        @Persisted var home: Address?
        @Persisted var dogs: List<Dog>
        @Persisted var addresses: List<Address>
        @Persisted var scores: List<Int>
        @Persisted var tags: MutableSet<String>
        @Persisted var walkers: MutableSet<Person>
        @Persisted var dogsByRoom: Map<String, Dog?>
        @Persisted var addressesByUse: Map<String, Address?>
        @Persisted var extra: AnyRealmValue
    }

    static func realm() throws -> Realm { try makeRealm(Person.self) }

    /// A Realm in an open write, with one person in it.
    static func writing() throws -> (realm: Realm, person: Person) {
        let realm = try realm()
        realm.beginWrite()
        return (realm, realm.create(Person.self, value: ["id": 1]))
    }
}

extension Realm {
    func count(of className: String) -> Int { dynamicObjects(className).count }
}
