import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// `@_Joining`: has an initializer hand its class's values to the model's state, as soon as `super.init` has made that.
struct JoiningMacro: BodyMacro {
    private final class Rewriter: SyntaxRewriter {
        override func visit(_ items: CodeBlockItemListSyntax) -> CodeBlockItemListSyntax {
            CodeBlockItemListSyntax(
                super.visit(items).flatMap { item -> [CodeBlockItemSyntax] in
                    let words = item.tokens(viewMode: .sourceAccurate).map(\.text).drop {
                        ["try", "!", "await"].contains($0)
                    }
                    return words.starts(with: ["super", ".", "init"]) ? [item, "\n_ownValues.join(self)"] : [item]
                })
        }

        /// The initializers of a local type are its own.
        override func visit(_ node: ClassDeclSyntax) -> DeclSyntax { DeclSyntax(node) }
    }

    static func expansion(
        of node: AttributeSyntax, providingBodyFor declaration: some DeclSyntaxProtocol & WithOptionalCodeBlockSyntax,
        in context: some MacroExpansionContext
    ) -> [CodeBlockItemSyntax] {
        declaration.body.map { Array(Rewriter().visit($0.statements)) } ?? []
    }
}

extension SyntaxProtocol {
    /// Whether `super.init` is written anywhere in it.
    var hasSuperInit: Bool {
        let words = tokens(viewMode: .sourceAccurate).map(\.text)
        return words.indices.contains { words[$0...].starts(with: ["super", ".", "init"]) }
    }
}

extension ClassDeclSyntax {
    /// Whether the class may be a subclass of a model, as far as a macro on one of its members can tell.
    var callsSuperInit: Bool {
        guard let first = inheritanceClause?.inheritedTypes.first, first.type.trimmedDescription != "NSObject" else {
            return false
        }
        return memberBlock.members.contains { $0.decl.is(InitializerDeclSyntax.self) && $0.hasSuperInit }
    }

    func has(_ modifier: String) -> Bool { modifiers.contains { $0.name.text == modifier } }
}
