import SwiftSyntax

/// What all the files declare, and what a name means at a place in them.
///
/// There is no type checker behind it, and it does not know the modules. Of two types with one name it takes the one
/// in the nearer directory.
final class Project {
    /// What a type's name stands for, once aliases have been followed.
    enum Meaning {
        case declared(TypeDeclaration)
        /// A type from outside the sources, or one without a name, as it was last spelled.
        case foreign(Located<TypeSyntax>)
    }

    /// Aliases and constants that refer to each other in a circle are given up after this many steps.
    static let depthLimit: Int = 32
    /// A name that starts with one of these is never the app's own.
    static let modules: Set<String> = ["RealmSwift", "ObjectDB", "Swift", "Foundation"]

    let files: [SourceFile]
    private(set) var types: [TypeDeclaration] = []
    private(set) var extensions: [Located<ExtensionDeclSyntax>] = []
    /// The functions and variables, by name.
    private(set) var declarations: [String: [Located<DeclSyntax>]] = [:]
    /// The names of the members that some class overrides.
    private(set) var overridden: Set<String> = []
    /// The names of the functions that are called, other than on `super`.
    private(set) var called: Set<String> = []
    /// The names that occur inside a `#selector`.
    private(set) var selectors: [String: [Located<DeclReferenceExprSyntax>]] = [:]
    private var typesByPath: [[String]: [TypeDeclaration]] = [:]
    private var typeNames: Set<String> = []

    init(_ files: [SourceFile]) {
        self.files = files
        for file in files {
            for node in file.tree.descendants(Syntax.self) { record(Located(node, in: file)) }
        }
        for source in extensions {
            guard case .declared(let type) = meaning(of: source.with(source.node.extendedType)) else { continue }
            // A type may be declared in each branch of a `#if`.
            for twin in typesByPath[Self.scope(of: type.source.node) + [type.name]] ?? [] where twin.file === type.file
            {
                twin.extensions.append(source)
            }
        }
    }

    /// Whether the sources have a type, a function or a variable of their own with this name.
    func declares(_ name: String) -> Bool { typeNames.contains(name) || declarations[name] != nil }

    func meaning(of type: Located<TypeSyntax>) -> Meaning { meaning(of: type.node, at: type) }

    /// - Parameter place: Where the type is written, if `type` is not a node of that file.
    func meaning(of type: TypeSyntax, at place: Located<some SyntaxProtocol>, depth: Int = 0) -> Meaning {
        guard depth < Self.depthLimit, let found = type.path.flatMap({ lookUp($0, at: place) }) else {
            return .foreign(place.with(type))
        }
        guard let alias = found.source.node.as(TypeAliasDeclSyntax.self) else { return .declared(found) }
        return meaning(of: alias.initializer.value, at: found.source, depth: depth + 1)
    }

    /// The type of the sources that a dotted name stands for.
    func type(named path: [String], at place: Located<some SyntaxProtocol>) -> TypeDeclaration? {
        if path == ["Self"] { return enclosingType(of: place) }
        guard let type = TypeSyntax(parsing: path.joined(separator: ".")),
            case .declared(let found) = meaning(of: type, at: place)
        else { return nil }
        return found
    }

    func enclosingType(of place: Located<some SyntaxProtocol>) -> TypeDeclaration? {
        guard let group = place.node.enclosingGroup else { return nil }
        guard let extended = group.as(ExtensionDeclSyntax.self)?.extendedType else {
            return typesByPath[Self.scope(of: place.node)]?.first { $0.source.node.id == group.id }
        }
        if case .declared(let type) = meaning(of: place.with(extended)) { return type }
        return nil
    }

    private func record(_ source: Located<Syntax>) {
        if let callee = source.node.as(FunctionCallExprSyntax.self)?.calledExpression {
            let isOnSuper = callee.as(MemberAccessExprSyntax.self)?.base?.is(SuperExprSyntax.self) == true
            if let name = callee.lastName, !isOnSuper { called.insert(name) }
        } else if source.node.as(MacroExpansionExprSyntax.self)?.macroName.text == "selector" {
            for reference in source.node.descendants(DeclReferenceExprSyntax.self) {
                selectors[reference.baseName.name, default: []].append(source.with(reference))
            }
        } else if let node = source.node.as(ExtensionDeclSyntax.self) {
            extensions.append(source.with(node))
        } else if let node = source.node.as(DeclSyntax.self) {
            for name in node.declaredNames { declarations[name, default: []].append(source.with(node)) }
            if node.isOverride { overridden.formUnion(node.declaredNames) }
            guard let type = TypeDeclaration(source.with(node)) else { return }
            types.append(type)
            typeNames.insert(type.name)
            typesByPath[Self.scope(of: node) + [type.name], default: []].append(type)
        }
    }

    /// The type or the alias that a dotted name stands for.
    func lookUp(_ path: [String], at place: Located<some SyntaxProtocol>) -> TypeDeclaration? {
        guard !Self.modules.contains(path[0]) else { return nil }
        let scope = Self.scope(of: place.node)
        var paths: [[String]] = (0...scope.count).reversed().map { scope.prefix($0) + path }
        // What comes first may be the name of the app's own module.
        if !typeNames.contains(path[0]) { paths.append(Array(path.dropFirst())) }
        for path in paths {
            let visible = typesByPath[path]?.filter { !$0.isPrivate || $0.file === place.file } ?? []
            let ranked: [(type: TypeDeclaration, rank: Int)] = visible.map { ($0, $0.file.nearness(to: place.file)) }
            if let nearest = ranked.max(by: { $0.rank < $1.rank })?.type { return nearest }
        }
        return nil
    }

    /// The names of the types around a node, from the outermost.
    private static func scope(of node: some SyntaxProtocol) -> [String] {
        guard let group = node.enclosingGroup else { return [] }
        let own =
            group.as(ExtensionDeclSyntax.self)?.extendedType.path
            ?? Syntax(fromProtocol: group).asProtocol((any NamedDeclSyntax).self).map { [$0.name.name] }
        return scope(of: group) + (own ?? [])
    }
}
