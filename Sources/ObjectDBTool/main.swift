import Foundation
import ObjectDBCommandLine
import ObjectDBCore

do {
    if let arguments = try Arguments(Array(CommandLine.arguments.dropFirst())) {
        CrashGuard.install(
            saying: "The work on '\(arguments.file)' ended in a crash. A damaged file does that: try 'objectdb check'.")
        try arguments.command.run(arguments)
    }
    try Console.flush()
} catch let error as UsageError {
    Console.complain(error.message + "\nTry 'objectdb --help'.")
    exit(2)
} catch {
    try? Console.flush()
    Console.complain("\(error)")
    exit(1)
}
