import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// `@_Stored(n)`: keeps a property in slot `n` of the model's state.
struct StoredMacro: AccessorMacro {
    static func expansion(
        of node: AttributeSyntax, providingAccessorsOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) -> [AccessorDeclSyntax] {
        guard let slot = node.arguments?.trimmedDescription else { return [] }
        let accessors: [AccessorDeclSyntax] = [
            "get { _modelState.value(at: \(raw: slot)) }",
            "set { _modelState.set(newValue, at: \(raw: slot), of: self) }",
        ]
        // Without a default there is nothing to initialize, so an initializer may read what it has set so far.
        guard StoredProperty(declaration)?.binding.initializer != nil else { return accessors }
        return [
            """
            @storageRestrictions(accesses: _modelState)
            init(value) { _modelState.setDefault(value, at: \(raw: slot)) }
            """
        ] + accessors
    }
}
