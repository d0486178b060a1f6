import Foundation
import TestSupport
import Testing

/// Checks the Swift code and the links of the README and of each page in `docs`.
@Suite(.serialized) struct DocumentationTests {
    static let pages: [String] = {
        let docs = try? FileManager.default.contentsOfDirectory(atPath: Command.packageDirectory.path + "/docs")
        return ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"]
            + (docs ?? []).filter { $0.hasSuffix(".md") }.sorted().map { "docs/\($0)" }
    }()

    /// The pages whose blocks make a program when they are put together as they are.
    static let programs: [String] = ["README.md", "docs/getting-started.md"]

    @Test(arguments: pages.filter { !programs.contains($0) }) func codeCompiles(page: String) async throws {
        try await typeCheck(markdown: text(of: page), languageMode: "6")
    }

    @Test(arguments: ["5", "6"]) func theReadmeExampleRuns(languageMode: String) async throws {
        try await run("README.md", languageMode: languageMode, expecting: "Rex\n")
    }

    @Test func theTutorialRunsAndPrintsWhatItShows() async throws {
        let page = "docs/getting-started.md"
        try await run(page, languageMode: "6", expecting: blocks(of: "text", in: text(of: page)).joined())
    }

    @Test(arguments: pages) func linksLeadSomewhere(page: String) throws {
        let file = Command.packageDirectory.appending(path: page)
        for link in try text(of: page).matches(of: /\]\(([\w.\/-]*)(?:#([\w-]+))?\)/) {
            let target = link.1.isEmpty ? file : file.deletingLastPathComponent().appending(path: link.1)
            try #require(FileManager.default.fileExists(atPath: target.path), "\(link.0) leads to no file.")
            guard let anchor = link.2 else { continue }
            let headings = try String(contentsOf: target, encoding: .utf8).matches(of: /(?m)^#+ (.*)/)
            let anchors = headings.map { $0.1.lowercased().replacing(/[^\w -]/, with: "").replacing(" ", with: "-") }
            #expect(anchors.contains(String(anchor)), "\(link.0) leads to no heading.")
        }
    }

    private func text(of page: String) throws -> String {
        try String(contentsOf: Command.packageDirectory.appending(path: page), encoding: .utf8)
    }

    /// The code blocks in a language, without those of a package's manifest.
    private func blocks(of language: String, in text: String) -> [String] {
        text.components(separatedBy: "```\(language)\n").dropFirst()
            .map { $0.components(separatedBy: "```")[0] }
            .filter { !$0.hasPrefix("// Package.swift") && !$0.hasPrefix("// swift-tools-version") }
    }

    /// Builds a page's code, and runs it on a new file and then again on the same one.
    private func run(_ page: String, languageMode: String, expecting output: String) async throws {
        let directory = try TemporaryDirectory()
        defer { withExtendedLifetime(directory) {} }
        let source = directory.file("main.swift")
        let program = directory.file("program")
        try Data(blocks(of: "swift", in: text(of: page)).joined().utf8).write(to: source)
        let compiler = try await Command.build(
            program, from: [source], options: ["-swift-version", languageMode, "-warnings-as-errors"])
        try #require(compiler.status == 0, "\(compiler.errors)")
        for _ in 1...2 {
            let outcome = try await Command.run(
                ["env", "--chdir", directory.url.path, "timeout", "60", program.path],
                environment: ["XDG_DATA_HOME": directory.file("data").path])
            #expect(outcome.status == 0, "\(outcome.errors)")
            #expect(outcome.output == output)
        }
    }

    /// Type-checks the Swift code of a page as one program.
    ///
    /// Its imports and declarations of types and functions are shared by all its blocks. The statements of each block
    /// become a function of their own, which is handed a `realm`, and is `async` if it awaits. On a page that imports
    /// SwiftData it is handed a `context` instead.
    func typeCheck(markdown text: String, languageMode: String) async throws {
        let blocks = blocks(of: "swift", in: text)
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
