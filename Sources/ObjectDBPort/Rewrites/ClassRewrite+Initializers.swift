import SwiftSyntax

extension ClassRewrite {
    func rewriteInitializers() {
        for initializer in model.initializers {
            if initializer.overridesRetiredInitializer {
                // One that does more is an obstacle.
                if initializer.isBoilerplate, let item = initializer.parent { file.edits.remove(item) }
            } else {
                markAsOverride(initializer)
                callSuperFirst(in: initializer)
            }
        }
        warnOfMissingOverrides()
    }

    /// On Linux `init(value:)` is required. A class with designated initializers inherits it only if it also has all
    /// those of its superclass.
    private func warnOfMissingOverrides() {
        guard !model.designatedLabels.isEmpty else { return }
        let inherited = model.ancestors.map(\.designatedLabels).first { !$0.isEmpty } ?? [[]]
        for labels in inherited where !model.initializers.contains(where: { $0.labels == labels }) {
            model.type.source.note(
                .warning,
                "On Linux '\(model.type.name)' must override init(\(labels.map { $0 + ":" }.joined())), or have only "
                    + "convenience initializers.", blocker: "an initializer")
        }
    }

    /// `Object`'s `init()` used to be required, which implied `override`.
    private func markAsOverride(_ initializer: InitializerDeclSyntax) {
        guard initializer.isRequiredAndPlain, initializer.modifier(.override) == nil,
            !model.ancestors.flatMap(\.initializers).contains(where: \.isRequiredAndPlain)
        else { return }
        file.edits.insert("override ", at: initializer.initKeyword.range.lowerBound)
    }

    /// A `@Persisted` property goes through `self`, so an initializer can use it only after `super.init`.
    private func callSuperFirst(in initializer: InitializerDeclSyntax) {
        guard initializer.modifier(.convenience) == nil, let body = initializer.body,
            let first = body.statements.first
        else { return }
        let converted = Set(model.conversions.map(\.property.name))
        let call = body.statements.first { statement in
            statement.descendants(FunctionCallExprSyntax.self).contains { $0.callee?.is(SuperExprSyntax.self) == true }
        }
        guard body.statements.prefix(while: { $0 != call }).contains(where: { !$0.words.isDisjoint(with: converted) })
        else { return }

        guard call.map({ $0.item.trimmedDescription == "super.init()" }) ?? true, !needsValuesBeforeSuper else {
            let advice = "A @Persisted property cannot be used before super.init. Move such lines below it."
            return file.note(.warning, at: initializer, advice, blocker: "an initializer")
        }
        let text = file.edits.text
        let start = first.range.lowerBound
        if text.startsLine(start) {
            file.edits.insert(
                text.indentedNewline(at: start) + "super.init()", at: body.leftBrace.endPosition.utf8Offset)
        } else {
            file.edits.insert("super.init(); ", at: start)
        }
        if let call: CodeBlockItemSyntax { file.edits.remove(call) }
    }

    /// Whether a property that stays as it is has no initial value.
    private var needsValuesBeforeSuper: Bool {
        model.properties.contains { property in
            !model.stores(property.name) && property.value == nil
                && (property.isConstant || property.annotation?.wrapped == nil)
        }
    }
}

extension Model {
    fileprivate var initializers: [InitializerDeclSyntax] {
        type.group?.members.compactMap { $0.as(InitializerDeclSyntax.self) } ?? []
    }

    fileprivate var designatedLabels: [[String]] {
        initializers.filter { $0.modifier(.convenience) == nil && !$0.overridesRetiredInitializer }.map(\.labels)
    }
}

extension InitializerDeclSyntax {
    fileprivate var isRequiredAndPlain: Bool { labels.isEmpty && modifier(.required) != nil }

    /// Whether it only passes its arguments to `super`, or traps as Xcode's stub does.
    fileprivate var isBoilerplate: Bool {
        let names = signature.parameterClause.parameters.map { ($0.secondName ?? $0.firstName).text }
        return body?.statements.allSatisfy { statement in
            guard let call = statement.item.as(FunctionCallExprSyntax.self) else { return false }
            return call.callee?.path == ["fatalError"]
                || call.callee?.is(SuperExprSyntax.self) == true
                    && call.arguments.map(\.expression.trimmedDescription) == names
        } ?? false
    }
}
