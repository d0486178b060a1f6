import SwiftSyntax
import SwiftSyntaxBuilder
import SwiftSyntaxMacros

/// `@Model`: moves a class's stored properties into its state, and describes them to the library.
struct ModelMacro: MemberMacro, MemberAttributeMacro, ExtensionMacro {
    static func expansion(
        of node: AttributeSyntax, providingMembersOf declaration: some DeclGroupSyntax,
        conformingTo protocols: [TypeSyntax], in context: some MacroExpansionContext
    ) -> [DeclSyntax] {
        guard let model = modelClass(declaration) else {
            context.refuse(node, "@Model applies only to a class that is not generic; declare this as such a class")
            return []
        }
        check(model, in: context)
        let name = model.name.text
        let access = model.witnessAccess
        let properties = properties(of: model).filter(\.isManaged).map { $0.description(in: name) }
        let statements = (properties + constraints(of: model, named: name)).map { "        $0.add(\($0))\n" }
        let description = """
            ObjectDBModels._ModelClass(\(name).self) {
            \(statements.isEmpty ? "_ in" : statements.joined())}
            """
        // Only the compiler knows whether the first inherited type is a model.
        let isSubclass = !protocols.contains { $0.trimmedDescription.hasSuffix("_RootModel") }
        if isSubclass, !model.callsSuperInit {
            context.refuse(
                model.name, "the initializers of the @Model subclass '\(name)' must call super.init explicitly")
        }
        var members: [String] = []
        if model.has("final"), !isSubclass {
            members.append("\(access)nonisolated static let _modelClass = \(description)")
        } else {
            let modifiers = (model.has("open") ? "open " : access) + (isSubclass ? "override " : "")
            members.append("private nonisolated static let _declaredClass = \(description)")
            members.append(
                "\(modifiers)nonisolated class var _modelClass: ObjectDBModels._ModelClass { _declaredClass }")
        }
        let own = model.has("final") && !isSubclass ? "\(name)._modelClass" : "\(name)._declaredClass"
        if !isSubclass { members.append("\(access)final let _modelState: ObjectDBModels._ModelState = .init(\(own))") }
        var blank = ""
        if model.callsSuperInit {
            members.append("private final let _ownValues = ObjectDBModels._OwnValues(\(own))")
            // An init accessor of a subclass has to initialize something.
            members.append("private final var _hasOwnValue: Void = ()")
            blank = "super.init(\(isSubclass ? "_blank: _blank" : ""))\n_ownValues.join(self, asDefaults: true)"
        }
        members.append("\(access)required init(_blank: ObjectDBModels._Blank) {\n\(blank)\n}")
        return members.map { "\(raw: $0)" }
    }

    static func expansion(
        of node: AttributeSyntax, attachedTo declaration: some DeclGroupSyntax,
        providingAttributesFor member: some DeclSyntaxProtocol, in context: some MacroExpansionContext
    ) -> [AttributeSyntax] {
        guard let model = modelClass(declaration) else { return [] }
        if member.is(InitializerDeclSyntax.self), model.callsSuperInit, member.hasSuperInit { return ["@_Joining"] }
        guard let property = StoredProperty(member),
            let slot = properties(of: model).filter(\.isManaged).firstIndex(where: { $0.name == property.name })
        else { return [] }
        return [model.callsSuperInit ? "@_Stored(own: \(raw: slot))" : "@_Stored(\(raw: slot))"]
    }

    static func expansion(
        of node: AttributeSyntax, attachedTo declaration: some DeclGroupSyntax,
        providingExtensionsOf type: some TypeSyntaxProtocol, conformingTo protocols: [TypeSyntax],
        in context: some MacroExpansionContext
    ) throws -> [ExtensionDeclSyntax] {
        guard modelClass(declaration) != nil else { return [] }
        return try protocols.map { try ExtensionDeclSyntax("extension \(type.trimmed): nonisolated \($0.trimmed) {}") }
    }

    private static func modelClass(_ declaration: some DeclGroupSyntax) -> ClassDeclSyntax? {
        declaration.as(ClassDeclSyntax.self).flatMap { $0.genericParameterClause == nil ? $0 : nil }
    }

    private static func properties(of model: ClassDeclSyntax) -> [StoredProperty] {
        model.memberBlock.members.compactMap { StoredProperty($0.decl) }
    }

    /// The class's `#Unique` and `#Index` declarations.
    private static func constraints(of model: ClassDeclSyntax, named name: String) -> [String] {
        model.memberBlock.members.compactMap { $0.decl.as(MacroExpansionDeclSyntax.self) }
            .filter { ["Unique", "Index"].contains($0.macroName.text) }
            .map { ".\($0.macroName.text.lowercased())(on: \(name).self, \($0.arguments.trimmedDescription))" }
    }

    private static func check(_ model: ClassDeclSyntax, in context: some MacroExpansionContext) {
        if !model.memberBlock.members.contains(where: { $0.decl.is(InitializerDeclSyntax.self) }) {
            context.refuse(model.name, "@Model requires an initializer; add one to '\(model.name.text)'")
        }
        for property in properties(of: model) {
            if let fault = property.fault {
                context.refuse(property.binding, fault)
            } else if property.isManaged, let observers = property.binding.accessorBlock {
                context.warn(
                    observers,
                    "willSet and didSet do not run on '\(property.name)', which @Model stores; "
                        + "move the code to a method or a computed property")
            }
        }
        for block in model.memberBlock.members.compactMap({ $0.decl.as(IfConfigDeclSyntax.self) }) {
            let members = block.clauses.flatMap {
                $0.elements?.as(MemberBlockItemListSyntax.self) ?? []
            }
            for property in members.compactMap({ StoredProperty($0.decl) }) where !property.isTransient {
                context.refuse(
                    property.binding,
                    "@Model cannot store '\(property.name)' inside #if; move it out, or mark it @Transient")
            }
        }
    }
}
