import SwiftSyntax

/// What an expression is, as far as declarations tell without a type checker.
enum Receiver {
    /// An object of this class or a subclass. Nil for any model.
    case model(Model?)
    /// Neither a model nor a collection of them.
    case other
    case unknown

    var isModel: Bool { if case .model = self { true } else { false } }

    /// Whether it may have a member that one of `owners` declares.
    func mayBe(oneOf owners: [Model]) -> Bool {
        switch self {
        case .model(let model?):
            owners.contains { owner in
                model.lineage.contains { $0 === owner } || owner.lineage.contains { $0 === model }
            }
        case .model(nil), .unknown: !owners.isEmpty
        case .other: false
        }
    }
}

/// Follows names to their declarations, to tell what expressions in one file are.
struct ReceiverReader {
    /// Types from outside the sources that may stand for models.
    private static let vague: Set<String> = [
        "Any", "AnyObject", "NSObject", "NSArray", "NSSet", "Results", "List", "MutableSet", "LinkingObjects",
        "AnyRealmCollection", "Element", "Self",
    ]

    let models: Models
    let file: SourceFile

    /// What has the member that `reference` names, as in `dog.name` or a bare `name`.
    func owner(of reference: ExprSyntax, depth: Int = 0) -> Receiver {
        if let member = reference.as(MemberAccessExprSyntax.self) {
            return member.base.map { receiver($0, depth: depth + 1) } ?? .unknown
        }
        guard let name = reference.lastName, reference.local(named: name) == nil else { return .other }
        return ownType(at: reference)
    }

    func receiver(_ expression: ExprSyntax, depth: Int = 0) -> Receiver {
        guard depth < Project.depthLimit else { return .unknown }
        let place = Located(expression, in: file)
        switch expression.withoutParentheses.as(ExprSyntaxEnum.self) {
        case .optionalChainingExpr(let inner): return receiver(inner.expression, depth: depth + 1)
        case .forceUnwrapExpr(let inner): return receiver(inner.expression, depth: depth + 1)
        case .tryExpr(let inner): return receiver(inner.expression, depth: depth + 1)
        case .superExpr: return ownType(at: expression)
        case .dictionaryExpr, .stringLiteralExpr: return .other
        case .sequenceExpr(let sequence):
            return sequence.cast.map { receiver(ofType: place.with($0.type)) } ?? .unknown
        case .functionCallExpr(let call):
            guard let type = call.constructedType, (type.path?.last ?? "A").first?.isUppercase == true else {
                return .unknown
            }
            return receiver(ofType: place.with(type))
        case .declReferenceExpr(let reference):
            let name = reference.baseName.name
            if name == "self" { return ownType(at: expression) }
            guard let local = reference.local(named: name) else { return property(name, at: expression, depth: depth) }
            return receiver(declaredBy: place.with(local), depth: depth)
        case .memberAccessExpr(let member):
            if member.base?.path == ["self"] {
                return property(member.declName.baseName.name, at: expression, depth: depth)
            }
            return member.base?.path == ["UserDefaults"] ? .other : .unknown
        default: return .unknown
        }
    }

    func receiver(ofType type: Located<TypeSyntax>) -> Receiver {
        switch models.project.meaning(of: type.node.wrapped ?? type.node, at: type) {
        case .declared(let declared): return receiver(of: declared)
        case .foreign(let found):
            guard let name = found.node.path?.last else {
                return found.node.is(DictionaryTypeSyntax.self) ? .other : .unknown
            }
            if Models.baseClasses.contains(name) || models.isGenericModel(name, at: type) { return .model(nil) }
            // A single letter is a generic parameter.
            return Self.vague.contains(name) || name.count == 1 ? .unknown : .other
        }
    }

    private func receiver(of type: TypeDeclaration) -> Receiver {
        models.model(for: type).map(Receiver.model)
            ?? (type.source.node.is(ProtocolDeclSyntax.self) ? .unknown : .other)
    }

    private func ownType(at node: ExprSyntax) -> Receiver {
        let place = Located(node, in: file)
        if let type = models.project.enclosingType(of: place) { return receiver(of: type) }
        guard let extended = node.enclosingGroup?.as(ExtensionDeclSyntax.self)?.extendedType else { return .other }
        return receiver(ofType: place.with(extended))
    }

    /// What a property of the type around `node` holds.
    private func property(_ name: String, at node: ExprSyntax, depth: Int) -> Receiver {
        for member in models.project.enclosingType(of: Located(node, in: file))?.members ?? [] {
            guard let binding = member.node.as(VariableDeclSyntax.self)?.bindings.first(where: { $0.name == name })
            else { continue }
            return receiver(declaredBy: member.with(Syntax(binding.pattern)), depth: depth)
        }
        return .unknown
    }

    /// - Parameter name: A parameter, or the pattern that names a variable.
    private func receiver(declaredBy name: Located<Syntax>, depth: Int) -> Receiver {
        let binding = name.node.parent?.as(PatternBindingSyntax.self)
        let condition = name.node.parent?.as(OptionalBindingConditionSyntax.self)
        let written =
            name.node.as(FunctionParameterSyntax.self)?.type ?? name.node.as(ClosureParameterSyntax.self)?.type
            ?? (binding?.typeAnnotation ?? condition?.typeAnnotation)?.type
        if let written {
            return receiver(ofType: name.with(written.as(AttributedTypeSyntax.self)?.baseType ?? written))
        }
        guard let value = (binding?.initializer ?? condition?.initializer)?.value else { return .unknown }
        return ReceiverReader(models: models, file: name.file).receiver(value, depth: depth + 1)
    }
}
