import SwiftDiagnostics
import SwiftSyntax
import SwiftSyntaxMacros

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
        let names = modifiers.map(\.name.text)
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
