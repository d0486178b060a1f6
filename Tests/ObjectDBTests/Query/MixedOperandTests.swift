import ObjectDB
import Testing

@Suite struct MixedOperandTests {
    final class Pair: Object {
        @Persisted var left: AnyRealmValue
        @Persisted var right: AnyRealmValue
    }

    @Test func twoNestedCollectionsAreComparedByTheirElements() throws {
        let realm = try makeRealm(Pair.self)
        let equal = realm.objects(Pair.self).where { $0.left == $0.right }
        try realm.write {
            let pair = realm.create(Pair.self)
            pair.left = .fromArray([.int(1)])
            pair.right = .fromArray([.int(1)])
            #expect(equal.count == 1)
            pair.right.listValue?.append(.int(2))
            #expect(equal.isEmpty)
        }
    }

    @Test func anOperandThatCouldNeverMatchIsRefused() throws {
        let pairs = try makeRealm(Pair.self).objects(Pair.self)
        expectError(.invalidInput, mentioning: "is neither") { try pairs.matching("left CONTAINS 5") }
        expectError(.invalidInput, mentioning: "[c]") { try pairs.matching("left ==[c] %@", ["A"]) }
    }
}
