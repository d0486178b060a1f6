import Foundation

/// The outcome of running a program to its end.
public struct Command: Sendable {
    public let status: Int32
    public let output: String
    public let errors: String

    /// The root of the package.
    public static let packageDirectory = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../..")
        .standardized

    /// Where the tests, the package's executables and its modules were built.
    public static let buildDirectory = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath()
        .deletingLastPathComponent()

    /// Runs one of the package's executables.
    public static func run(
        product: String, _ arguments: [String], environment: [String: String] = [:]
    ) async throws -> Command {
        try await run([buildDirectory.appending(path: product).path] + arguments, environment: environment)
    }

    /// Type-checks a file against the package's modules and macros.
    public static func typeCheck(_ source: URL, languageMode: String = "6") async throws -> Command {
        try await run(
            ["swiftc", "-typecheck", "-parse-as-library", "-swift-version", languageMode, source.path] + moduleOptions)
    }

    /// What `swiftc` needs to find the package's modules and macros.
    public static var moduleOptions: [String] {
        let sources = packageDirectory.appending(path: "Sources").path
        return [
            "-I", buildDirectory.appending(path: "Modules").path, "-I", "\(sources)/CLMDB", "-I", "\(sources)/CRuntime",
            "-I", "\(sources)/CCrypto", "-I", "\(sources)/CCoreDataImport",
            "-load-plugin-executable", buildDirectory.appending(path: "ObjectDBMacros-tool").path + "#ObjectDBMacros",
            "-module-cache-path", buildDirectory.appending(path: "ModuleCache").path,
        ]
    }

    /// Runs a program, which is looked up in `PATH`, with `environment` added to this process's.
    public static func run(_ arguments: [String], environment: [String: String] = [:]) async throws -> Command {
        // Files cannot fill up and block the program, as pipes can.
        let directory = try TemporaryDirectory()
        let files = [directory.file("output"), directory.file("errors")]
        for file in files { try Data().write(to: file) }
        let process = Process()
        process.executableURL = URL(filePath: "/usr/bin/env")
        process.arguments = arguments
        // The compiler leaves temporary directories behind.
        process.environment = ProcessInfo.processInfo.environment.merging(["TMPDIR": directory.url.path]) { $1 }
            .merging(environment) { $1 }
        process.standardInput = FileHandle.nullDevice
        process.standardOutput = try FileHandle(forWritingTo: files[0])
        process.standardError = try FileHandle(forWritingTo: files[1])
        let status: Int32 = try await withCheckedThrowingContinuation { continuation in
            process.terminationHandler = { continuation.resume(returning: $0.terminationStatus) }
            do { try process.run() } catch { continuation.resume(throwing: error) }
        }
        let texts = try files.map { String(decoding: try Data(contentsOf: $0), as: UTF8.self) }
        return withExtendedLifetime(directory) { Command(status: status, output: texts[0], errors: texts[1]) }
    }
}
