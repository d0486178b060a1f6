import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

@Suite struct RegularExpressionTests {
    @Test func theAutomatonAgreesWithFoundation() throws {
        var random = SeededRandom(seed: 7)
        let parts = [
            "a", "a", "b", "é", ".", "[ab]", "[^a]", "[]a]", "[[a-z]&&[^b]]", #"\d"#, #"\."#, #"\p{Lu}"#, #"\x61"#, "(",
            "(?:",
            ")", ")", "|", "*", "+", "?", "{2}", "{0,2}", "{1,}", "^", "$", #"\1"#, "(?=",
        ]
        var linearCount = 0
        for _ in 0..<2000 {
            let source = (0...random.int(below: 6)).map { _ in random.pick(parts) }.joined()
            let ignoresCase = random.oneIn(4)
            guard let expression = try? RegularExpression(source, ignoresCase: ignoresCase) else { continue }
            let reference = try NSRegularExpression(
                pattern: "\\A(?:\(source))\\z",
                options: ignoresCase ? [.dotMatchesLineSeparators, .caseInsensitive] : .dotMatchesLineSeparators)
            linearCount += expression.isLinear ? 1 : 0
            for _ in 0..<12 {
                let text = (0..<random.int(below: 4)).map { _ in
                    random.pick(["a", "a", "b", "A", "é", "1", ".", "\n", "😀"])
                }.joined()
                let match = reference.firstMatch(in: text, range: NSRange(location: 0, length: text.utf16.count))
                #expect(expression.matches(text) == (match != nil), "\(source) on \(text.debugDescription)")
            }
        }
        #expect(linearCount > 500)
    }
}
