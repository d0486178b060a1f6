import Testing

@testable import ObjectDB

@Suite struct HashTokenTests {
    final class Sample: Object {
        @Persisted var number: Int
    }

    let realm: Realm

    init() throws {
        realm = try makeRealm(Sample.self)
    }

    var tokenCount: Int { realm.instance.file.hashTokens.withLock { $0.count } }

    /// Adds objects that have been hashed, in no particular order, and keeps no instance of them.
    func addHashed(_ count: Int) {
        realm.add(Set((0..<count).map { _ in Sample() }))
    }

    func churn() throws {
        for _ in 0..<5 {
            try realm.write { addHashed(200) }
            try realm.write { realm.deleteAll() }
        }
    }

    @Test func tokensOfDeletedObjectsAreForgotten() throws {
        try churn()
        #expect(tokenCount <= 200)
    }

    @Test func tokensOfRolledBackObjectsAreForgotten() {
        for _ in 0..<5 {
            realm.beginWrite()
            addHashed(200)
            realm.cancelWrite()
        }
        #expect(tokenCount <= 200)
    }

    @Test func accessorsOfADeletedObjectKeepOneHash() throws {
        try realm.write { addHashed(1) }
        let (hashed, unhashed) = (realm.objects(Sample.self)[0], realm.objects(Sample.self)[0])
        let hash = hashed.hashValue
        try churn()
        #expect(hashed.hashValue == hash)
        #expect(unhashed.hashValue == hash)
    }

    @Test func aFrozenObjectKeepsItsHashAfterItsDeletion() throws {
        try realm.write { addHashed(1) }
        let hash = realm.objects(Sample.self)[0].hashValue
        let frozen = realm.freeze()
        try churn()
        #expect(frozen.objects(Sample.self)[0].hashValue == hash)
        #expect(tokenCount <= 201)
    }

    @Test func aDeletionThatIsRolledBackKeepsTheHash() throws {
        try realm.write { addHashed(1) }
        let hash = realm.objects(Sample.self)[0].hashValue
        realm.beginWrite()
        realm.deleteAll()
        try churn()
        realm.cancelWrite()
        try realm.write {}
        #expect(realm.objects(Sample.self)[0].hashValue == hash)
    }
}
