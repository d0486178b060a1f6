/// The words of a command line. Commands take what they need from it, and anything left over is an error.
struct Arguments {
    private var words: [String]
    /// The words after `--`, which are never options.
    private var literals: [String]

    init(_ words: [String]) {
        let end = words.firstIndex(of: "--") ?? words.count
        self.words = Array(words[..<end])
        literals = Array(words[end...].dropFirst())
    }

    mutating func flag(_ name: String) -> Bool {
        defer { words.removeAll { $0 == name } }
        return words.contains(name)
    }

    mutating func option(_ name: String) throws -> String? {
        guard let index = words.firstIndex(of: name) else { return nil }
        guard index + 1 < words.count else { throw UsageError("\(name) needs a value.") }
        defer { words.removeSubrange(index...index + 1) }
        return words[index + 1]
    }

    /// The next word that is not an option. Take the options first.
    mutating func next(_ name: String) throws -> String {
        if let word = words.first, word.hasPrefix("--") { throw UsageError("Unknown option '\(word)'.") }
        guard !words.isEmpty || !literals.isEmpty else { throw UsageError("\(name) is missing.") }
        return words.isEmpty ? literals.removeFirst() : words.removeFirst()
    }

    mutating func number(_ name: String) throws -> Int {
        let word = try next(name)
        guard let number = Int(word) else { throw UsageError("\(name) must be a number, not '\(word)'.") }
        return number
    }

    func finish() throws {
        if let extra = (words + literals).first { throw UsageError("Unexpected '\(extra)'.") }
    }
}

struct UsageError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}
