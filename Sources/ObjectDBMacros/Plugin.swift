@_spi(PluginMessage) import SwiftCompilerPluginMessageHandling
import SwiftDiagnostics
import SwiftSyntax
import SwiftSyntaxMacros

#if !canImport(SwiftCompilerPluginMessageHandling)
    #error("The SwiftData macros need the SwiftSyntax libraries in lib/swift/host of a toolchain from swift.org.")
#endif

/// Answers the compiler. The toolchain ships the protocol for that, but not the `CompilerPlugin` that wraps it.
@main
struct Plugin: PluginProvider {
    static func main() throws {
        try CompilerPluginMessageListener(connection: StandardIOMessageConnection(), provider: Plugin()).main()
    }

    func resolveMacro(moduleName: String, typeName: String) throws -> any Macro.Type {
        let macros: [any Macro.Type] = [ModelMacro.self, StoredMacro.self, MarkerMacro.self, ModelActorMacro.self]
        guard let macro: any Macro.Type = macros.first(where: { "\($0)" == typeName }) else {
            throw MacroExpansionErrorMessage("ObjectDB has no macro named '\(typeName)'")
        }
        return macro
    }
}

extension MacroExpansionContext {
    func refuse(_ node: some SyntaxProtocol, _ message: String) {
        diagnose(Diagnostic(node: node, message: MacroExpansionErrorMessage(message)))
    }

    func warn(_ node: some SyntaxProtocol, _ message: String) {
        diagnose(Diagnostic(node: node, message: MacroExpansionWarningMessage(message)))
    }
}

extension DeclGroupSyntax {
    /// The modifier, with its space, that a member needs to satisfy a public protocol.
    var witnessAccess: String {
        let names: [String] = modifiers.map(\.name.text)
        return names.contains("public") || names.contains("open")
            ? "public " : names.contains("package") ? "package " : ""
    }
}

extension AttributeListSyntax {
    /// The attribute of that name, whether or not it is written with its module.
    subscript(name: String) -> AttributeSyntax? {
        lazy.compactMap { $0.as(AttributeSyntax.self) }.first {
            $0.attributeName.lastToken(viewMode: .sourceAccurate)?.text == name
        }
    }
}
