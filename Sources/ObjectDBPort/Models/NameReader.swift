import SwiftParser
import SwiftSyntax

/// Works out a constant expression for a string or an array of strings.
struct NameReader {
    let models: Models
    /// In a hook, the call of the superclass's and what it gives.
    var superCall: (text: String, names: [String]?)?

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
            return call.trimmedDescription == superCall?.text ? superCall?.names : nil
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
