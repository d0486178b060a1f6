import Foundation
import TestSupport
import Testing

/// Type-checks the Swift code of the README and of each page in `docs`.
///
/// A page is one program. Its imports and declarations of types and functions are shared by all its blocks. The
/// statements of each block become a function of their own, which is handed a `realm`, and is `async` if it awaits.
/// On a page that imports SwiftData it is handed a `context` instead.
@Suite(.serialized) struct DocumentationTests {
    static let pages: [String] = {
        let docs = try? FileManager.default.contentsOfDirectory(atPath: Command.packageDirectory.path + "/docs")
        return ["README.md"] + (docs ?? []).filter { $0.hasSuffix(".md") }.sorted().map { "docs/\($0)" }
    }()

    @Test(arguments: pages) func codeCompiles(page: String) async throws {
        try await typeCheck(page, languageMode: "6")
    }

    @Test func readmeCompilesInSwift5Mode() async throws {
        try await typeCheck("README.md", languageMode: "5")
    }

    private func typeCheck(_ page: String, languageMode: String) async throws {
        let text = try String(contentsOf: Command.packageDirectory.appending(path: page), encoding: .utf8)
        try await typeCheck(markdown: text, languageMode: languageMode)
    }

    func typeCheck(markdown text: String, languageMode: String) async throws {
        let blocks = text.components(separatedBy: "```swift\n").dropFirst()
            .map { $0.components(separatedBy: "```")[0] }
            .filter { !$0.hasPrefix("// Package.swift") }
        guard !blocks.isEmpty else { return }

        let directory = try TemporaryDirectory()
        let source = directory.file("Examples.swift")
        try Data(program(from: blocks).utf8).write(to: source)
        let compiler = try await Command.typeCheck(source, languageMode: languageMode)
        // An example may well show a value without using it.
        let faults = compiler.errors.split(separator: "\n").filter {
            $0.contains(/^\/.*(error|warning):/) && !$0.contains(/never (used|mutated)|is unused/)
        }
        #expect(compiler.status == 0 && faults.isEmpty, "\(compiler.errors)")
        withExtendedLifetime(directory) {}
    }

    private func program(from blocks: [String]) -> String {
        let declaration = /^(@\w+|#\w+|import|final|class|struct|enum|extension|actor|protocol|typealias|func)\b/
        let usesSwiftData = blocks.contains { $0.contains("import SwiftData") }
        let parameter = usesSwiftData ? "context: ModelContext" : "realm: Realm"
        var lines = usesSwiftData ? [] : ["import ObjectDB"]
        for (number, block) in blocks.enumerated() {
            var statements: [String] = []
            var isInDeclaration = false
            for line in block.components(separatedBy: "\n") {
                if isInDeclaration || line.contains(declaration) {
                    lines.append(line)
                    isInDeclaration = isInDeclaration ? line != "}" : line.hasSuffix("{")
                } else {
                    statements.append(line)
                }
            }
            let effects = statements.contains { $0.contains("await ") } ? "async throws" : "throws"
            lines += ["@MainActor func example\(number)(\(parameter)) \(effects) { do {"] + statements + ["} }"]
        }
        return lines.joined(separator: "\n")
    }
}
