import ObjectDBCommandLine
import ObjectDBCore

/// One thing that the tool does. Parsing, help and completions are all made from this.
struct Command: Sendable {
    static let all: [Command] = [.schema, .stat, .query, .export, .import, .check, .recover, .backup, .compact]

    static let keyFile: Option = Option(
        "key-file", "FILE", does: "The file with the encryption key, as 64 bytes or 128 hexadecimal digits.")

    let name: String
    /// Those in brackets may be left out.
    let operands: [String]
    let summary: String
    var options: [Option] = []
    let run: @Sendable (Arguments) throws -> Void

    static var program: Program {
        Program(
            name: "objectdb",
            subcommands: all.map { Program.Subcommand(name: $0.name, summary: $0.summary, options: $0.allOptions) },
            versionDetails: ["File format: \(FileFormat.current.rawValue)", "Traits: \(traits)"])
    }

    static var overview: String {
        """
        Looks inside ObjectDB files, and gets data in and out, without the app's models.

        Usage: objectdb COMMAND ...

        \(TextTable.lines(all.map { ["  " + $0.synopsis, $0.summary] }).joined(separator: "\n"))

        \(table(of: program.options))

        'objectdb COMMAND --help' lists a command's options.
        The exit status is 0 for success, 1 for a failure or a damaged file, and 2 for a wrong command line.
        """
    }

    /// Its own options, and the one that every command has.
    var allOptions: [Option] { options + [Self.keyFile] }

    var synopsis: String { ([name] + operands).joined(separator: " ") }

    var help: String { ["Usage: objectdb \(synopsis)", summary, Self.table(of: allOptions)].joined(separator: "\n\n") }

    /// Those that the tool was built with.
    private static var traits: String {
        var names: [String] = []
        #if CoreDataImport
            names.append("CoreDataImport")
        #endif
        #if Encryption
            names.append("Encryption")
        #endif
        if names.isEmpty { names.append("none") }
        return names.joined(separator: ", ")
    }

    private static func table(of options: [Option]) -> String {
        TextTable.lines(options.map { ["  " + $0.synopsis, $0.summary] }).joined(separator: "\n")
    }
}

func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }
