import ObjectDB
import Testing

@Suite struct NilOrderTests {
    @Test func nilIsLevelWithNilAndUnorderedAmongNumbers() throws {
        let shop = try Shop()
        shop.expect("c", "cap <= nil") { $0.cap <= nil }
        shop.expect("", "cap < nil OR cap > nil") { $0.cap < nil || $0.cap > nil }
        shop.expect("c", "cap BETWEEN {nil, nil}")
        shop.expect("", "cap BETWEEN {nil, 9}")
        shop.expect("abc", "cap <= cap") { $0.cap <= $0.cap }
        shop.expect("ac", "customer.age >= cap") { $0.customer.age >= $0.cap }
        shop.expect("b", "ANY ratings >= nil") { $0.ratings >= nil }
    }

    @Test func nilIsLessThanAnyText() throws {
        let shop = try Shop()
        shop.expect("bc", "note < 'a'") { $0.note < "a" }
        shop.expect("c", "note < ''") { $0.note < "" }
        shop.expect("ab", "note >= ''") { $0.note >= "" }
        shop.expect("ab", "note > nil") { $0.note > nil }
        shop.expect("abc", "note >= nil") { $0.note >= nil }
        shop.expect("c", "nil >= note") { $0.note <= nil }
        shop.expect("bc", "note BETWEEN {nil, 'a'}")
        shop.expect("bc", "note < title") { $0.note < $0.title }
        shop.expect("ac", "customer.name < 'B'") { $0.customer.name < "B" }
    }

    @Test func anIndexServesTheTextBelowABoundWithItsNils() throws {
        final class Word: Object {
            @Persisted(indexed: true) var text: String?
        }
        let realm = try makeRealm(Word.self)
        try realm.write { for text in ["c", nil, "a", "b"] { realm.create(Word.self, value: ["text": text]) } }
        let words = realm.objects(Word.self).where { $0.text < "b" }
        #expect(words.map(\.text) == [nil, "a"])
        #expect(words.count == 2)
        #expect(words.explain().hasPrefix("Find 2 rows"))
        #expect(words.where { $0.text > "" }.map(\.text) == ["a"])
    }
}
