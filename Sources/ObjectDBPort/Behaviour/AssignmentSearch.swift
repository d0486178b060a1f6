import SwiftSyntax

/// Lists the assignments to a model's collections and boxes. They used to share the value, and now copy its contents.
final class AssignmentSearch: SyntaxVisitor {
    private let file: SourceFile
    private let receivers: ReceiverReader
    private let containers: [String: [Model]]

    init(file: SourceFile, models: Models, changed: ChangedMembers) {
        self.file = file
        receivers = ReceiverReader(models: models, file: file)
        containers = changed.containers
        super.init(viewMode: .sourceAccurate)
    }

    override func visitPost(_ node: SequenceExprSyntax) {
        guard let (target, value) = node.assignment, !isFirstValue(value, of: target) else { return }
        for part in target.as(TupleExprSyntax.self)?.elements.map(\.expression) ?? [target] { check(part) }
    }

    override func visitPost(_ node: InOutExprSyntax) { check(node.expression) }

    private func check(_ target: ExprSyntax) {
        let keyPath = target.as(SubscriptCallExprSyntax.self)?.arguments.first?.expression.as(KeyPathExprSyntax.self)
        guard let name = target.lastName ?? keyPath?.lastPropertyName, let owners = containers[name] else { return }
        let owner = keyPath == nil ? receivers.owner(of: target) : .unknown
        guard owner.mayBe(oneOf: owners) else { return }
        file.note(
            .warning, at: target,
            "\(owner.isModel ? "Assigning to '\(name)'" : "If '\(name)' is a model's, assigning to it") copies the "
                + "contents now, and replaces what is stored. The two sides used to become one. Check their later uses."
        )
    }

    /// Whether an initializer gives its own property a collection that nothing else can hold.
    private func isFirstValue(_ value: [ExprSyntax], of target: ExprSyntax) -> Bool {
        guard target.path?.dropLast().allSatisfy({ $0 == "self" }) == true,
            target.ancestors.contains(where: { $0.is(InitializerDeclSyntax.self) })
        else { return false }
        return value.filter { $0.trimmedDescription != "??" }.allSatisfy { part in
            guard let call = (part.as(TryExprSyntax.self)?.expression ?? part).as(FunctionCallExprSyntax.self) else {
                return false
            }
            let name = call.callee == nil ? "init" : call.constructedType?.path?.last ?? call.calledExpression.lastName
            return ["init", "decode", "decodeIfPresent", "List", "MutableSet", "Map"].contains(name)
        }
    }
}

extension KeyPathExprSyntax {
    var lastPropertyName: String? {
        components.last?.component.as(KeyPathPropertyComponentSyntax.self)?.declName.baseName.name
    }
}
