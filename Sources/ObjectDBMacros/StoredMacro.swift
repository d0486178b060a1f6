import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// `@_Stored(n)`: keeps a property in slot `n` of the model's state. `@_Stored(own: n)` counts from the inherited slots.
struct StoredMacro: AccessorMacro {
    static func expansion(
        of node: AttributeSyntax, providingAccessorsOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) -> [AccessorDeclSyntax] {
        guard let argument = node.arguments?.as(LabeledExprListSyntax.self)?.first,
            let property = StoredProperty(declaration)
        else { return [] }
        let number = argument.expression.trimmedDescription
        let isOfSubclass = argument.label != nil
        let slot = isOfSubclass ? "_ownValues.slot(\(number), of: self)" : number
        var accessors: [AccessorDeclSyntax] = [
            "get { _modelState.value(at: \(raw: slot)) }",
            "set { _modelState.set(newValue, at: \(raw: slot), of: self) }",
        ]
        if property.mayBeArray {
            accessors.append(
                """
                _modify {
                    let loan = ObjectDBModels._Loan(self.\(raw: property.spelling), at: \(raw: slot), of: self)
                    defer { loan.end() }
                    yield &loan.value
                }
                """)
        }
        if isOfSubclass {
            return [
                """
                @storageRestrictions(initializes: _hasOwnValue, accesses: _ownValues)
                init(value) {
                    _ownValues.set(value, at: \(raw: number))
                    _hasOwnValue = ()
                }
                """
            ] + accessors
        }
        // Without a default there is nothing to initialize, so an initializer may read what it has set so far.
        guard property.binding.initializer != nil else { return accessors }
        return [
            """
            @storageRestrictions(accesses: _modelState)
            init(value) { _modelState.setDefault(value, at: \(raw: slot)) }
            """
        ] + accessors
    }
}
