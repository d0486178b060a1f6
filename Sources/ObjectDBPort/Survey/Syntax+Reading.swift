import SwiftParser
import SwiftSyntax

extension SyntaxProtocol {
    /// The node's bytes in its file, without the white space and comments around it.
    var range: Range<Int> { positionAfterSkippingLeadingTrivia.utf8Offset..<endPositionBeforeTrailingTrivia.utf8Offset }

    /// From the nearest outwards.
    var ancestors: some Sequence<Syntax> { sequence(first: Syntax(self), next: \.parent).dropFirst() }

    /// The names that occur in the node.
    var words: Set<String> {
        Set(
            tokens(viewMode: .sourceAccurate).compactMap { if case .identifier = $0.tokenKind { $0.name } else { nil } }
        )
    }

    /// In the order of the source, and the node itself included.
    func descendants<Node: SyntaxProtocol>(_ type: Node.Type) -> [Node] {
        var found: [Node] = []
        var pending = [Syntax(self)]
        while let node = pending.popLast() {
            if let match = node.as(type) { found.append(match) }
            pending += node.children(viewMode: .sourceAccurate).reversed()
        }
        return found
    }

    func comments(in range: Range<Int>) -> [String] {
        tokens(viewMode: .sourceAccurate).flatMap { token in
            (range.contains(token.range.lowerBound - 1) ? token.leadingTrivia.pieces : [])
                + (range.contains(token.range.upperBound) ? token.trailingTrivia.pieces : [])
        }.filter(\.isComment).map { Trivia(pieces: [$0]).description }
    }

    /// The type or extension whose body has this node.
    var enclosingGroup: (any DeclGroupSyntax)? {
        ancestors.first { $0.is(MemberBlockSyntax.self) }?.parent?.asProtocol((any DeclGroupSyntax).self)
    }

    /// The type of the parameter with this name, in the functions and initializers around the node.
    func typeOfParameter(_ name: String) -> TypeSyntax? {
        ancestors.compactMap { $0.as(DeclSyntax.self)?.signature }.flatMap(\.parameterClause.parameters)
            .first { ($0.secondName ?? $0.firstName).text == name }?.type
    }

    /// Whether a `#if` lies between the node and the type that it is a member of.
    var isConditionalMember: Bool {
        ancestors.prefix { !$0.is(MemberBlockSyntax.self) }.contains { $0.is(IfConfigDeclSyntax.self) }
    }
}

extension TokenSyntax {
    /// The text without backticks.
    var name: String { text.filter { $0 != "`" } }
}

extension DeclGroupSyntax {
    /// The members, in every branch of every `#if`.
    var members: [DeclSyntax] { Self.flattened(memberBlock.members) }

    var inheritedTypes: [TypeSyntax] { inheritanceClause?.inheritedTypes.map(\.type) ?? [] }

    private static func flattened(_ items: MemberBlockItemListSyntax) -> [DeclSyntax] {
        items.flatMap { item in
            item.decl.as(IfConfigDeclSyntax.self)?.clauses.flatMap { clause in
                clause.elements?.as(MemberBlockItemListSyntax.self).map(flattened) ?? []
            } ?? [item.decl]
        }
    }
}

extension DeclSyntax {
    /// The names that a function or a variable declaration introduces.
    var declaredNames: [String] {
        self.as(FunctionDeclSyntax.self).map { [$0.name.name] }
            ?? self.as(VariableDeclSyntax.self)?.bindings.compactMap(\.name) ?? []
    }

    /// That of a function or an initializer.
    var signature: FunctionSignatureSyntax? {
        self.as(FunctionDeclSyntax.self)?.signature ?? self.as(InitializerDeclSyntax.self)?.signature
    }

    var isOverride: Bool { modifier(.override) != nil }
}

extension InitializerDeclSyntax {
    var labels: [String] { signature.parameterClause.parameters.map(\.firstName.text) }

    /// Whether it overrides a designated initializer that `Object` had before RealmSwift gained `@Persisted`.
    var overridesRetiredInitializer: Bool {
        switch labels {
        case ["realm", "schema"], ["value", "schema"]: signature.words.contains { $0.hasPrefix("RLM") }
        case ["value"]:
            modifier(.override) != nil
                && ["Any", "AnyObject"].contains(signature.parameterClause.parameters.first?.type.trimmedDescription)
        default: false
        }
    }
}

extension PatternBindingSyntax {
    var name: String? { pattern.as(IdentifierPatternSyntax.self)?.identifier.name }

    var isComputed: Bool {
        guard let accessors = accessorBlock?.accessors else { return false }
        return accessors.as(AccessorDeclListSyntax.self)?.contains {
            !["willSet", "didSet"].contains($0.accessorSpecifier.text)
        } ?? true
    }
}

extension AttributeSyntax {
    var name: String { attributeName.path?.last ?? attributeName.trimmedDescription }
}

extension DeclSyntaxProtocol {
    /// It does not look inside a `#if`.
    func attribute(_ name: String) -> AttributeSyntax? {
        Syntax(self).asProtocol((any WithAttributesSyntax).self)?.attributes.compactMap { $0.as(AttributeSyntax.self) }
            .first { $0.name == name }
    }

    /// `private(set)` does not count as `private`.
    func modifier(_ keywords: Keyword...) -> DeclModifierSyntax? {
        Syntax(self).asProtocol((any WithModifiersSyntax).self)?.modifiers.first { modifier in
            modifier.detail?.detail.text != "set" && keywords.contains { modifier.name.tokenKind == .keyword($0) }
        }
    }
}

extension TypeSyntax {
    /// Nil if the text is not a type.
    init?(parsing text: String) {
        var parser = Parser(text)
        self = TypeSyntax.parse(from: &parser)
        if hasError { return nil }
    }

    /// The parts of a name such as `RealmSwift.List<Dog>`, without its generic arguments.
    var path: [String]? {
        if let member = self.as(MemberTypeSyntax.self) { return member.baseType.path.map { $0 + [member.name.name] } }
        return self.as(IdentifierTypeSyntax.self).map { [$0.name.name] }
    }

    var genericArguments: [String] {
        let clause =
            self.as(MemberTypeSyntax.self)?.genericArgumentClause
            ?? self.as(IdentifierTypeSyntax.self)?.genericArgumentClause
        return clause?.arguments.map(\.argument.trimmedDescription) ?? []
    }

    /// What an optional type wraps.
    var wrapped: TypeSyntax? {
        if path?.last == "Optional" { return genericArguments.first.flatMap(TypeSyntax.init(parsing:)) }
        return self.as(OptionalTypeSyntax.self)?.wrappedType
            ?? self.as(ImplicitlyUnwrappedOptionalTypeSyntax.self)?.wrappedType
    }
}

extension ExprSyntax {
    /// The parts of an expression that is nothing but names and dots.
    var path: [String]? {
        if let member = self.as(MemberAccessExprSyntax.self) {
            return member.base?.path.map { $0 + [member.declName.baseName.name] }
        }
        return self.as(DeclReferenceExprSyntax.self).map { [$0.baseName.name] }
    }

    var withoutParentheses: ExprSyntax {
        guard let group = self.as(TupleExprSyntax.self)?.elements, group.count == 1 else { return self }
        return group[group.startIndex].expression.withoutParentheses
    }

    /// The name at the end of `a`, `a.b` or `a().b`.
    var lastName: String? {
        (self.as(MemberAccessExprSyntax.self)?.declName ?? self.as(DeclReferenceExprSyntax.self))?.baseName.name
    }
}

extension FunctionCallExprSyntax {
    /// What is called, without a final `.init`. Nil for a bare `.init`.
    var callee: ExprSyntax? {
        calledExpression.as(MemberAccessExprSyntax.self).flatMap { $0.declName.baseName.text == "init" ? $0 : nil }
            .map(\.base) ?? calledExpression
    }

    func argument(_ label: String) -> ExprSyntax? { arguments.first { $0.label?.text == label }?.expression }
}

extension SequenceExprSyntax {
    /// The type in `a as T`, and whether the result is of that very type and not an optional of it.
    var cast: (type: TypeSyntax, isCertain: Bool)? {
        let parts = Array(elements)
        guard parts.count == 3, let cast = parts[1].as(UnresolvedAsExprSyntax.self),
            let type = parts[2].as(TypeExprSyntax.self)
        else { return nil }
        return (type.type, cast.questionOrExclamationMark?.text != "?")
    }

    /// The two sides of `a = b`. The right one has as many parts as its operators make.
    var assignment: (target: ExprSyntax, value: [ExprSyntax])? {
        let parts = Array(elements)
        guard parts.count > 2, parts[1].is(AssignmentExprSyntax.self) else { return nil }
        return (parts[0].as(TryExprSyntax.self)?.expression ?? parts[0], Array(parts[2...]))
    }
}
