import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// `#Predicate` and `#Expression`: Foundation's macros, with each call of `evaluate` spelled as they can take it.
struct PredicateMacro: ExpressionMacro {
    private final class Rewriter: SyntaxRewriter {
        override func visit(_ node: FunctionCallExprSyntax) -> ExprSyntax {
            let visited = super.visit(node)
            guard let call = visited.as(FunctionCallExprSyntax.self), call.trailingClosure == nil,
                let member = call.calledExpression.as(MemberAccessExprSyntax.self), let base = member.base,
                member.declName.baseName.text == "evaluate", call.arguments.count == 1,
                call.arguments.first?.label == nil
            else { return visited }
            return "\(base)[\(call.arguments)]\(call.trailingTrivia)"
        }

        override func visit(_ node: TryExprSyntax) -> ExprSyntax {
            visit(node.expression).with(\.leadingTrivia, node.leadingTrivia)
        }
    }

    static func expansion(of node: some FreestandingMacroExpansionSyntax, in context: some MacroExpansionContext)
        -> ExprSyntax
    {
        let body = node.trailingClosure.map(ExprSyntax.init) ?? node.arguments.first?.expression
        let types = node.genericArgumentClause?.trimmedDescription ?? ""
        return "#_\(raw: node.macroName.text)\(raw: types) \(body.map { Rewriter().visit($0).trimmed })"
    }
}
