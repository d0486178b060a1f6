import ObjectDBCommandLine

/// The command line.
struct Arguments {
    private static let write: Option = Option("write", does: "Change the files, instead of printing a unified diff.")
    private static let all: Option = Option(
        "all", does: "List what Linux lacks in every file, and not only in the code that concerns storage.")

    static let program: Program = Program(name: "objectdb-port", options: [write, all])

    static let help: String = """
        Rewrites Realm models from `@objc dynamic` to `@Persisted`, so that they compile on Linux as well.

        Usage: objectdb-port [--write] [--all] PATH...

        A path is a Swift file, or a directory to search. Give all of an app's sources in one run.

        \(program.options.map { "  \($0.synopsis)\n      \($0.summary)" }.joined(separator: "\n"))

        What needs an edit by hand is listed on standard error, by file and line. An error means that a file or a
        model class was left as it is. Then follows which files can move to Linux, and what stops the others.
        The exit status is 0 for success, with or without warnings, 1 after an error, and 2 for a wrong command line.
        """

    private(set) var paths: [String] = []
    private(set) var writes: Bool = false
    private(set) var listsAll: Bool = false

    /// Nil if the line asks for help.
    init?(_ words: [String]) throws {
        let leading = words.prefix { $0 != "--" }
        if leading.contains("--help") || leading.contains("-h") { return nil }
        for word in leading {
            if word == Self.write.flag {
                writes = true
            } else if word == Self.all.flag {
                listsAll = true
            } else if word.hasPrefix("-") {
                throw UsageError(message: "There is no option '\(word)'.")
            } else {
                paths.append(word)
            }
        }
        paths += words.dropFirst(leading.count + 1)
        guard !paths.isEmpty else { throw UsageError(message: "A path is missing.") }
    }
}
