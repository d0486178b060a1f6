import Foundation
import TestSupport
import Testing

extension TemporaryDirectory {
    /// Builds a program called `name` in the directory, for a test of how it is compiled or started.
    func build(_ name: String, source: String, options: [String] = []) async throws -> URL {
        try Data(source.utf8).write(to: file("main.swift"))
        let compiler = try await Command.build(file(name), from: [file("main.swift")], options: options)
        try #require(compiler.status == 0, "\(compiler.errors)")
        return file(name)
    }
}
