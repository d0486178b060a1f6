import SwiftSyntax
import SwiftSyntaxMacros

/// An instance property that is written as a stored one.
struct StoredProperty {
    let declaration: VariableDeclSyntax
    let binding: PatternBindingSyntax

    init?(_ member: some DeclSyntaxProtocol) {
        guard let declaration: VariableDeclSyntax = member.as(VariableDeclSyntax.self),
            let binding: PatternBindingSyntax = declaration.bindings.first,
            !declaration.modifiers.contains(where: { ["static", "class"].contains($0.name.text) })
        else { return nil }
        switch binding.accessorBlock?.accessors {
        case .getter?: return nil
        case .accessors(let accessors)?:
            guard accessors.allSatisfy({ ["willSet", "didSet"].contains($0.accessorSpecifier.text) }) else {
                return nil
            }
        default: break
        }
        self.declaration = declaration
        self.binding = binding
    }

    /// As it is written, with any backticks.
    var spelling: String { binding.pattern.trimmedDescription }

    var name: String { spelling.filter { $0 != "`" } }

    var isTransient: Bool { declaration.attributes["Transient"] != nil }

    /// Whether the model's state holds the value.
    var isManaged: Bool { !isTransient && fault == nil }

    /// What is wrong with the declaration, and what to do about it.
    var fault: String? {
        if isTransient {
            let isOptional: Bool = binding.typeAnnotation?.type.trimmedDescription.last.map("?!".contains) == true
            let isWrapped: Bool = declaration.attributes.count > 1
            return binding.initializer != nil || isOptional && !isConstant || isWrapped
                ? nil : "@Transient '\(name)' needs a default value, which it has after each fetch"
        }
        if declaration.bindings.count > 1 || !binding.pattern.is(IdentifierPatternSyntax.self) {
            return "@Model needs each stored property in a declaration of its own"
        }
        if isConstant {
            return "@Model cannot store the constant '\(name)'; make it 'private(set) var', or mark it @Transient"
        }
        if let modifier: String = declaration.modifiers.map(\.name.text).first(
            where: ["lazy", "weak", "unowned"].contains)
        {
            return "@Model cannot store the \(modifier) property '\(name)'; remove '\(modifier)', or mark it @Transient"
        }
        if declaration.attributes["Attribute"] != nil, declaration.attributes["Relationship"] != nil {
            return "'\(name)' cannot be both an @Attribute and a @Relationship; remove one"
        }
        return nil
    }

    /// The expression that describes the property to the library. Its overloads check the property's type.
    func description(in className: String) -> String {
        let (label, attribute): (String, AttributeSyntax?) =
            declaration.attributes["Relationship"].map { ("relationship", $0) }
            ?? ("attribute", declaration.attributes["Attribute"])
        let arguments: String = attribute?.arguments?.trimmedDescription ?? ""
        let maker: String =
            attribute == nil
            ? "stored" : arguments.contains(".transformable") || arguments.contains(".ephemeral") ? "unchecked" : label
        return ".\(maker)(\"\(name)\", \\\(className).\(spelling)\(arguments.isEmpty ? "" : ", " + arguments))"
    }

    private var isConstant: Bool { declaration.bindingSpecifier.text == "let" }
}

/// `@_Stored(n)`: keeps a property in slot `n` of the model's state.
struct StoredMacro: AccessorMacro {
    static func expansion(
        of node: AttributeSyntax, providingAccessorsOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) -> [AccessorDeclSyntax] {
        guard let slot: String = node.arguments?.trimmedDescription else { return [] }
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

/// The attributes and declarations that expand to nothing, because `@Model` reads them.
struct MarkerMacro: PeerMacro, DeclarationMacro {
    static func expansion(
        of node: AttributeSyntax, providingPeersOf declaration: some DeclSyntaxProtocol,
        in context: some MacroExpansionContext
    ) -> [DeclSyntax] {
        let name: String = node.attributeName.trimmedDescription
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
