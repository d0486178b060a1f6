import SwiftSyntax

/// Lists what the rewrites have left in a file that will not compile or work on Linux.
final class ObstacleSearch: SyntaxVisitor {
    private static let objectiveCAttributes: Set<String> = ["objc", "objcMembers", "IBAction", "IBOutlet", "NSManaged"]

    private let file: SourceFile
    private let models: Models
    private let scope: ReportScope

    init(file: SourceFile, models: Models, scope: ReportScope) {
        self.file = file
        self.models = models
        self.scope = scope
        super.init(viewMode: .sourceAccurate)
    }

    override func visit(_ node: IfConfigClauseSyntax) -> SyntaxVisitorContinueKind {
        node.isSkippedOnLinux ? .skipChildren : .visitChildren
    }

    override func visit(_ node: ImportDeclSyntax) -> SyntaxVisitorContinueKind {
        if let module = node.path.first?.name.text, let obstacle = Obstacle(module: module) {
            note(obstacle, at: node, named: module)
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
        // Apps override the method that observes.
        guard !models.project.declares(name) || name == "observeValue" else { return .skipChildren }
        let isSettled =
            switch obstacle {
            case .box: isInClassLeftAsItIs(token)
            // The import has been listed, unless a #if keeps it from Linux.
            case .framework: file.findings.contains { Modules.userInterface.contains($0.blocker ?? "") }
            case .networking: file.modules.contains("FoundationNetworking")
            default: false
            }
        if !isSettled { note(obstacle, at: token) }
        return .skipChildren
    }

    override func visitPost(_ node: LabeledExprSyntax) {
        if node.label?.text == "encryptionKey", !node.expression.is(NilLiteralExprSyntax.self) {
            note(.encryption, at: node)
        }
    }

    override func visitPost(_ node: SequenceExprSyntax) {
        guard let (target, value) = node.assignment, target.as(MemberAccessExprSyntax.self)?.base?.path != ["self"],
            target.is(MemberAccessExprSyntax.self), target.lastName == "encryptionKey",
            value.first?.is(NilLiteralExprSyntax.self) == false
        else { return }
        note(.encryption, at: node)
    }

    override func visitPost(_ node: StringLiteralExprSyntax) {
        guard let sign = node.signOfSideFile, sign == .certain || scope.concernsStorage(file) else { return }
        file.note(.warning, at: node, Obstacle.sideFile.rawValue, blocker: Obstacle.sideFile.name)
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
        for member in node.members where member.isOverride && !member.isSkippedOnLinux {
            note(.overrideInExtension, at: member)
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
        } else if case .foreign(let root) = models.lineage(of: type).root,
            !root.contains(/^(NS|UI|AV|CA|MK|WK)[A-Z]|^Operation$/)
        {
            reason = "'\(root)' is not among the files. If that is a model, give its source too."
        } else {
            return
        }
        file.note(
            .warning, at: node.name, "'\(type.name)' was not converted, since \(reason)",
            blocker: "a class that was not converted")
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
        }
    }

    /// Whether it is the pattern `.change(let properties)`, in the closure of an `observe`.
    private func isOldObjectChange(_ call: FunctionCallExprSyntax) -> Bool {
        call.calledExpression.trimmedDescription == ".change" && call.arguments.count == 1
            && call.parent?.is(ExpressionPatternSyntax.self) == true
            && call.ancestors.contains { $0.as(FunctionCallExprSyntax.self)?.calledExpression.lastName == "observe" }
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

    private func note(_ obstacle: Obstacle, at node: some SyntaxProtocol, named name: String? = nil) {
        guard !file.edits.covers(node) else { return }
        // The import of the framework has said all there is to say about a screen.
        let isOfScreen = obstacle.isUsualInScreens && file.isUserInterface && model(around: node) == nil
        file.note(
            .warning, at: node, obstacle.rawValue, blocker: name ?? obstacle.name,
            isListed: scope.includesAll || scope.concernsStorage(file) && !isOfScreen)
    }
}
