/// What someone typed into a search field: words, `prefix*`, `"a phrase"` and `-excluded`. Any text is one.
final class SearchQuery {
    /// Terms that must follow each other. It is never empty.
    typealias Phrase = [SearchTerm]

    private static let quotes: Set<Unicode.Scalar> = ["\"", "“", "”", "„"]

    private(set) var required: [Phrase] = []
    private(set) var excluded: [Phrase] = []
    private let words: WordList = WordList()

    init(_ text: String) {
        var rest = text.unicodeScalars[...]
        while true {
            rest = rest.drop(while: \.properties.isWhitespace)
            guard let first = rest.first else { break }
            if first == "-" { rest.removeFirst() }
            guard let phrase = phrase(of: Self.takeItem(from: &rest)) else { continue }
            if first == "-" { excluded.append(phrase) } else { required.append(phrase) }
        }
        (required, excluded) = (Self.withoutRepeats(required), Self.withoutRepeats(excluded))
    }

    /// Whether it has no word at all, and so matches nothing.
    var isEmpty: Bool { required.isEmpty && excluded.isEmpty }

    /// Whether the order of a text's words matters.
    var hasPhrases: Bool { (required + excluded).contains { $0.count > 1 } }

    /// The terms that every match has, each once.
    var terms: [SearchTerm] { Self.withoutRepeats(required.joined()) }

    /// How many terms a word of a text may be compared with.
    private(set) lazy var size: Int = (required + excluded).joined().count

    /// The definition of a match, of which an index is a shortcut.
    func matches(_ text: Bytes) -> Bool {
        words.load(text)
        return required.allSatisfy(occurs) && !excluded.contains(where: occurs)
    }

    private func occurs(_ phrase: Phrase) -> Bool {
        (0..<max(0, words.count - phrase.count + 1)).contains { start in
            phrase.indices.allSatisfy { phrase[$0].matches(words[start + $0]) }
        }
    }

    // MARK: Parsing

    /// Takes what is in quotes, or else comes before the next space or quote. A quote that is left open runs to the end.
    private static func takeItem(from rest: inout Substring.UnicodeScalarView) -> String {
        let isQuoted = rest.first.map(quotes.contains) == true
        if isQuoted { rest.removeFirst() }
        let item = rest.prefix { !quotes.contains($0) && (isQuoted || !$0.properties.isWhitespace) }
        rest = rest[item.endIndex...].dropFirst(isQuoted ? 1 : 0)
        guard isQuoted, rest.first == "*" else { return String(item) }
        rest.removeFirst()
        return String(item) + "*"
    }

    /// Nil if the item has no word. One such as `e-mail` is a phrase without quotes.
    private func phrase(of item: String) -> Phrase? {
        Value.string(item).withBytes(words.load)
        var terms = (0..<words.count).map { SearchTerm(bytes: Array(words[$0])) }
        guard !terms.isEmpty else { return nil }
        // Where a run without spaces ends in the search, it may go on in the text. The pair before has its last
        // character already, and one that is alone may be the first of a pair.
        if words.trailingRunLength > 1 { terms.removeLast() }
        terms[terms.count - 1].isPrefix = item.unicodeScalars.last == "*" || words.trailingRunLength == 1
        return terms
    }

    private static func withoutRepeats<Element: Hashable>(_ elements: some Sequence<Element>) -> [Element] {
        var seen: Set<Element> = []
        return elements.filter { seen.insert($0).inserted }
    }
}
