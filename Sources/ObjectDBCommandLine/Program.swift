/// A command line that makes no sense, as opposed to work that failed.
package struct UsageError: Error {
    package let message: String

    package init(message: String) {
        self.message = message
    }
}

/// The shells that completions are written for.
enum Shell: String, CaseIterable {
    case bash, zsh, fish
}

/// What a command-line tool accepts, and the answers that every tool gives about itself.
package struct Program: Sendable {
    /// A first word that selects what the program does.
    package struct Subcommand: Sendable {
        let name: String
        let summary: String
        let options: [Option]

        package init(name: String, summary: String, options: [Option]) {
            self.name = name
            self.summary = summary
            self.options = options + [.help]
        }
    }

    let name: String
    /// Those that need no subcommand.
    package let options: [Option]
    let subcommands: [Subcommand]
    private let versionDetails: [String]

    /// - Parameter versionDetails: Lines to print below the version.
    package init(name: String, options: [Option] = [], subcommands: [Subcommand] = [], versionDetails: [String] = []) {
        self.name = name
        self.options = options + [.help, .version, .completions]
        self.subcommands = subcommands
        self.versionDetails = versionDetails
    }

    /// What to print for a command line that asks for the version or for completions. Nil for any other.
    package func answer(to words: [String]) throws(UsageError) -> String? {
        if words.first == Option.version.flag {
            return (["\(name) \(Release.version)"] + versionDetails).joined(separator: "\n")
        }
        let parts = words.flatMap { $0.split(separator: "=", maxSplits: 1).map(String.init) }
        guard parts.first == Option.completions.flag else { return nil }
        guard parts.count == 2, let shell = Shell(rawValue: parts[1]) else {
            throw UsageError(message: "Usage: \(name) \(Option.completions.synopsis)")
        }
        return switch shell {
        case .bash: bashCompletions
        case .zsh: zshCompletions
        case .fish: fishCompletions
        }
    }
}
