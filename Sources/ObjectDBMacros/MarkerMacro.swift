import SwiftSyntax
import SwiftSyntaxMacros

/// The attributes and declarations that expand to nothing, because `@Model` reads them.
struct MarkerMacro: PeerMacro, DeclarationMacro {
    static func expansion(
        of node: AttributeSyntax, providingPeersOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) -> [DeclSyntax] {
        let name = node.attributeName.trimmedDescription
        if !name.hasSuffix("Transient"), StoredProperty(declaration) == nil {
            context.refuse(node, "@\(name) applies only to a stored instance property; remove it")
        }
        return []
    }

    static func expansion(of node: some FreestandingMacroExpansionSyntax, in context: some MacroExpansionContext)
        -> [DeclSyntax]
    {
        if context.lexicalContext.first?.as(ClassDeclSyntax.self)?.attributes["Model"] == nil {
            context.refuse(node, "#\(node.macroName.text) belongs in the body of a @Model class; move it there")
        }
        return []
    }
}
