import SwiftSyntax

/// A node, and the file that it is in.
struct Located<Node: SyntaxProtocol> {
    let node: Node
    let file: SourceFile

    init(_ node: Node, in file: SourceFile) {
        self.node = node
        self.file = file
    }

    /// Another node, as seen from the same file.
    func with<Other: SyntaxProtocol>(_ other: Other) -> Located<Other> { Located<Other>(other, in: file) }

    func note(_ severity: Finding.Severity, _ message: String, blocker: String? = nil) {
        file.note(severity, at: node, message, blocker: blocker)
    }
}

/// A type or a type alias that the sources declare.
final class TypeDeclaration {
    let name: String
    let source: Located<DeclSyntax>
    let isPrivate: Bool
    var extensions: [Located<ExtensionDeclSyntax>] = []

    /// Nil if the declaration is of something else.
    init?(_ source: Located<DeclSyntax>) {
        guard source.node.isProtocol((any DeclGroupSyntax).self) || source.node.is(TypeAliasDeclSyntax.self),
            let named = source.node.asProtocol((any NamedDeclSyntax).self)
        else { return nil }
        name = named.name.name
        self.source = source
        isPrivate = source.node.modifier(.private, .fileprivate) != nil
    }

    var file: SourceFile { source.file }

    /// Nil for an alias.
    var group: (any DeclGroupSyntax)? { source.node.asProtocol((any DeclGroupSyntax).self) }

    /// Those of its extensions too.
    var members: [Located<DeclSyntax>] {
        (group?.members.map(source.with) ?? []) + extensions.flatMap { $0.node.members.map($0.with) }
    }

    /// Those that its extensions add too.
    var inheritedTypes: [Located<TypeSyntax>] {
        (group?.inheritedTypes.map(source.with) ?? []) + extensions.flatMap { $0.node.inheritedTypes.map($0.with) }
    }

    var cases: [EnumCaseElementSyntax] { members.flatMap { $0.node.as(EnumCaseDeclSyntax.self)?.elements ?? [] } }

    func inherits(_ names: String...) -> Bool { inheritedTypes.contains { names.contains($0.node.path?.last ?? "") } }

    func declares(_ member: String) -> Bool { members.contains { $0.node.declaredNames.contains(member) } }
}
