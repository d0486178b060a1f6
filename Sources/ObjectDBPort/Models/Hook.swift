import SwiftParser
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
        let reader = NameReader(models: models, hook: kind, parent: model.parent)
        names = isCertain ? result.flatMap { reader.names(in: member.with($0)) } : nil
    }

    /// Whether the class can be compiled without the member.
    private static func isConditional(_ member: Located<DeclSyntax>, in type: TypeDeclaration) -> Bool {
        member.node.ancestors.contains { clause in
            clause.is(IfConfigClauseSyntax.self) && !type.source.node.ancestors.contains(clause)
        }
    }
}

/// Works out a constant expression for a string or an array of strings.
private struct NameReader {
    let models: Models
    let hook: Hook.Kind
    let parent: Model?

    func names(in source: Located<ExprSyntax>, depth: Int = 0) -> [String]? {
        func joined(_ parts: [ExprSyntax]) -> [String]? {
            let lists = parts.compactMap { names(in: source.with($0), depth: depth + 1) }
            return lists.count == parts.count ? lists.flatMap(\.self) : nil
        }
        guard depth < Project.depthLimit else { return nil }
        switch source.node.withoutParentheses.as(ExprSyntaxEnum.self) {
        case .nilLiteralExpr: return []
        case .stringLiteralExpr(let literal): return literal.representedLiteralValue.map { [$0] }
        case .macroExpansionExpr(let macro): return models.string(forKeyPath: source.with(macro)).map { [$0] }
        case .arrayExpr(let array): return joined(array.elements.map(\.expression))
        case .sequenceExpr(let sequence):
            // A sum of arrays. One of strings would be a single name.
            let operands = Array(sequence.elements).filter { $0.trimmedDescription != "+" }
            let isOfArrays = operands.contains {
                $0.is(ArrayExprSyntax.self) || $0.is(FunctionCallExprSyntax.self)
            }
            return isOfArrays ? joined(operands) : nil
        case .functionCallExpr(let call):
            if call.trimmedDescription == "[String]()" { return [] }
            guard call.trimmedDescription == "super.\(hook)()" else { return nil }
            return parent.map { $0.names(from: hook) } ?? []
        default: return source.node.path.flatMap { constant($0, at: source, depth: depth) }
        }
    }

    /// Reads `Column.name.rawValue`, or a `static let`.
    private func constant(_ path: [String], at place: Located<ExprSyntax>, depth: Int) -> [String]? {
        let project = models.project
        if path.count > 2, path.last == "rawValue",
            let element = project.type(named: path.dropLast(2), at: place)?.cases
                .first(where: { $0.name.name == path[path.count - 2] })
        {
            return element.rawValue.map { names(in: place.with($0.value), depth: depth + 1) } ?? [element.name.name]
        }
        let owner = path.count == 1 || path.dropLast() == ["self"] ? ["Self"] : path.dropLast()
        let values = (project.type(named: owner, at: place)?.members ?? []).flatMap { member in
            member.node.as(VariableDeclSyntax.self).map { variable in
                Array(variable.bindings).filter { $0.name == path.last }.map { binding in
                    variable.bindingSpecifier.text == "let" ? binding.initializer.map { member.with($0.value) } : nil
                }
            } ?? []
        }
        return values.count == 1 ? values[0].flatMap { names(in: $0, depth: depth + 1) } : nil
    }
}
