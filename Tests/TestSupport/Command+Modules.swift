import Foundation

extension Command {
    public struct BuildFailure: Error {
        let errors: String
    }

    /// Compiles a library that may import the package's, and returns the options with which a program uses it.
    public static func buildModule(_ name: String, source: String, in directory: URL) async throws -> [String] {
        let stem = directory.appending(path: name).path
        try Data(source.utf8).write(to: URL(filePath: stem + ".swift"))
        let outputs = ["-o", stem + ".o", "-emit-module-path", stem + ".swiftmodule"]
        let compiler = try await run(
            ["swiftc", "-c", "-wmo", "-parse-as-library", "-module-name", name, stem + ".swift"] + outputs
                + moduleOptions)
        guard compiler.status == 0 else { throw BuildFailure(errors: compiler.errors) }
        return ["-I", directory.path, stem + ".o"]
    }
}
