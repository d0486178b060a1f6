/// An option of a command-line tool. Parsing, help and completions are all made from this.
package struct Option: Sendable {
    package static let help: Option = Option("help", does: "Print how to use this.")
    package static let version: Option = Option("version", does: "Print the version.")
    package static let completions: Option = Option(
        "completions", Shell.allCases.map(\.rawValue).joined(separator: "|"),
        does: "Print the script that completes this program's arguments in a shell.")

    package let name: String
    /// What help calls its value, if it takes one. That is `FILE` for a file, and `this|that` for a choice of words.
    package let value: String?
    package let summary: String

    package init(_ name: String, _ value: String? = nil, does summary: String) {
        self.name = name
        self.value = value
        self.summary = summary
    }

    /// The option as it is typed.
    package var flag: String { "--" + name }

    /// The option with its value, as help shows it.
    package var synopsis: String { value.map { "\(flag) \($0)" } ?? flag }

    var takesFile: Bool { value == "FILE" }

    /// The words that its value may be. Empty if it is not a choice.
    var choices: [String] {
        guard let value, value.allSatisfy({ $0.isLowercase || $0.isNumber || "-|".contains($0) }) else { return [] }
        return value.split(separator: "|").map(String.init)
    }
}
