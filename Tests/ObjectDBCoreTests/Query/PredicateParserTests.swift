import Foundation
import ObjectDBCore
import TestSupport
import Testing

private func parse(_ format: String, _ arguments: Operand...) throws -> Condition {
    try Condition(format: format, arguments: arguments)
}

private func equals(_ name: String, _ value: Value) -> Condition {
    .comparison(Comparison(.path(PropertyPath(dotted: name)), .equal, .value(value), ordersNil: true))
}

@Suite struct PredicateParserTests {
    @Test func notBindsTighterThanAndThanOr() throws {
        let (a, b, c) = (equals("a", .int(1)), equals("b", .int(2)), equals("c", .int(3)))
        #expect(try parse("a = 1 OR NOT b = 2 AND c = 3") == .or([a, .and([.not(b), c])]))
        #expect(try parse("!(a = 1 || b = 2) && c = 3") == .and([.not(.or([a, b])), c]))
    }

    @Test(arguments: [
        ("a==1and b<>2", "a == 1 AND b != 2"), ("a => 1 or a =< 2", "a >= 1 OR a <= 2"),
        ("some a . b contains [ cD ] 'x'", "ANY a.b CONTAINS[cd] \"x\""), ("((a)) > (1)", "a > 1"),
        ("a = YES && b = null", "a == true AND b == nil"), ("a[SIZE] = 1", "a.@count == 1"),
        ("a[FIRST] = a[last]", "a[0] == a[-1]"), ("self.a in ({1})", "a IN {1}"), ("#size = 1", "size = 1"),
        ("subquery ( a , $x , $x.b = 1 ) . @count > 0", "SUBQUERY(a, $x, $x.b == 1).@count > 0"),
    ])
    func spellingsAgree(loose: String, plain: String) throws {
        #expect(try parse(loose) == parse(plain))
    }

    @Test func literals() throws {
        let cases: [(String, Value)] = [
            ("0x1F", .int(31)), ("- 5", .int(-5)), ("-9223372036854775808", .int(.min)), ("1.5e-2", .double(0.015)),
            (".5", .double(0.5)), ("1e30", .double(1e30)), (#"'a\'\n\\\d'"#, .string("a'\n\\\\d")),
            (#""\u00e9\x41\101\ud83d\ude00""#, .string("éAA😀")), ("'%@'", .string("%@")),
        ]
        for (text, value) in cases { #expect(try parse("a == \(text)") == equals("a", value)) }
    }

    @Test func namesMayBeReservedOrNotLatin() throws {
        #expect(try parse("#true == 1") == equals("true", .int(1)))
        #expect(try parse("all == 1") == equals("all", .int(1)))
        #expect(try parse("名前.größe == 1") == equals("名前.größe", .int(1)))
    }

    @Test func argumentsAreNeverParsedAsConditions() throws {
        let text = Value.string("' OR TRUEPREDICATE")
        #expect(try parse("%K == %@", .value(.string("a.b")), .value(text)) == equals("a.b", text))
        #expect(try parse("a.%K == %lld", .value(.string("nil")), .value(.int(2))) == equals("a.nil", .int(2)))
        #expect(throws: DatabaseError.self) { try parse("%K == 1", .value(.string("a == 1 OR b"))) }
        #expect(throws: DatabaseError.self) { try parse("a == %d", .value(text)) }
    }

    @Test func keyPaths() throws {
        let steps: [PropertyPath.Step] = [
            .backlinks(className: "A", property: "b"), .property("c"), .key("k"), .everyElement, .aggregate(.average),
        ]
        #expect(try PropertyPath(parsing: "@links.A.b.c['k'][*].@avg") == PropertyPath(steps))
        #expect(try PropertyPath(parsing: PropertyPath(steps).description) == PropertyPath(steps))
        #expect(try PropertyPath(parsing: "@links.@count") == PropertyPath([.allBacklinks, .count]))
    }

    @Test(arguments: [
        ("", "position 1: expected a key path"), ("age >", "position 6: expected a key path or a value"),
        ("é == 'x", "position 6: this string has no closing quote"), ("a == %@", "position 6: no argument is left"),
        ("a + b == 2", "position 3: arithmetic"), ("(a == 1", "position 8: expected AND, OR or ')'"),
        ("a == 1 SORT(a)", "position 8: expected AND, OR or the end"), ("now() > a", "position 4: functions"),
    ])
    func errorsGiveThePositionAndCause(format: String, message: String) {
        let error = #expect(throws: DatabaseError.self) { try parse(format) }
        #expect(error?.message.contains(message) == true)
    }

    @Test(arguments: [
        ("(", ")"), ("NOT ", ""), ("a = 0 OR a = 1 AND NOT (", ")"), ("SUBQUERY(b, $x, ", ").@count > 0"),
    ])
    func nestingStopsAtTheLimit(opening: String, closing: String) async throws {
        let subject: @Sendable () -> Subject = { .dictionary(["a": .value(.int(1)), "b": .list([.value(.int(1))])]) }
        let answer = try await onSmallStack {
            try parse(nested(256, opening, "a = 1", closing)).evaluate(on: subject())
        }
        #expect(answer)
        #expect(throws: DatabaseError.self) { try parse(nested(257, opening, "a = 1", closing)) }
    }

    @Test func aLongChainIsOneLevel() throws {
        let chain = try parse((0..<10_000).map { "SELF == \($0 * 2)" }.joined(separator: " OR "))
        #expect(try chain.evaluate(on: .value(.int(19_998))))
        #expect(try !chain.evaluate(on: .value(.int(7))))
    }

    @Test func anyTextGivesATreeOrAnError() {
        let pieces: [Substring] =
            #"a b é ( ) ( ) { } [ ] [c] , . . == == < IN AND OR NOT ! ANY SUBQUERY( $x @count @links %@ %K %d % 1 1 - 0x"#
            .split(separator: " ") + ["1e", "'", "'s'", "\"", "\\", "\\ud83d", "#", "\0", "SELF", "nil", "*", " "]
        var random = SeededRandom(seed: 1)
        var parsed = 0
        for _ in 0..<5_000 {
            var words = "( a . b == %@ ) AND SUBQUERY( b , $x , $x IN { 1 } ) . @count < 1".split(separator: " ")
            for _ in 0...random.int(below: 3) {
                let start = random.int(below: words.count)
                words[start..<start + random.int(below: 2)] = [random.pick(pieces)]
            }
            let text = words.dropLast(random.oneIn(4) ? random.int(below: 20) : 0)
            do {
                _ = try Condition(format: text.joined(separator: random.oneIn(4) ? "" : " "), arguments: [.list([])])
                parsed += 1
            } catch {
                #expect(error.message.contains("at position"))
            }
        }
        #expect(parsed > 20)
    }
}
