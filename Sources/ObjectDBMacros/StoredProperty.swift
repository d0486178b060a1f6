import SwiftSyntax

/// An instance property that is written as a stored one.
struct StoredProperty {
    let declaration: VariableDeclSyntax
    let binding: PatternBindingSyntax

    init?(_ member: some DeclSyntaxProtocol) {
        guard let declaration = member.as(VariableDeclSyntax.self),
            let binding = declaration.bindings.first,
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

    /// Whether it looks like an array that can be changed in place. Types are not known yet.
    var mayBeArray: Bool {
        let written = binding.typeAnnotation?.type.trimmedDescription ?? binding.initializer?.value.trimmedDescription
        return !isConstant && ["[", "Array<", "Optional<"].contains { written?.hasPrefix($0) == true }
    }

    /// What is wrong with the declaration, and what to do about it.
    var fault: String? {
        if isTransient {
            let isOptional = binding.typeAnnotation?.type.trimmedDescription.last.map("?!".contains) == true
            let isWrapped = declaration.attributes.count > 1
            return binding.initializer != nil || isOptional && !isConstant || isWrapped
                ? nil : "@Transient '\(name)' needs a default value, which it has after each fetch"
        }
        if declaration.bindings.count > 1 || !binding.pattern.is(IdentifierPatternSyntax.self) {
            return "@Model needs each stored property in a declaration of its own"
        }
        if declaration.modifiers.contains(where: { $0.name.text == "lazy" }) {
            return "@Model cannot store the lazy property '\(name)'; remove 'lazy', or mark it @Transient"
        }
        if declaration.attributes["Attribute"] != nil, declaration.attributes["Relationship"] != nil {
            return "'\(name)' cannot be both an @Attribute and a @Relationship; remove one"
        }
        return nil
    }

    /// The expression that describes the property to the library. Its overloads check the property's type.
    func description(in className: String) -> String {
        let (label, attribute) =
            declaration.attributes["Relationship"].map { ("relationship", $0) }
            ?? ("attribute", declaration.attributes["Attribute"])
        let arguments = attribute?.arguments?.trimmedDescription ?? ""
        let maker =
            attribute == nil
            ? "stored" : arguments.contains(".transformable") || arguments.contains(".ephemeral") ? "unchecked" : label
        return ".\(maker)(\"\(name)\", \\\(className).\(spelling)\(arguments.isEmpty ? "" : ", " + arguments))"
    }

    private var isConstant: Bool { declaration.bindingSpecifier.text == "let" }
}
