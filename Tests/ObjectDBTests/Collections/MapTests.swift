import ObjectDB
import TestSupport
import Testing

@Suite struct MapTests {
    final class Scores: Object {
        @Persisted var byName: Map<String, Int?>
    }

    @Test(arguments: [false, true]) func everyEditMatchesADictionary(managed: Bool) throws {
        let realm = try makeRealm(Scores.self)
        realm.beginWrite()
        let map = managed ? realm.create(Scores.self).byName : Map<String, Int?>()
        var expected: [String: Int?] = [:]
        var random = SeededRandom(seed: 1)
        for value in 0..<1500 {
            let key = random.pick(["", "$a.", "\0"]) + "\(random.int(below: 150))"
            switch random.int(below: 5) {
            case 0:
                map[key] = nil
                expected[key] = nil
            case 1:
                map.updateValue(nil, forKey: key)
                expected.updateValue(nil, forKey: key)
            case 2:
                map.merge([key: value] as [String: Int?]) { old, _ in old }
                expected.merge([key: value]) { old, _ in old }
            default:
                map[key] = value
                expected[key] = value
            }
            try #require(map[key] == expected[key] && map.count == expected.count)
        }
        try realm.commitWrite()
        #expect(Dictionary(uniqueKeysWithValues: map.map { ($0.key, $0.value) }) == expected)
        #expect(map.sum() == expected.values.compactMap { $0 }.reduce(0, +))
    }

    @Test func objectsAreSortedAndEmbeddedOnesGoWithTheirKeys() throws {
        let (realm, person) = try Zoo.writing()
        person["dogsByRoom"] = ["a": ["Rex", 5], "b": ["Fido", 2]]
        #expect(Array(person.dogsByRoom.sorted(by: \.age).map { $0?.name }) == ["Fido", "Rex"])
        #expect(person.dogsByRoom.max(of: \.age) == 5)
        person["addressesByUse"] = ["home": ["Elm"], "work": ["Oak"]]
        person.addressesByUse["home"] = Zoo.Address(value: ["Ash"])
        person.addressesByUse.removeObject(for: "work")
        #expect(realm.count(of: "Address") == 1 && person.addressesByUse.values.map { $0?.street } == ["Ash"])
    }
}
