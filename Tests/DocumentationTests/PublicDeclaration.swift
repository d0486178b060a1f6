import Foundation
import TestSupport
import Testing

/// A public declaration, as the compiler's symbol graph lists it. That leaves out names that start with `_`.
struct PublicDeclaration: CustomStringConvertible {
    let description: String
    /// The lines of its doc comment, unless that is inherited from another module.
    let comment: [String]?
    /// Whether it has a doc comment, or implements or overrides a declaration whose comment serves for it.
    let isDocumented: Bool
    /// Whether it is declared `throws`, and does not merely pass on the errors of a closure.
    let canThrow: Bool

    /// Those in the source of a module that has been built, with its extensions of other modules' types.
    static func all(in module: String) async throws -> [PublicDeclaration] {
        try await SymbolGraph.extract(from: module).flatMap { graph in
            let inheriting = Set(graph.relationships.filter { $0.sourceOrigin != nil }.map(\.source))
            return graph.symbols.compactMap { symbol -> PublicDeclaration? in
                // What the compiler synthesizes has no location.
                guard let file = symbol.location?.uri.lastPathComponent else { return nil }
                var signature = symbol.declarationFragments.map(\.spelling).joined()
                while let inner = signature.firstRange(of: /\([^()]*\)/) { signature.replaceSubrange(inner, with: "_") }
                return PublicDeclaration(
                    description: "\(symbol.pathComponents.joined(separator: ".")) in \(file)",
                    comment: symbol.docComment?.module == module ? symbol.docComment?.lines.map(\.text) : nil,
                    isDocumented: symbol.docComment != nil || inheriting.contains(symbol.identifier.precise),
                    canThrow: signature.split(separator: " ").contains("throws"))
            }
        }
    }
}

private struct SymbolGraph: Decodable {
    struct Symbol: Decodable {
        struct Identifier: Decodable { let precise: String }
        struct Location: Decodable { let uri: URL }
        struct Fragment: Decodable { let spelling: String }
        struct Line: Decodable { let text: String }

        struct Comment: Decodable {
            let module: String?
            let lines: [Line]
        }

        let identifier: Identifier
        let pathComponents: [String]
        let location: Location?
        let declarationFragments: [Fragment]
        let docComment: Comment?
    }

    struct Relationship: Decodable {
        struct Origin: Decodable {}

        let source: String
        let sourceOrigin: Origin?
    }

    let symbols: [Symbol]
    let relationships: [Relationship]

    /// The module's graph, and one for each module whose types it extends.
    static func extract(from module: String) async throws -> [SymbolGraph] {
        let directory = try TemporaryDirectory()
        defer { withExtendedLifetime(directory) {} }
        var options = Command.moduleOptions
        if let plugin = options.firstIndex(of: "-load-plugin-executable") {
            options.removeSubrange(plugin...plugin + 1)
        }
        let target = Command.buildDirectory.deletingLastPathComponent().lastPathComponent
        let extractor = try await Command.run(
            ["swift", "symbolgraph-extract", "-module-name", module, "-target", target]
                + ["-output-dir", directory.url.path, "-skip-synthesized-members"] + options)
        try #require(extractor.status == 0, "\(extractor.errors)")
        return try FileManager.default.contentsOfDirectory(at: directory.url, includingPropertiesForKeys: nil)
            .map { try JSONDecoder().decode(SymbolGraph.self, from: Data(contentsOf: $0)) }
    }
}
