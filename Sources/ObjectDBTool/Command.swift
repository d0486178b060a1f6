/// One thing that the tool does. Parsing and help are both made from this.
struct Command: Sendable {
    struct Option {
        let name: String
        let value: String?
        let summary: String

        init(_ name: String, _ value: String? = nil, does summary: String) {
            self.name = name
            self.value = value
            self.summary = summary
        }
    }

    static let all: [Command] = [.schema, .stat, .query, .export, .import, .check, .recover, .backup, .compact]

    static let keyFile: Option = Option(
        "key-file", "PATH", does: "The file with the encryption key, as 64 bytes or 128 hexadecimal digits.")

    let name: String
    /// Those in brackets may be left out.
    let operands: [String]
    let summary: String
    var options: [Option] = []
    let run: @Sendable (Arguments) throws -> Void

    static var overview: String {
        """
        Looks inside ObjectDB files, and gets data in and out, without the app's models.

        Usage: objectdb COMMAND ...

        \(TextTable.lines(all.map { ["  " + $0.synopsis, $0.summary] }).joined(separator: "\n"))

        'objectdb COMMAND --help' lists a command's options.
        The exit status is 0 for success, 1 for a failure or a damaged file, and 2 for a wrong command line.
        """
    }

    /// Its own options, and the one that every command has.
    var allOptions: [Option] { options + [Self.keyFile] }

    var synopsis: String { ([name] + operands).joined(separator: " ") }

    var help: String {
        let lines = TextTable.lines(allOptions.map { ["  --\($0.name) \($0.value ?? "")", $0.summary] })
        let parts = ["Usage: objectdb \(synopsis)", summary, lines.joined(separator: "\n")]
        return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
    }
}

func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }
