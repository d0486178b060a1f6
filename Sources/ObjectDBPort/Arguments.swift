/// The command line.
struct Arguments {
    struct UsageError: Error {
        let message: String
    }

    static let help: String = """
        Rewrites Realm models from `@objc dynamic` to `@Persisted`, so that they compile on Linux as well.

        Usage: objectdb-port [--write] [--all] PATH...

          PATH     A Swift file, or a directory to search. Give all of an app's sources in one run.
          --write  Change the files, instead of printing a unified diff.
          --all    List what Linux lacks in every file, and not only in the code that concerns storage.

        What needs an edit by hand is listed on standard error, by file and line. An error means that a file or a
        model class was left as it is. Then follows which files can move to Linux, and what stops the others.
        The exit status is 0 for success, with or without warnings, 1 after an error, and 2 for a wrong command line.
        """

    private(set) var paths: [String] = []
    private(set) var writes: Bool = false
    private(set) var listsAll: Bool = false

    /// Nil if the line asks for help.
    init?(_ words: ArraySlice<String>) throws {
        let leading = words.prefix { $0 != "--" }
        if leading.contains("--help") || leading.contains("-h") { return nil }
        for word in leading {
            if word == "--write" {
                writes = true
            } else if word == "--all" {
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
