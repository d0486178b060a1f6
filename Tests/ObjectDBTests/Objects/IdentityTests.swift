import ObjectDB
import TestSupport
import Testing

@Suite struct IdentityTests {
    final class Keyed: Object, ObjectKeyIdentifiable {
        @Persisted(primaryKey: true) var id: ObjectId
        @Persisted var count: Int
    }

    final class Keyless: Object, ObjectKeyIdentifiable {
        @Persisted var count: Int
    }

    final class EqualByKey: Object {
        @Persisted(primaryKey: true) var name: String

        override func isEqual(_ object: Any?) -> Bool { name == (object as? EqualByKey)?.name }
        override var hash: Int { name.hashValue }
    }

    func checkLifetime<T: Object>(of type: T.Type) throws {
        let realm = try makeRealm(type)
        let (early, late, other) = (T(value: [:]), T(value: [:]), T(value: [:]))
        let (set, hash): (Set<T>, Int) = ([early], early.hashValue)
        #expect(early != other && early.objectID == nil)

        try realm.write { realm.add([early, late, other]) }
        let (fetched, fetchedLate) = (realm.objects(type)[0], realm.objects(type)[1])
        #expect(fetched !== early && set.contains(fetched) && fetched.isSameObject(as: early) && fetched != other)
        #expect(fetchedLate == late && fetchedLate.hashValue == late.hashValue)

        try realm.write { early["count"] = 5 }
        let id = early.objectID
        try realm.write { realm.delete(fetched) }
        #expect(early.isInvalidated && set.contains(fetched) && !set.contains(late))
        #expect(early.hashValue == hash && early.objectID == id && early.description.contains("invalidated"))
        #expect(fetched.realm == nil && early.realm == realm && !fetched.isSameObject(as: early))
    }

    @Test func hashesAndEqualityLastThroughAnObjectsLife() throws {
        try checkLifetime(of: Keyed.self)
        try checkLifetime(of: Keyless.self)
    }

    @Test func identifiableIDsAgreeAcrossAccessors() throws {
        let realm = try makeRealm(Keyless.self, Keyed.self)
        let (object, keyed) = (Keyless(), Keyed())
        let id = object.id
        try realm.write { realm.add([object, Keyless(), keyed]) }
        #expect(realm.objects(Keyless.self)[0].id == id && realm.objects(Keyless.self)[1].id != id)
        func identifier(_ value: some Identifiable) -> AnyHashable { value.id }
        #expect(identifier(keyed) == identifier(realm.objects(Keyed.self)[0]))
    }

    @Test func equalityByKeySurvivesDeletion() throws {
        let realm = try makeRealm(EqualByKey.self)
        let object = try realm.write { realm.create(EqualByKey.self, value: ["a"]) }
        let set: Set = [object]
        try realm.write { realm.deleteAll() }
        #expect(set.contains(EqualByKey(value: ["a"])) && object.name == "a")
    }

    @Test func identityIsSafeOnAnotherThread() async throws {
        let fixture = try Fixture(Keyless.self)
        let realm = try fixture.open()
        let object = try realm.write { realm.create(Keyless.self) }
        let (smuggled, hash) = (Smuggled(object), object.hashValue)
        try await onNewThread {
            let (object, realm) = (smuggled.value, try fixture.open())
            #expect(object.hashValue == hash && object == realm.objects(Keyless.self).first)
            #expect(!object.isInvalidated && object.description.contains("another thread"))
            try realm.write { realm.delete(realm.object(ofType: Keyless.self, id: object.objectID!)!) }
            #expect(object.isInvalidated)
        }
    }

    @Test func anObjectIDResolvesAfterARelaunchAndOnlyInItsFile() throws {
        let fixture = try Fixture(Keyless.self, Keyed.self)
        func addOne(to realm: Realm) throws -> Data {
            try JSONEncoder().encode(realm.write { realm.create(Keyless.self, value: [7]).objectID })
        }
        let id = try JSONDecoder().decode(ObjectID.self, from: addOne(to: fixture.open()))
        #expect(try fixture.open().object(ofType: Keyless.self, id: id)?.count == 7)
        #expect(try fixture.open().object(ofType: Keyed.self, id: id) == nil)
        let other = try makeRealm(Keyless.self, Keyed.self)
        _ = try addOne(to: other)
        #expect(other.object(ofType: Keyless.self, id: id) == nil)
    }

    @Test func aRolledBackObjectStaysInvalidWhenItsRowIsTaken() async throws {
        let fixture = try Fixture(Keyless.self)
        let realm = try fixture.open()
        let (object, url) = (Keyless(), fixture.url)
        realm.beginWrite()
        realm.add(object)
        let hash = object.hashValue
        realm.cancelWrite()
        await #expect(processExitsWith: .success) { [url = url as URL] in
            let realm = try Realm(
                configuration: Realm.Configuration(fileURL: url, objectTypes: [Keyless.self]), queue: nil)
            try realm.write { realm.add(Keyless()) }
        }
        realm.refresh()
        #expect(object.isInvalidated && object.hashValue == hash && !realm.objects(Keyless.self)[0].isInvalidated)
        #expect(object != realm.objects(Keyless.self)[0])
    }

    @Test func thisProcessNeverReissuesARolledBackID() throws {
        let fixture = try Fixture(Keyless.self)
        func addOne(committing: Bool) throws -> ObjectID? {
            let realm = try fixture.open()
            return try realm.write {
                defer { if !committing { realm.cancelWrite() } }
                return realm.create(Keyless.self).objectID
            }
        }
        #expect(try addOne(committing: false) != addOne(committing: true))
    }
}
