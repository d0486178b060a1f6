import ObjectDB
import Testing

@Suite struct WorkLimitTests {
    final class Pal: Object {
        @Persisted var number: Int
        @Persisted var pals: List<Pal>
    }

    /// Twenty objects, each of which links to all.
    func makePals() throws -> Results<Pal> {
        let realm = try makeRealm(Pal.self)
        let all = (0..<20).map { _ in Pal() }
        try realm.write {
            realm.add(all)
            for pal in all { pal.pals.append(objectsIn: all) }
        }
        return realm.objects(Pal.self)
    }

    @Test func subqueriesThatMultiplyAreRefused() throws {
        let pals = try makePals()
        let text =
            "SUBQUERY(pals.pals.pals, $a, SUBQUERY($a.pals.pals, $b, $b.number != SELF.number).@count > 0).@count > 0"
        expectError(.invalidInput, mentioning: "1000000 steps", "each row") { try pals.matching(text) }
    }

    @Test func subqueriesThatRepeatThemselvesAreAnswered() throws {
        let text =
            "SUBQUERY(pals, $a, SUBQUERY($a.pals.pals, $b, ANY $b.pals.pals.pals.number == 0).@count > 0).@count > 0"
        #expect(try makePals().matching(text).count == 20)
    }
}
