import SwiftSyntax

/// An override of one of the class methods by which an old model describes itself.
struct Hook {
    enum Kind: String, CaseIterable {
        case primaryKey, indexedProperties, ignoredProperties
    }

    let kind: Kind
    let source: Located<FunctionDeclSyntax>
    /// The names that it returns. Nil if only running it would tell.
    let names: [String]?

    /// Nil if the member is not a hook.
    init?(_ member: Located<DeclSyntax>, of model: Model, among models: Models) {
        guard let function = member.node.as(FunctionDeclSyntax.self),
            let kind = Kind(rawValue: function.name.text), function.modifier(.static, .class) != nil,
            function.signature.parameterClause.parameters.isEmpty
        else { return nil }
        self.kind = kind
        source = member.with(function)

        let item = function.body.flatMap {
            $0.statements.count == 1 ? $0.statements.first?.item : nil
        }
        let result = item?.as(ReturnStmtSyntax.self)?.expression ?? item?.as(ExprSyntax.self)
        let isCertain = member.file.isSound && !Self.isConditional(member, in: model.type)
        let reader = NameReader(
            models: models, superCall: ("super.\(kind)()", model.parent.map { $0.names(from: kind) } ?? []))
        names = isCertain ? result.flatMap { reader.names(in: member.with($0)) } : nil
    }

    /// Whether the class can be compiled without the member.
    private static func isConditional(_ member: Located<DeclSyntax>, in type: TypeDeclaration) -> Bool {
        member.node.ancestors.contains { clause in
            clause.is(IfConfigClauseSyntax.self) && !type.source.node.ancestors.contains(clause)
        }
    }
}
