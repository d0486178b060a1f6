import Foundation
import ObjectDBCore
import TestSupport
import Testing

private func holds(_ text: String, _ relation: String, _ operand: String) throws -> Bool {
    try Condition(format: "SELF \(relation) %@", arguments: [.value(.string(operand))])
        .evaluate(on: .value(.string(text)))
}

@Suite struct PlainEvaluationTests {
    @Test(arguments: [
        ("é", "==", "e\u{301}", false), ("É", "==[c]", "e\u{301}", true), ("é", "==[c]", "e", false),
        ("é", "==[d]", "e", true), ("É", "==[d]", "e", false), ("E\u{301}", "==[cd]", "e", true),
        ("STRASSE", "==[c]", "straße", true), ("ΟΔΌΣ", "==[cd]", "οδος", true), ("ПРИВЕТ", "!=[c]", "привет", false),
        ("Việt", "==[d]", "Viet", true), ("한", "==[c]", "\u{1112}\u{1161}\u{11AB}", true), ("कु", "==[d]", "क", false),
        ("cafe\u{301}", "CONTAINS[c]", "FE", false), ("Café au lait", "BEGINSWITH[cd]", "CAFE A", true),
        ("abc", "CONTAINS", "", false), ("abc", "ENDSWITH[c]", "BC", true), ("a\0b", "ENDSWITH", "\0b", true),
        ("añb", "LIKE", "a?b", true), ("abcabd", "LIKE", "*ab?", true), ("", "LIKE", "*", true),
        ("ab", "LIKE", "a", false), ("ÀB", "LIKE[cd]", "a*", true), ("ab1", "MATCHES", #"\D+\d"#, true),
        ("ab1x", "MATCHES", #"\D+\d"#, false), ("ÉB", "MATCHES[cd]", #"e\D"#, true), ("ab", "MATCHES", "a|ab", true),
    ])
    func text(text: String, relation: String, operand: String, expected: Bool) throws {
        #expect(try holds(text, relation, operand) == expected)
    }

    @Test(arguments: [
        ("パン", "ハン", false), ("がき", "かき", false), ("ア\u{3099}", "ア", false), ("أب", "اب", false),
        ("آب", "اب", false), ("\u{95B}", "ज", false), ("\u{9DC}", "ড", false), ("∉", "∈", false), ("≠", "=", true),
        ("й", "и", true), ("שָׁלוֹם", "שלום", true), ("أَب", "أب", true), ("مُحَمَّد", "محمد", true),
    ])
    func marksThatMakeAnotherLetterAreKept(marked: String, bare: String, isEqual: Bool) throws {
        for form in [marked, marked.decomposedStringWithCanonicalMapping] {
            #expect(try holds(form, "==[d]", bare) == isEqual)
            #expect(try holds("a" + form, "ENDSWITH[cd]", bare) == isEqual)
            #expect(try holds(form, "==[d]", marked))
        }
    }

    @Test func lettersThatFoundationTellsApartStayApart() throws {
        for letter in (0xC0..<0x3100).compactMap(Unicode.Scalar.init).map(String.init) {
            let parts = letter.decomposedStringWithCanonicalMapping.unicodeScalars
            guard parts.count > 1, letter.precomposedStringWithCanonicalMapping.unicodeScalars.count == 1 else {
                continue
            }
            let base = String(parts[parts.startIndex])
            if NSMutableString(string: letter).compare(base, options: .diacriticInsensitive) != .orderedSame {
                #expect(try !holds(letter, "==[d]", base), "\(letter)")
            }
        }
    }

    @Test func aConditionThatIsNotParsedLeavesNilUnordered() throws {
        for operand in [Value.null, .string("a")] {
            let comparison = Comparison(.path(PropertyPath()), .lessOrEqual, .value(operand))
            #expect(try !Condition.comparison(comparison).evaluate(on: .value(.null)))
        }
    }

    @Test func likeDoesNotBacktrackExponentially() throws {
        #expect(try !holds(String(repeating: "a", count: 2_000), "LIKE", String(repeating: "*a", count: 50) + "b"))
    }

    @Test func containsAgreesWithANaiveSearch() throws {
        var random = SeededRandom(seed: 2)
        for _ in 0..<500 {
            let text = String((0..<random.int(below: 70)).map { _ in random.pick(["a", "b"]) })
            let needle = String((0...random.int(below: 7)).map { _ in random.pick(["a", "b"]) })
            #expect(try holds(text, "CONTAINS", needle) == text.indices.contains { text[$0...].hasPrefix(needle) })
        }
    }

    @Test(arguments: [
        ("none == nil AND none != 5 AND none.name == nil", true), ("none < 5 OR none >= 5 OR none < nil", false),
        ("none <= nil AND none >= nil AND none < '' AND 'a' > none", true),
        ("nan == nan AND nan != 1", true), ("nan < 1 OR nan >= 1", false), ("'x' IN {'X'} OR 1 IN {}", false),
        ("'x' IN[c] {'X', 'y'}", true), ("ALL list BETWEEN {1, 3} AND NONE list > 3", true),
        ("list.@sum == 4 AND list.@avg == 2 AND list[LAST] == 3.0", true), ("3 IN list AND list CONTAINS 1", true),
        ("SUBQUERY(list, $x, $x > list.@min).@count == 1", true), ("FALSEPREDICATE OR NOT TRUEPREDICATE", false),
        ("ANY pets.name == 'Rex' AND pets.@count == 1", true),
    ])
    func values(format: String, expected: Bool) throws {
        let pet = Subject.object(identity: .value(.int(1))) { $0 == "name" ? .value(.string("Rex")) : nil }
        let subject = Subject.dictionary([
            "nan": .value(.double(.nan)), "list": .list([.value(.int(1)), .value(.int(3))]), "pets": .list([pet]),
        ])
        #expect(try Condition(format: format).evaluate(on: subject) == expected)
    }

    @Test(arguments: ["SELF MATCHES 'a)(b'", "SELF <[c] 'a'", "SELF BETWEEN {1}", "name == 1", "$x == 1"])
    func mistakesThrow(format: String) throws {
        let condition = try Condition(format: format)
        #expect(throws: DatabaseError.self) { try condition.evaluate(on: .value(.string("a"))) }
    }
}
