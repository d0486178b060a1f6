import SwiftSyntax

extension SyntaxProtocol {
    /// Where the parameter or the local variable is declared that has this name here, and hides any property.
    func local(named name: String) -> Syntax? {
        let outermost = ancestors.first { $0.is(MemberBlockItemSyntax.self) } ?? root
        let binders: [SyntaxKind] = [
            .identifierPattern, .functionParameter, .closureParameter, .closureShorthandParameter,
        ]
        let scopes: [SyntaxKind] = [
            .codeBlockItemList, .ifExpr, .whileStmt, .forStmt, .switchCase, .catchClause, .closureExpr, .functionDecl,
            .initializerDecl, .subscriptDecl, .memberBlockItem,
        ]
        return outermost.tokens(viewMode: .sourceAccurate).prefix { $0.position < position }.last { token in
            guard token.name == name, token.parent.map({ binders.contains($0.kind) }) == true,
                let scope = token.ancestors.first(where: { scopes.contains($0.kind) }), scope.kind != .memberBlockItem
            else { return false }
            // In `if let age = age.value`, the second is still the property.
            let own = token.parent?.parent.flatMap {
                [.optionalBindingCondition, .patternBinding].contains($0.kind) ? $0 : nil
            }
            return ancestors.contains(scope) && !ancestors.contains { $0 == own }
        }?.parent
    }
}
