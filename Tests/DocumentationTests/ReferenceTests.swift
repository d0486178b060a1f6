import Foundation
import TestSupport
import Testing

/// Checks the doc comments and the DocC catalogues. Their links to symbols are checked by `scripts/build-docs`.
@Suite(.serialized) struct ReferenceTests {
    /// The examples of one API are one program, so they can all use the models that one of them declares.
    @Test(arguments: [("RealmSwift", ["ObjectDB", "ObjectDBDiffing"]), ("SwiftData", ["ObjectDBModels"])])
    func examplesCompile(api: String, modules: [String]) async throws {
        let text = try modules.flatMap(Self.documentation).joined(separator: "\n")
        try #require(text.contains("```swift\n"))
        try await DocumentationTests().typeCheck(markdown: "```swift\nimport \(api)\n```\n" + text, languageMode: "6")
    }

    /// DocC takes these for links to another site, and so does not check them.
    @Test(arguments: ["ObjectDB", "ObjectDBModels"])
    func linksToTheManualLeadToItsPages(module: String) throws {
        let catalogue = Command.packageDirectory.appending(path: "Sources/\(module)/\(module).docc")
        let links = try Self.documentation(of: module).flatMap { $0.matches(of: /\]\((\.\.[^)#]+)/) }
        try #require(!links.isEmpty)
        for link in links {
            #expect(FileManager.default.fileExists(atPath: "\(catalogue.path)/\(link.1)"), "There is no \(link.1).")
        }
    }

    @Test(arguments: ["ObjectDB", "ObjectDBModels", "ObjectDBDiffing", "ObjectDBFoundation", "RealmSwift", "Realm"])
    func publicDeclarationsAreDocumented(module: String) async throws {
        let declarations = try await PublicDeclaration.all(in: module)
        try #require(declarations.contains { $0.comment != nil })
        for declaration in declarations {
            #expect(declaration.isDocumented, "\(declaration) has no doc comment.")
            guard let comment = declaration.comment else { continue }
            let summary = comment.prefix { !$0.isEmpty && !$0.hasPrefix("- ") }
            #expect(summary.count == 1, "The summary of \(declaration) is not one line.")
            guard declaration.canThrow else { continue }
            #expect(comment.contains { $0.hasPrefix("- Throws:") }, "\(declaration) does not say what it throws.")
        }
    }

    /// The lines of a module's doc comments and of its catalogue.
    private static func documentation(of module: String) throws -> [Substring] {
        let folder = Command.packageDirectory.appending(path: "Sources/\(module)")
        return try FileManager.default.subpathsOfDirectory(atPath: folder.path).sorted().flatMap { path in
            guard path.hasSuffix(".swift") || path.hasSuffix(".md") else { return [Substring]() }
            let lines = try String(contentsOf: folder.appending(path: path), encoding: .utf8)
                .split(separator: "\n", omittingEmptySubsequences: false)
            return path.hasSuffix(".md") ? lines : lines.compactMap { $0.wholeMatch(of: /\s*\/\/\/ ?(.*)/)?.1 }
        }
    }
}
