import SwiftSyntax

extension Project {
    /// What a type lists after its colon, and all that those list in turn: superclasses and protocols alike.
    struct Supertypes {
        var declared: [TypeDeclaration] = []
        /// The names of those from outside the sources.
        var foreign: Set<String> = []
    }

    /// - Parameter throughSuperclasses: Whether what a class has only from its superclass counts too.
    func supertypes(of type: TypeDeclaration, throughSuperclasses: Bool) -> Supertypes {
        var found = Supertypes()
        var pending = type.inheritedTypes
        var visited: Set<SyntaxIdentifier> = []
        while let next = pending.popLast() {
            guard visited.insert(next.node.id).inserted else { continue }
            switch meaning(of: next) {
            case .declared(let type):
                guard throughSuperclasses || !type.source.node.is(ClassDeclSyntax.self) else { continue }
                found.declared.append(type)
                pending += type.inheritedTypes
            case .foreign(let type):
                if let parts = type.node.as(CompositionTypeSyntax.self)?.elements {
                    pending += parts.map { type.with($0.type) }
                } else if let plain = type.node.as(AttributedTypeSyntax.self)?.baseType {
                    pending.append(type.with(plain))
                } else if let name = type.node.path?.last {
                    found.foreign.insert(name)
                }
            }
        }
        return found
    }
}
