import SwiftSyntax

extension ClassRewrite {
    /// Takes `@objc` off the class and the members that are not stored, except where Apple's compiler still needs it.
    func removeObjectiveC() {
        let converted = Set(convertedDeclarations.map(\.id))
        for member in model.type.members where !converted.contains(member.node.id) {
            let attribute = member.node.attribute("objc")
            // A `dynamic` that never meant @objc stays, and so does the warning about it.
            guard attribute != nil || model.hasObjCMembers, !member.node.isProtocol((any DeclGroupSyntax).self),
                !member.file.edits.covers(member.node), !needsObjectiveC(member, of: model)
            else { continue }
            if let attribute: AttributeSyntax { member.file.edits.remove(attribute) }
            if let modifier = member.node.modifier(.dynamic) { member.file.edits.remove(modifier) }
        }
        for source in model.type.extensions {
            guard let attribute = source.node.attribute("objc"), !source.file.edits.covers(attribute),
                !source.node.members.contains(where: { needsObjectiveC(source.with($0), of: model) })
            else { continue }
            source.file.edits.remove(attribute)
        }

        guard let node = model.type.source.node.as(ClassDeclSyntax.self) else { return }
        // Subclasses inherit @objcMembers. One that is left as it is would lose its properties without it.
        if let attribute = node.attribute("objcMembers"),
            !([model] + models.subclasses(of: model)).contains(where: needsObjCMembers)
        {
            file.edits.remove(attribute)
        }
        if let attribute = node.attribute("objc") { rewriteName(attribute, of: node) }
    }

    private func needsObjCMembers(_ model: Model) -> Bool {
        !model.isConvertible
            || model.type.members.contains { $0.node.attribute("objc") == nil && needsObjectiveC($0, of: model) }
    }

    /// Whether a selector names the member, or an override of it involves an extension.
    private func needsObjectiveC(_ member: Located<DeclSyntax>, of model: Model) -> Bool {
        let relatives = model.lineage + models.subclasses(of: model)
        return member.node.declaredNames.filter { Hook.Kind(rawValue: $0) == nil }.contains { name in
            isOverriddenWithExtension(name, among: relatives)
                || (models.project.selectors[name] ?? []).contains { isSelector($0, ofOneOf: relatives) }
        }
    }

    private func isOverriddenWithExtension(_ name: String, among relatives: [Model]) -> Bool {
        guard models.project.overridden.contains(name) else { return false }
        let namesakes = relatives.flatMap(\.type.members).map(\.node).filter {
            $0.declaredNames.contains(name)
        }
        return namesakes.contains(where: \.isOverride) && namesakes.contains { !$0.isOverride }
            && namesakes.contains { $0.enclosingGroup?.is(ExtensionDeclSyntax.self) == true }
    }

    private func isSelector(_ reference: Located<DeclReferenceExprSyntax>, ofOneOf relatives: [Model]) -> Bool {
        let base = reference.node.parent?.as(MemberAccessExprSyntax.self)?.base?.path ?? ["self"]
        guard let owner = models.project.type(named: base == ["self"] ? ["Self"] : base, at: reference)
        else { return base != ["self"] && base[0].first?.isLowercase == true }
        return relatives.contains { $0.type === owner }
    }
}
