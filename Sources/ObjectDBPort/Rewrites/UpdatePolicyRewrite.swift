import SwiftSyntax

/// Replaces the Boolean `update:` of `add` and `create`, which RealmSwift had dropped before it gained `@Persisted`.
final class UpdatePolicyRewrite: SyntaxVisitor {
    private let file: SourceFile
    private let project: Project

    init(file: SourceFile, project: Project) {
        self.file = file
        self.project = project
        super.init(viewMode: .sourceAccurate)
    }

    override func visitPost(_ node: FunctionCallExprSyntax) {
        guard let name = node.calledExpression.lastName, ["add", "create"].contains(name),
            node.arguments.first?.label == nil, let flag = node.argument("update"),
            let policy = policy(for: flag)
        else { return }
        let own = (project.declarations[name] ?? []).map(\.node).filter {
            $0.signature?.parameterClause.parameters.contains {
                $0.firstName.text == "update" && $0.type.foreignName == "Bool"
            } ?? false
        }
        if isCalledOnRealm(node), !own.contains(where: \.isInExtensionOfRealm) {
            file.edits.replace(flag, with: policy)
        } else if own.isEmpty {
            file.note(.warning, at: flag, "If this is a Realm's \(name), it takes a policy now: update: \(policy).")
        }
    }

    /// Nil unless the expression is sure to be a Boolean.
    private func policy(for flag: ExprSyntax) -> String? {
        if let literal = flag.as(BooleanLiteralExprSyntax.self) {
            return literal.literal.text == "true" ? ".all" : ".error"
        }
        let name = flag.trimmedDescription
        return flag.typeOfParameter(name)?.foreignName == "Bool" ? "\(name) ? .all : .error" : nil
    }

    /// It goes by the receiver's name, as in `realm`, `mainRealm?` and `(try! Realm())`.
    private func isCalledOnRealm(_ call: FunctionCallExprSyntax) -> Bool {
        guard let base = call.calledExpression.as(MemberAccessExprSyntax.self)?.base, base.path != ["self"]
        else { return call.isInExtensionOfRealm }
        let last = base.tokens(viewMode: .sourceAccurate).reversed().first {
            !["(", ")", "?", "!"].contains($0.text)
        }
        return last?.text.lowercased().hasSuffix("realm") == true
    }
}

extension SyntaxProtocol {
    fileprivate var isInExtensionOfRealm: Bool {
        enclosingGroup?.as(ExtensionDeclSyntax.self)?.extendedType.foreignName == "Realm"
    }
}
