import ObjectDB
import TestSupport
import Testing

@Suite struct MutableSetTests {
    @Test(arguments: [false, true]) func everyEditMatchesASet(managed: Bool) throws {
        let set = managed ? try Zoo.writing().person.tags : MutableSet<String>()
        var expected: Set<String> = []
        var random = SeededRandom(seed: 1)
        for _ in 0..<100 {
            let words = Set((0..<random.pick([1, 3, 150])).map { _ in "word \(random.int(below: 300))" })
            let other = MutableSet<String>()
            other.insert(objectsIn: words)
            #expect(set.intersects(other) != expected.isDisjoint(with: words))
            #expect(other.isSubset(of: set) == words.isSubset(of: expected))
            switch random.int(below: 8) {
            case 0:
                set.formIntersection(other)
                expected.formIntersection(words)
            case 1, 2:
                set.subtract(other)
                expected.subtract(words)
            default:
                set.formUnion(other)
                expected.formUnion(words)
            }
            try #require(set.count == expected.count && Set(set) == expected)
        }
        set.subtract(set)
        #expect(set.isEmpty)
    }

    @Test func membersAreToldApartAlikeBeforeAndAfterAdding() throws {
        let (realm, friend) = try Zoo.writing()
        let (person, stranger) = (Zoo.Person(value: [2]), Zoo.Person(value: [3]))
        person.tags.insert(objectsIn: ["é", "e\u{301}", "é"])
        person.walkers.insert(objectsIn: [friend, stranger, realm.objects(Zoo.Person.self)[0]])
        for _ in 0..<2 {
            #expect(person.tags.count == 2 && person.walkers.count == 2)
            #expect(person.walkers.contains(stranger) && !person.walkers.contains(Zoo.Person(value: [3])))
            realm.add(person)
        }
    }
}
