import Foundation
import ObjectDBCommandLine

func complain(_ line: String) {
    try? FileHandle.standardError.write(contentsOf: Data((line + "\n").utf8))
}

/// Ports the files, and returns whether none of them, and no model, had to be left out.
func port(_ arguments: Arguments) throws -> Bool {
    let search = try SourceSearch(paths: arguments.paths)
    let files = try search.files.map(SourceFile.init)
    let summary = Porter.port(files, listingAll: arguments.listsAll)

    let changes = try files.compactMap { try $0.change() }
    if arguments.writes {
        try FileChange.write(changes)
    } else {
        for change in changes { try FileHandle.standardOutput.write(contentsOf: change.unifiedDiff) }
    }

    for link in search.linksNotFollowed {
        complain("\(link): warning: This link leads out of the given paths. Name it too, if it should be ported.")
    }
    for file in files { file.report(afterEdits: arguments.writes).forEach(complain) }
    summary.lines(afterEdits: arguments.writes).forEach(complain)
    let listed = files.flatMap(\.listedFindings)
    let errors = listed.count { $0.severity == .error }
    let warnings = listed.count - errors + search.linksNotFollowed.count
    complain(
        "\(changes.count) of \(counted(files.count, "file")) \(arguments.writes ? "changed" : "would change"), "
            + "\(counted(errors, "error")), \(counted(warnings, "warning")).")
    return errors == 0
}

func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

do {
    let words = Array(CommandLine.arguments.dropFirst())
    if let answer = try Arguments.program.answer(to: words) {
        print(answer)
    } else if let arguments = try Arguments(words) {
        exit(try port(arguments) ? 0 : 1)
    } else {
        print(Arguments.help)
    }
} catch let error as UsageError {
    complain("objectdb-port: \(error.message)\nTry 'objectdb-port --help'.")
    exit(2)
} catch {
    complain("objectdb-port: \(error)")
    exit(1)
}
