import Foundation

/// The pattern of a `MATCHES`, which must fit the whole text.
struct RegularExpression {
    private enum Engine {
        case automaton(Automaton)
        case backtracking(NSRegularExpression)
    }

    let ignoresCase: Bool
    private let engine: Engine

    init(_ source: String, ignoresCase: Bool) throws(DatabaseError) {
        let options: NSRegularExpression.Options =
            ignoresCase ? [.dotMatchesLineSeparators, .caseInsensitive] : .dotMatchesLineSeparators
        self.ignoresCase = ignoresCase
        do {
            // Checked alone first, or `a)(b` would pair up with the parentheses around it.
            if !source.isEmpty { _ = try NSRegularExpression(pattern: source) }
            engine =
                try Automaton(source, options: options).map(Engine.automaton)
                ?? .backtracking(NSRegularExpression(pattern: "\\A(?:\(source))\\z", options: options))
        } catch {
            throw DatabaseError(.invalidQuery, "\(Value.string(source)) is not a valid regular expression for MATCHES.")
        }
    }

    /// Whether matching takes time in proportion to the text. Otherwise it may take exponential time.
    var isLinear: Bool {
        if case .automaton = engine { true } else { false }
    }

    /// The most steps that each character of a text takes, if the pattern is linear.
    var size: Int {
        if case .automaton(let automaton) = engine { automaton.size } else { Automaton.sizeLimit }
    }

    func matches(_ text: String) -> Bool {
        switch engine {
        case .automaton(let automaton): automaton.matches(text)
        case .backtracking(let expression):
            expression.firstMatch(in: text, range: NSRange(location: 0, length: text.utf16.count)) != nil
        }
    }
}
