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
        if let obstacle: Obstacle = node.path.first.flatMap({ Obstacle(module: $0.name.text) }) {
            note(obstacle, at: node)
        }
        return .skipChildren
    }

    override func visit(_ token: TokenSyntax) -> SyntaxVisitorContinueKind {
        guard case .identifier(let name) = token.tokenKind, let obstacle: Obstacle = Obstacle(name: name) else {
            return .skipChildren
        }
        // Apps name their own variable after Realm's setting, and override the method that observes.
        let isOwn: Bool = models.project.declares(name) && !["encryptionKey", "observeValue"].contains(name)
        if !isOwn, obstacle != .box || !isInClassLeftAsItIs(token) { note(obstacle, at: token) }
        return .skipChildren
    }

    override func visitPost(_ node: AttributeSyntax) {
        if Self.objectiveCAttributes.contains(node.name), !isInClassLeftAsItIs(node) { note(.objectiveC, at: node) }
    }

    override func visitPost(_ node: MacroExpansionExprSyntax) {
        if node.macroName.text == "selector" { note(.objectiveC, at: node) }
        if node.macroName.text == "keyPath" { note(.keyPath, at: node) }
    }

    override func visitPost(_ node: ExtensionDeclSyntax) {
        for member in node.members where member.isOverride {
            let clauses: [IfConfigClauseSyntax] = member.ancestors.compactMap { $0.as(IfConfigClauseSyntax.self) }
            if !clauses.contains(where: \.isSkippedOnLinux) { note(.overrideInExtension, at: member) }
        }
    }

    /// A class that looks like a model may be one, through a superclass that was not given or was mistaken.
    override func visitPost(_ node: ClassDeclSyntax) {
        guard let type: TypeDeclaration = models.project.enclosingType(of: Located(node.memberBlock.members, in: file)),
            let parent: String = node.inheritedTypes.first?.trimmedDescription, models.model(for: type) == nil
        else { return }
        let properties: [Property] = node.members.flatMap { Property.all(in: Located($0, in: file), among: models) }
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
        let name: String? = node.calledExpression.lastName
        let first: LabeledExprSyntax? = node.arguments.first
        if ["addObserver", "removeObserver"].contains(name) && node.argument("forKeyPath") != nil
            || name == "observe" && first?.label == nil && first?.expression.is(KeyPathExprSyntax.self) == true
        {
            note(.keyValueObserving, at: node.arguments)
        } else if name == "App", first?.label?.text == "id", !models.project.declares("App") {
            note(.sync, at: node)
        } else if first == nil, node.trailingClosure == nil, makesModelOfUnknownClass(node) {
            note(.genericInitializer, at: node)
        }
    }

    private func makesModelOfUnknownClass(_ call: FunctionCallExprSyntax) -> Bool {
        guard let callee: ExprSyntax = call.callee,
            callee.is(DeclReferenceExprSyntax.self) || callee.as(FunctionCallExprSyntax.self)?.callee?.path == ["type"]
        else { return false }
        let place: Located<FunctionCallExprSyntax> = Located(call, in: file)
        let function: FunctionDeclSyntax? = call.ancestors.lazy.compactMap { $0.as(FunctionDeclSyntax.self) }.first
        let name: String = callee.trimmedDescription
        if models.isGenericModel(name, at: place) { return true }
        if ["Self", "type(of: self)"].contains(name) || (name == "self" && function?.modifier(.static, .class) != nil) {
            if let model: Model = models.enclosingModel(of: place) { return model.type.group?.modifier(.final) == nil }
            let extended: TypeSyntax? = call.enclosingGroup?.as(ExtensionDeclSyntax.self)?.extendedType
            return extended.map { models.isModel(place.with($0)) } == true || models.isGenericModel("Self", at: place)
        }
        // Such as `type.init()`, where `type` is a parameter.
        let type: TypeSyntax? = function?.signature.parameterClause.parameters
            .first { ($0.secondName ?? $0.firstName).text == name }?.type.as(MetatypeTypeSyntax.self)?.baseType
        return type.map { models.isModel(place.with($0)) || models.isGenericModel($0.trimmedDescription, at: place) }
            ?? false
    }

    /// Such a class has an error of its own, and the next run deals with the rest of it.
    private func isInClassLeftAsItIs(_ node: some SyntaxProtocol) -> Bool {
        let owner: ClassDeclSyntax? = node.parent?.parent?.as(ClassDeclSyntax.self)
        let place: Syntax = Syntax(owner?.memberBlock.members) ?? Syntax(node)
        return models.enclosingModel(of: Located(place, in: file))?.isConvertible == false
    }

    private func note(_ obstacle: Obstacle, at node: some SyntaxProtocol) {
        if !file.edits.covers(node) { file.note(.warning, at: node, obstacle.rawValue) }
    }
}
