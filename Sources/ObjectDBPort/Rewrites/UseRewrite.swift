import SwiftSyntax

/// Rewrites the code that uses models: `#keyPath`, and the `.value` of what was a `RealmOptional` or a `RealmProperty`.
final class UseRewrite: SyntaxVisitor {
    private let file: SourceFile
    private let models: Models
    /// The boxes that become plain properties, by name.
    private let boxes: [String: [Property]]

    init(file: SourceFile, models: Models) {
        self.file = file
        self.models = models
        let conversions = models.all.filter(\.isConvertible).flatMap(\.conversions).filter(\.isBox)
        boxes = Dictionary(grouping: conversions.map(\.property), by: \.name)
        super.init(viewMode: .sourceAccurate)
    }

    override func visitPost(_ node: MacroExpansionExprSyntax) {
        guard let string = models.string(forKeyPath: Located(node, in: file)), !file.edits.covers(node) else { return }
        file.edits.replace(node, with: "\"\(string)\"")
    }

    override func visitPost(_ node: MemberAccessExprSyntax) {
        guard node.declName.baseName.text == "value", let base = node.base,
            let name = base.withoutParentheses.lastName,
            boxes[name] != nil, node.keyPathInParent != \FunctionCallExprSyntax.calledExpression
        else { return }
        let isBox =
            switch base.withoutParentheses.path {
            case ["self", name]: isOwnBox(name, at: node)
            case [name]: node.local(named: name) == nil ? isOwnBox(name, at: node) : nil
            default: isAlwaysBox(name) ? true : nil
            }
        unwrap(name, from: base.range.upperBound..<node.range.upperBound, in: node, if: isBox)
    }

    override func visitPost(_ node: KeyPathExprSyntax) {
        for (box, value) in zip(node.components, node.components.dropFirst()) where value.trimmedDescription == ".value"
        {
            guard let name = box.component.as(KeyPathPropertyComponentSyntax.self)?.declName.baseName.name,
                boxes[name] != nil
            else { continue }
            unwrap(name, from: value.range, in: node, if: isAlwaysBox(name) ? true : nil)
        }
    }

    override func visitPost(_ node: PatternBindingSyntax) {
        guard let value = node.initializer?.value, value.is(MemberAccessExprSyntax.self),
            let name = value.lastName, boxes[name] != nil, namesakes(of: name).isEmpty,
            value.as(MemberAccessExprSyntax.self)?.base?.lastName.flatMap({ boxes[$0] }) == nil
        else { return }
        file.note(
            .warning, at: node, "This held the box of '\(name)', and now holds a copy of its value. Check its uses.")
    }

    /// - Parameter isBox: Nil if it cannot be told.
    private func unwrap(_ name: String, from range: Range<Int>, in node: some SyntaxProtocol, if isBox: Bool?) {
        guard isBox != false, !file.edits.covers(node) else { return }
        if isBox == true { return file.edits.replace(range, of: node, with: "") }
        file.note(
            .warning, at: node, "If '\(name)' is the model's property here, remove '.value': it is no longer a box.")
    }

    /// Whether the type around the node has or inherits the box. Nil if it has no such member.
    private func isOwnBox(_ name: String, at node: some SyntaxProtocol) -> Bool? {
        guard let type = models.project.enclosingType(of: Located(node, in: file)) else { return nil }
        let owner = ([type] + models.lineage(of: type).classes).first { $0.declares(name) }
        return owner.map { owner in owner.members.contains { isBox($0.node, named: name) } }
    }

    /// Whether every other property with this name is of a type that has no `value`.
    private func isAlwaysBox(_ name: String) -> Bool {
        namesakes(of: name).allSatisfy { source in
            source.node.as(VariableDeclSyntax.self)?.bindings.allSatisfy { binding in
                guard binding.name == name else { return true }
                let type = TypeReader(models: models, place: source)
                    .type(annotated: binding.typeAnnotation?.type, value: binding.initializer?.value)
                return switch type.kind {
                case .number, .scalar: true
                default: false
                }
            } ?? true
        }
    }

    /// The other members of types that have the name of a box.
    private func namesakes(of name: String) -> [Located<DeclSyntax>] {
        (models.project.declarations[name] ?? []).filter {
            $0.node.parent?.is(MemberBlockItemSyntax.self) == true && !isBox($0.node, named: name)
        }
    }

    private func isBox(_ declaration: DeclSyntax, named name: String) -> Bool {
        boxes[name]?.contains { $0.declaration.id == declaration.id } ?? false
    }
}
