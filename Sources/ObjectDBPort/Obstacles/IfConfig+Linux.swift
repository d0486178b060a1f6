import SwiftSyntax

extension SyntaxProtocol {
    /// Whether a compiler on Linux is sure to skip the node, for a `#if` that it is or lies in.
    var isSkippedOnLinux: Bool {
        ([Syntax(self)] + ancestors).contains { $0.as(IfConfigClauseSyntax.self)?.isInactiveOnLinux == true }
    }
}

extension IfConfigClauseSyntax {
    fileprivate var isInactiveOnLinux: Bool {
        let earlier = parent?.as(IfConfigClauseListSyntax.self)?.prefix { $0 != self } ?? []
        return condition?.truthOnLinux == false || earlier.contains { $0.condition?.truthOnLinux == true }
    }
}

extension ExprSyntax {
    /// The value of a `#if` condition. Nil if it depends on the build.
    fileprivate var truthOnLinux: Bool? {
        switch self.as(ExprSyntaxEnum.self) {
        case .booleanLiteralExpr(let literal): return literal.literal.text == "true"
        case .tupleExpr(let group): return group.elements.first?.expression.truthOnLinux
        case .prefixOperatorExpr(let negation): return negation.expression.truthOnLinux.map(!)
        case .sequenceExpr(let sequence):
            let alternatives = Array(sequence.elements).split { $0.trimmedDescription == "||" }.map { terms in
                Self.combine(terms.filter { $0.trimmedDescription != "&&" }.map(\.truthOnLinux), decidedBy: false)
            }
            return Self.combine(alternatives, decidedBy: true)
        case .functionCallExpr(let call):
            let argument = call.arguments.first?.expression.trimmedDescription ?? ""
            return switch call.calledExpression.lastName {
            case "os": argument == "Linux"
            case "canImport": Obstacle(module: argument) == nil ? nil : false
            case "_runtime": argument != "_ObjC"
            case "targetEnvironment": false
            default: nil
            }
        default: return nil
        }
    }

    private static func combine(_ values: [Bool?], decidedBy decisive: Bool) -> Bool? {
        values.contains(decisive) ? decisive : values.contains(nil) ? nil : !decisive
    }
}
