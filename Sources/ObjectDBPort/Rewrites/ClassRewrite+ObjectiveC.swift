import SwiftSyntax

extension ClassRewrite {
    /// Takes `@objc` off the class and the members that are not stored, except where Apple's compiler still needs it.
    func removeObjectiveC() {
        let converted: Set<SyntaxIdentifier> = Set(convertedDeclarations.map(\.id))
        var keepsMember: Bool = false
        for member in model.type.members where !converted.contains(member.node.id) {
            guard !member.file.edits.covers(member.node), !member.node.is(EnumDeclSyntax.self),
                !member.node.is(ClassDeclSyntax.self)
            else { continue }
            guard !needsObjectiveC(member) else {
                keepsMember = true
                continue
            }
            let attribute: AttributeSyntax? = member.node.attribute("objc")
            if let attribute: AttributeSyntax { member.file.edits.remove(attribute) }
            // A `dynamic` that never meant @objc stays, and so does the warning about it.
            if attribute != nil || model.hasObjCMembers,
                let modifier: DeclModifierSyntax = member.node.modifier(
                    .dynamic)
            {
                member.file.edits.remove(modifier)
            }
        }
        for source in model.type.extensions where !source.node.members.map(source.with).contains(where: needsObjectiveC)
        {
            guard let attribute: AttributeSyntax = source.node.attribute("objc"), !source.file.edits.covers(attribute)
            else { continue }
            source.file.edits.remove(attribute)
        }

        guard let node: ClassDeclSyntax = model.type.source.node.as(ClassDeclSyntax.self) else { return }
        // Subclasses inherit @objcMembers. One that is left as it is would lose its properties without it.
        if let attribute: AttributeSyntax = node.attribute("objcMembers"), !keepsMember,
            models.subclasses(of: model).allSatisfy(\.isConvertible)
        {
            file.edits.remove(attribute)
        }
        if let attribute: AttributeSyntax = node.attribute("objc") { rewriteName(attribute, of: node) }
    }

    /// Whether a selector names the member, or an override of it involves an extension.
    private func needsObjectiveC(_ member: Located<DeclSyntax>) -> Bool {
        let relatives: [Model] = model.lineage + models.subclasses(of: model)
        return member.node.declaredNames.filter { Hook.Kind(rawValue: $0) == nil }.contains { name in
            let namesakes: [DeclSyntax] = relatives.flatMap(\.type.members).map(\.node)
                .filter { $0.declaredNames.contains(name) }
            if namesakes.contains(where: \.isOverride), namesakes.contains(where: { !$0.isOverride }),
                namesakes.contains(where: { $0.enclosingGroup?.is(ExtensionDeclSyntax.self) == true })
            {
                return true
            }
            return (models.project.references[name] ?? []).contains { isSelector($0, ofOneOf: relatives) }
        }
    }

    private func isSelector(_ reference: Located<DeclReferenceExprSyntax>, ofOneOf relatives: [Model]) -> Bool {
        let macro: MacroExpansionExprSyntax? = reference.node.ancestors.lazy
            .compactMap { $0.as(MacroExpansionExprSyntax.self) }.first
        guard macro?.macroName.text == "selector" else { return false }
        let base: [String] = reference.node.parent?.as(MemberAccessExprSyntax.self)?.base?.path ?? ["self"]
        guard let owner: TypeDeclaration = models.project.type(named: base == ["self"] ? ["Self"] : base, at: reference)
        else { return base != ["self"] && base[0].first?.isLowercase == true }
        return relatives.contains { $0.type === owner }
    }

    /// On Apple's systems `@objc(Name)` is the name in the file, and what lets a nested or private class be a model.
    private func rewriteName(_ attribute: AttributeSyntax, of node: ClassDeclSyntax) {
        let type: TypeDeclaration = model.type
        let isFound: Bool = !type.isPrivate && node.enclosingGroup == nil
        guard let name: String = attribute.arguments?.trimmedDescription, name != type.name || !isFound else {
            return file.edits.remove(attribute)
        }
        let text: SourceText = file.edits.text
        let range: Range<Int> = attribute.range
        let newline: String = text.indentedNewline(at: range.lowerBound)
        let fenced: String = ["#if canImport(ObjectiveC)", attribute.trimmedDescription, "#endif"].joined(
            separator: newline)
        let isFirst: Bool = text.startsLine(range.lowerBound)
        let start: Int = isFirst ? range.lowerBound : text.skippingSpaces(before: range.lowerBound)
        file.edits.replace(
            start..<text.skippingSpaces(from: range.upperBound),
            with: (isFirst ? "" : newline) + fenced + (text.endsLine(range.upperBound) ? "" : newline))
        if !isFound {
            type.source.note(
                .warning,
                "On Linux a nested or private class is in a Realm only if objectTypes lists it or a link leads to it.")
        }

        guard name != type.name, !type.declares("className") else { return }
        let result: String =
            node.modifier(.final) == nil
            ? "self == \(node.name.text).self ? \"\(name)\" : super.className()" : "\"\(name)\""
        let access: String = node.modifier(.public, .open).map { $0.name.text + " " } ?? ""
        let first: Int = node.memberBlock.members.range.lowerBound
        let isBlock: Bool = !node.memberBlock.members.isEmpty && text.startsLine(first)
        let inner: String = isBlock ? text.indentedNewline(at: first) : newline + "    "
        let lines: [String] = [
            "#if !canImport(ObjectiveC)", "\(access)override class func className() -> String { \(result) }", "#endif",
        ]
        file.edits.insert(
            lines.map { inner + $0 }.joined() + (isBlock ? text.newline(at: first) : inner),
            at: node.memberBlock.leftBrace.endPosition.utf8Offset)
    }
}
