import SwiftSyntax

/// Lists what the rewrites have left in a file that will not compile or work on Linux.
final class ObstacleSearch: SyntaxVisitor {
    private static let objectiveCAttributes: Set<String> = ["objc", "objcMembers", "IBAction", "IBOutlet", "NSManaged"]

    private let file: SourceFile
    private let models: Models

    init(file: SourceFile, models: Models) {
        self.file = file
        self.models = models
        super.init(viewMode: .sourceAccurate)
    }

    override func visit(_ node: IfConfigClauseSyntax) -> SyntaxVisitorContinueKind {
        node.isSkippedOnLinux ? .skipChildren : .visitChildren
    }

    override func visit(_ node: ImportDeclSyntax) -> SyntaxVisitorContinueKind {
        if let obstacle = node.path.first.flatMap({ Obstacle(module: $0.name.text) }) {
            note(obstacle, at: node)
        } else if node.importKindSpecifier == nil, node.path.count > 1,
            ["Realm", "RealmSwift"].contains(node.path.first?.name.text)
        {
            note(.submodule, at: node)
        }
        return .skipChildren
    }

    override func visit(_ node: InitializerDeclSyntax) -> SyntaxVisitorContinueKind {
        guard node.overridesRetiredInitializer, let model = models.enclosingModel(of: Located(node, in: file))
        else { return .visitChildren }
        if model.isConvertible { note(.retiredInitializer, at: node) }
        return .skipChildren
    }

    override func visit(_ token: TokenSyntax) -> SyntaxVisitorContinueKind {
        guard case .identifier(let name) = token.tokenKind, let obstacle = Obstacle(name: name) else {
            return .skipChildren
        }
        // Apps name their own variable after Realm's setting, and override the method that observes.
        let isOwn = models.project.declares(name) && !["encryptionKey", "observeValue"].contains(name)
        if !isOwn, obstacle != .box || !isInClassLeftAsItIs(token) { note(obstacle, at: token) }
        return .skipChildren
    }

    override func visitPost(_ node: AttributeSyntax) {
        guard Self.objectiveCAttributes.contains(node.name), !isInClassLeftAsItIs(node), !isNeededByNextRun(node) else {
            return
        }
        note(.objectiveC, at: node)
    }

    override func visitPost(_ node: MacroExpansionExprSyntax) {
        if node.macroName.text == "selector" { note(.objectiveC, at: node) }
        if node.macroName.text == "keyPath" { note(.keyPath, at: node) }
    }

    override func visitPost(_ node: ExtensionDeclSyntax) {
        for member in node.members where member.isOverride {
            let clauses = member.ancestors.compactMap { $0.as(IfConfigClauseSyntax.self) }
            if !clauses.contains(where: \.isSkippedOnLinux) { note(.overrideInExtension, at: member) }
        }
    }

    /// A class that looks like a model may be one, through a superclass that was not given or was mistaken.
    override func visitPost(_ node: ClassDeclSyntax) {
        guard let type = models.project.enclosingType(of: Located(node.memberBlock.members, in: file)),
            let parent = node.inheritedTypes.first?.trimmedDescription, models.model(for: type) == nil
        else { return }
        let properties = node.members.flatMap { Property.all(in: Located($0, in: file), among: models) }
        guard !properties.contains(where: \.isPersisted),
            properties.contains(where: { $0.isDynamic || ($0.type.isContainer && $0.call != nil) })
        else { return }
        let reason: String
        if Models.baseClasses.contains(parent) {
            reason = "the files declare another '\(parent)'. If Realm's is meant, write RealmSwift.\(parent)."
        } else if case .foreign(let root) = models.lineage(of: type).root, !root.contains(/^(NS|UI)[A-Z][a-z]/) {
            reason = "'\(root)' is not among the files. If that is a model, give its source too."
        } else {
            return
        }
        file.note(.warning, at: node.name, "'\(type.name)' was not converted, since \(reason)")
    }

    override func visitPost(_ node: FunctionCallExprSyntax) {
        let name = node.calledExpression.lastName
        let first = node.arguments.first
        if ["addObserver", "removeObserver"].contains(name) && node.argument("forKeyPath") != nil
            || name == "observe" && first?.label == nil && first?.expression.is(KeyPathExprSyntax.self) == true
        {
            note(.keyValueObserving, at: node.arguments)
        } else if name == "App", first?.label?.text == "id", !models.project.declares("App") {
            note(.sync, at: node)
        } else if name == "NSSortDescriptor", first?.label?.text == "key" {
            note(.sortDescriptor, at: node)
        } else if node.callee?.is(SuperExprSyntax.self) == true, node.arguments.count == 1,
            first?.label?.text == "value",
            let model = model(around: node), model.parent == nil
        {
            note(.superValueInitializer, at: node)
        } else if isOldObjectChange(node) {
            note(.objectChange, at: node)
        } else if first == nil, node.trailingClosure == nil, makesModelOfUnknownClass(node) {
            note(.genericInitializer, at: node)
        }
    }

    /// Whether it is the pattern `.change(let properties)`, in the closure of an `observe`.
    private func isOldObjectChange(_ call: FunctionCallExprSyntax) -> Bool {
        call.calledExpression.trimmedDescription == ".change" && call.arguments.count == 1
            && call.parent?.is(ExpressionPatternSyntax.self) == true
            && call.ancestors.contains { $0.as(FunctionCallExprSyntax.self)?.calledExpression.lastName == "observe" }
    }

    private func makesModelOfUnknownClass(_ call: FunctionCallExprSyntax) -> Bool {
        guard let callee = call.callee?.withoutParentheses else { return false }
        let place = Located(call, in: file)
        let function = call.ancestors.lazy.compactMap { $0.as(FunctionDeclSyntax.self) }.first
        let name = callee.trimmedDescription
        if models.isGenericModel(name, at: place) { return true }
        if ["Self", "type(of: self)"].contains(name) || (name == "self" && function?.modifier(.static, .class) != nil) {
            if let model = models.enclosingModel(of: place) { return model.type.group?.modifier(.final) == nil }
            let extended = call.enclosingGroup?.as(ExtensionDeclSyntax.self)?.extendedType
            return extended.map { models.isModel(place.with($0)) } == true || models.isGenericModel("Self", at: place)
        }
        guard let type = instanceType(of: callee) else { return false }
        return models.isModel(place.with(type)) || models.isGenericModel(type.trimmedDescription, at: place)
    }

    /// The `T` of a value of `T.Type` that is a parameter, a cast, or the `type(of:)` of a parameter.
    private func instanceType(of metatype: ExprSyntax) -> TypeSyntax? {
        if let call = metatype.as(FunctionCallExprSyntax.self), call.callee?.path == ["type"] {
            return call.argument("of").flatMap { call.typeOfParameter($0.trimmedDescription) }
        }
        let cast = metatype.as(SequenceExprSyntax.self)?.elements.last?.as(TypeExprSyntax.self)?.type
        let name = metatype.as(DeclReferenceExprSyntax.self)?.baseName.text
        return (cast ?? name.flatMap(metatype.typeOfParameter))?.as(MetatypeTypeSyntax.self)?.baseType
    }

    /// Such a class has an error of its own, and the next run deals with the rest of it.
    private func isInClassLeftAsItIs(_ node: some SyntaxProtocol) -> Bool {
        model(around: node)?.isConvertible == false
    }

    /// Whether a class that was left as it is would seem to store less without the attribute.
    private func isNeededByNextRun(_ attribute: AttributeSyntax) -> Bool {
        if attribute.name == "objcMembers", let model = model(around: attribute) {
            return !models.subclasses(of: model).allSatisfy(\.isConvertible)
        }
        return models.all.filter { !$0.isConvertible }.flatMap(\.properties).contains {
            if case .objcEnum(let type) = $0.type.kind { type.group?.attribute("objc") == attribute } else { false }
        }
    }

    /// The model that has the node in its body, or as an attribute.
    private func model(around node: some SyntaxProtocol) -> Model? {
        let owner = node.parent?.parent?.as(ClassDeclSyntax.self)
        let place = Syntax(owner?.memberBlock.members) ?? Syntax(node)
        return models.enclosingModel(of: Located(place, in: file))
    }

    private func note(_ obstacle: Obstacle, at node: some SyntaxProtocol) {
        if !file.edits.covers(node) { file.note(.warning, at: node, obstacle.rawValue) }
    }
}
