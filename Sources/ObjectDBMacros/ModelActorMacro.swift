import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// `@ModelActor`: gives an actor a context, and an executor that serializes its use.
struct ModelActorMacro: MemberMacro, ExtensionMacro {
    static func expansion(
        of node: AttributeSyntax, providingMembersOf declaration: some DeclGroupSyntax,
        conformingTo protocols: [TypeSyntax], in context: some MacroExpansionContext
    ) -> [DeclSyntax] {
        guard declaration.is(ActorDeclSyntax.self) else {
            context.refuse(node, "@ModelActor applies only to an actor; declare this as one")
            return []
        }
        let access = declaration.witnessAccess
        return [
            "\(raw: access)nonisolated let modelExecutor: any ObjectDBModels.ModelExecutor",
            "\(raw: access)nonisolated let modelContainer: ObjectDBModels.ModelContainer",
            """
            \(raw: access)init(modelContainer: ObjectDBModels.ModelContainer) {
                let context = ObjectDBModels.ModelContext(modelContainer)
                self.modelExecutor = ObjectDBModels.DefaultSerialModelExecutor(modelContext: context)
                self.modelContainer = modelContainer
            }
            """,
        ]
    }

    static func expansion(
        of node: AttributeSyntax, attachedTo declaration: some DeclGroupSyntax,
        providingExtensionsOf type: some TypeSyntaxProtocol, conformingTo protocols: [TypeSyntax],
        in context: some MacroExpansionContext
    ) throws -> [ExtensionDeclSyntax] {
        guard declaration.is(ActorDeclSyntax.self), !protocols.isEmpty else { return [] }
        return [try ExtensionDeclSyntax("extension \(type.trimmed): ObjectDBModels.ModelActor {}")]
    }
}
