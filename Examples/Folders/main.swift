import Foundation

func stop(_ message: String, status: Int32) -> Never {
    FileHandle.standardError.write(Data("folders: \(message)\n".utf8))
    exit(status)
}

do {
    try run(Array(CommandLine.arguments.dropFirst()))
} catch let error as UsageError {
    stop("\(error) See 'folders --help'.", status: 2)
} catch {
    stop("\(error)", status: 1)
}
