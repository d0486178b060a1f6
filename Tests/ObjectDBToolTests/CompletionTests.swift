import Foundation
import TestSupport
import Testing

/// What the two tools say about themselves, and what shells make of it.
@Suite struct CompletionTests {
    /// Each is given a script and a line, and prints the completions at the end of that line, one to a line.
    static let drivers: [String: String] = [
        "bash": #"""
        source "$1"
        COMP_WORDS=($2)
        [[ $2 != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        compopt() { COMPREPLY=($(compgen -f -- "${COMP_WORDS[COMP_CWORD]}")); }
        $(complete -p "${COMP_WORDS[0]}" | cut -d ' ' -f 3)
        printf '%s\n' "${COMPREPLY[@]}"
        """#,
        "fish": #"source $argv[1]; complete -C "$argv[2]" | cut -f 1"#,
        // Zsh completes only in a terminal. The shell in it writes down the matches, and exits.
        "zsh": #"""
        zmodload zsh/zpty
        cp "$1" "${1:h}/_${2%% *}"
        cat > "${1:h}/.zshrc" <<'END'
        fpath=($ZDOTDIR $fpath)
        autoload compinit; compinit -u -D
        compadd() {
            local -a found
            if [[ ${@[1,(i)(-|--)]} != *-(O|A|D)\ * ]]; then builtin compadd -O found "$@"; fi
            print -rl -- $found >> $ZDOTDIR/matches
            builtin compadd "$@"
        }
        finish() { kill -KILL $$ }
        comppostfuncs=(finish)
        END
        : > "${1:h}/matches"
        export ZDOTDIR=${1:h}
        zpty shell timeout --foreground -s KILL 60 zsh -d -i
        zpty -w -n shell "$2"$'\t'
        while zpty -r shell ignored; do :; done
        cat "${1:h}/matches"
        """#,
    ]

    /// Bash is required, and the others are tested where they are installed.
    static let shells: [String] = drivers.keys.sorted().filter {
        $0 == "bash" || FileManager.default.isExecutableFile(atPath: "/usr/bin/\($0)")
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    private func completions(of line: String, in shell: String) async throws -> Set<String> {
        let program = String(line.prefix { $0 != " " })
        let script = directory.file("script")
        try Data(try await Command.run(product: program, ["--completions", shell]).output.utf8).write(to: script)
        try Data(try #require(Self.drivers[shell]).utf8).write(to: directory.file("driver"))
        let outcome = try await Command.run(
            [shell, directory.file("driver").path, script.path, line], environment: ["HOME": directory.url.path])
        #expect(outcome.errors == "")
        return Set(outcome.output.split(separator: "\n").map(String.init))
    }

    /// The first words of the indented lines of a help text.
    private func entries(of help: String) -> Set<String> {
        Set(help.matches(of: /\n  ([a-z-]+)/).map { String($0.1) })
    }

    @Test(arguments: shells) func completionsOfferWhatHelpLists(shell: String) async throws {
        let overview = entries(of: try await tool("--help"))
        let commands = overview.filter { !$0.hasPrefix("-") }
        #expect(commands.contains("query"))
        #expect(try await completions(of: "objectdb ", in: shell) == commands)
        #expect(try await completions(of: "objectdb --", in: shell) == overview.subtracting(commands))
        for command in commands {
            let options = entries(of: try await tool(command, "--help")).union(["--help"])
            #expect(try await completions(of: "objectdb \(command) file --", in: shell) == options)
        }
        let porting = entries(of: try await Command.run(product: "objectdb-port", ["--help"]).output)
        #expect(porting.contains("--write"))
        #expect(try await completions(of: "objectdb-port --", in: shell) == porting)
    }

    @Test(arguments: shells) func valuesAndFilesAreCompleted(shell: String) async throws {
        #expect(try await completions(of: "objectdb query a b --format ", in: shell) == ["table", "json", "csv"])
        #expect(try await completions(of: "objectdb query a b --limit ", in: shell) == [])
        #expect(try await completions(of: "objectdb --completions ", in: shell) == Set(Self.drivers.keys))
        #expect(try await completions(of: "objectdb-port --completions ", in: shell) == Set(Self.drivers.keys))
        for start in ["objectdb check", "objectdb check a --key-file", "objectdb-port", "objectdb-port --write"] {
            let files = try await completions(of: "\(start) \(directory.url.path)/dri", in: shell)
            #expect(files.contains { $0.hasSuffix("driver") }, "\(start)")
        }
    }

    @Test func anUnknownShellIsAMistake() async throws {
        #expect(try await tool("--completions", "csh", status: 2).contains("--completions bash|zsh|fish"))
        #expect(try await tool("--completions", status: 2).contains("--completions bash|zsh|fish"))
    }

    @Test func bothToolsGiveOneVersion() async throws {
        let lines = try await tool("--version").split(separator: "\n")
        let version = try #require(lines.first?.wholeMatch(of: /objectdb (\d+\.\d+\.\d+)/)).1
        #expect(try await Command.run(product: "objectdb-port", ["--version"]).output == "objectdb-port \(version)\n")
        #expect(lines.contains("File format: 2"))
        #if Encryption && CoreDataImport
            #expect(lines.contains("Traits: CoreDataImport, Encryption"))
        #endif
    }
}
