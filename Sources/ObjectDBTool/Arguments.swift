import ObjectDBCommandLine
import ObjectDBCore

/// A command line, checked against what its command takes.
struct Arguments {
    let command: Command
    private(set) var operands: [String] = []
    /// The key that `--key-file` names.
    private(set) var key: EncryptionKey?
    private var options: [String: [String]] = [:]

    /// Nil if the line asks for help, the version or completions, which are then printed.
    init?(_ words: [String]) throws {
        guard let name = words.first else { throw UsageError(message: "A command is missing.") }
        if let answer = try Command.program.answer(to: words) {
            try Console.print(answer)
            return nil
        }
        let asksForHelp = name == "help" || words.prefix { $0 != "--" }.contains { $0 == "--help" || $0 == "-h" }
        if asksForHelp {
            try Console.print(Command.all.first { words.prefix(2).contains($0.name) }?.help ?? Command.overview)
            return nil
        }
        guard let command = Command.all.first(where: { $0.name == name }) else {
            throw UsageError(message: "There is no command '\(name)'.")
        }
        self.command = command
        var rest = words.dropFirst()
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            }
            if word.hasPrefix("--") { try readOption(word, from: &rest) } else { operands.append(word) }
        }
        let required = command.operands.count { !$0.hasPrefix("[") }
        guard (required...command.operands.count).contains(operands.count) else {
            throw UsageError(message: "Usage: objectdb \(command.synopsis)")
        }
        key = try values(Command.keyFile.name).last.map(EncryptionKey.init(contentsOf:))
    }

    var file: String { operands[0] }

    func has(_ option: String) -> Bool { options[option] != nil }

    func values(_ option: String) -> [String] { options[option] ?? [] }

    func choice<Choice: RawRepresentable<String> & CaseIterable>(_ option: String) throws -> Choice? {
        guard let text = values(option).last else { return nil }
        if let choice = Choice(rawValue: text.lowercased()) { return choice }
        throw UsageError(message: "--\(option) takes \(Choice.allCases.map(\.rawValue).joined(separator: " or ")).")
    }

    private mutating func readOption(_ word: String, from rest: inout ArraySlice<String>) throws {
        let parts = word.dropFirst(2).split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            .map(String.init)
        guard let option = command.allOptions.first(where: { $0.name == parts.first }) else {
            throw UsageError(message: "'\(command.name)' has no option '--\(parts.first ?? "")'.")
        }
        let value = parts.count > 1 ? parts[1] : option.value == nil ? nil : rest.popFirst()
        guard (value == nil) == (option.value == nil) else {
            throw UsageError(message: "--\(option.name) takes \(option.value ?? "no value").")
        }
        options[option.name, default: []].append(value ?? "")
    }
}
