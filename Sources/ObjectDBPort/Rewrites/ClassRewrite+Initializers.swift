import SwiftSyntax

extension ClassRewrite {
    /// A `@Persisted` property goes through `self`, so an initializer can use it only after `super.init`.
    func rewriteInitializers() {
        let converted: Set<String> = Set(model.conversions.map(\.property.name))
        for initializer in model.type.group?.members.compactMap({ $0.as(InitializerDeclSyntax.self) }) ?? [] {
            guard initializer.modifier(.convenience) == nil, let body: CodeBlockSyntax = initializer.body,
                let first: CodeBlockItemSyntax = body.statements.first
            else { continue }
            let call: CodeBlockItemSyntax? = body.statements.first { statement in
                statement.descendants(FunctionCallExprSyntax.self).contains {
                    $0.callee?.is(SuperExprSyntax.self) == true
                }
            }
            guard
                body.statements.prefix(while: { $0 != call }).contains(where: { !$0.words.isDisjoint(with: converted) })
            else { continue }

            guard call.map({ $0.item.trimmedDescription == "super.init()" }) ?? true, !needsValuesBeforeSuper else {
                let advice: String = "A @Persisted property cannot be used before super.init. Move such lines below it."
                file.note(.warning, at: initializer, advice)
                continue
            }
            let text: SourceText = file.edits.text
            let start: Int = first.range.lowerBound
            if text.startsLine(start) {
                file.edits.insert(
                    text.indentedNewline(at: start) + "super.init()", at: body.leftBrace.endPosition.utf8Offset)
            } else {
                file.edits.insert("super.init(); ", at: start)
            }
            if let call: CodeBlockItemSyntax { file.edits.remove(call) }
        }
    }

    /// Whether a property that stays as it is has no initial value.
    private var needsValuesBeforeSuper: Bool {
        model.properties.contains { property in
            !model.stores(property.name) && property.value == nil
                && (property.isConstant || property.annotation?.wrapped == nil)
        }
    }
}
