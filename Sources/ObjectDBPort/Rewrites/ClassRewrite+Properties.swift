import SwiftSyntax

extension ClassRewrite {
    func rewriteProperties() {
        for conversion in model.conversions {
            let property = conversion.property
            if let signature = conversion.signature {
                let last =
                    Syntax(property.binding.initializer) ?? Syntax(property.binding.typeAnnotation)
                    ?? Syntax(property.binding.pattern)
                let range = property.binding.pattern.range.upperBound..<last.range.upperBound
                file.edits.replace(range, of: property.binding, with: signature)
            }
        }
        for declaration in convertedDeclarations {
            rewriteHead(of: declaration)
            for (previous, binding) in zip(declaration.bindings, declaration.bindings.dropFirst()) {
                split(binding, from: previous, in: declaration)
            }
        }
    }

    var convertedDeclarations: Set<VariableDeclSyntax> { Set(model.conversions.map(\.property.declaration)) }

    func wasIndexed(_ property: Property) -> Bool {
        model.names(from: .indexedProperties)?.contains(property.name) == true
    }

    /// Nil if the binding is not stored.
    private func attribute(for binding: PatternBindingSyntax) -> String? {
        guard let conversion = model.conversions.first(where: { $0.property.binding == binding }) else { return nil }
        if let origin = conversion.originProperty { return "@Persisted(originProperty: \(origin))" }
        if conversion.property.name == primaryKeyForAttribute { return "@Persisted(primaryKey: true)" }
        return wasIndexed(conversion.property) && conversion.property.type.isIndexable
            ? "@Persisted(indexed: true)" : "@Persisted"
    }

    /// Rewrites what comes before the first name.
    private func rewriteHead(of declaration: VariableDeclSyntax) {
        let attribute = declaration.bindings.first.flatMap(attribute(for:))
        var dropped = [Syntax(declaration.attribute("objc"))].compactMap(\.self)
        dropped += Array(declaration.modifiers).filter { Self.drops($0, isStored: attribute != nil) }.map(Syntax.init)
        if let attribute: String {
            let start = Syntax(declaration.modifiers.first) ?? Syntax(declaration.bindingSpecifier)
            if let first = dropped.first, first == start || first.is(AttributeSyntax.self) {
                file.edits.replace(dropped.removeFirst(), with: attribute)
            } else {
                file.edits.insert(attribute + " ", at: start.range.lowerBound)
            }
            file.edits.replace(declaration.bindingSpecifier, with: "var")
        }
        for word in dropped { file.edits.remove(word) }
    }

    /// A property wrapper applies to one variable, so each further one needs a declaration of its own.
    private func split(
        _ binding: PatternBindingSyntax, from previous: PatternBindingSyntax, in declaration: VariableDeclSyntax
    ) {
        guard let comma = previous.trailingComma else { return }
        let attribute = attribute(for: binding)
        var words = Array(declaration.attributes).filter { $0.as(AttributeSyntax.self)?.name != "objc" }
            .map(\.trimmedDescription)
        words += attribute.map { [$0] } ?? []
        words += Array(declaration.modifiers).filter { !Self.drops($0, isStored: attribute != nil) }.map(
            \.trimmedDescription)
        words.append(attribute == nil ? declaration.bindingSpecifier.text : "var")

        let text = file.edits.text
        let start = binding.range.lowerBound
        let lead =
            (text.startsLine(start) ? "" : text.newline(at: start)) + text.indentation(at: declaration.range.lowerBound)
        file.edits.replace(comma, with: "")
        file.edits.replace(text.skippingSpaces(before: start)..<start, with: lead + words.joined(separator: " ") + " ")

        // One that is not stored has no conversion to give it the type that it shared.
        if self.attribute(for: previous) == nil, previous.typeAnnotation == nil,
            let type = model.properties.first(where: { $0.binding == previous })?.annotation
        {
            file.edits.insert(": \(type.trimmed)", at: previous.pattern.range.upperBound)
        }
    }

    private static func drops(_ modifier: DeclModifierSyntax, isStored: Bool) -> Bool {
        modifier.name.text == "dynamic" || (isStored && ["weak", "unowned"].contains(modifier.name.text))
    }
}
