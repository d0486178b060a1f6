import SwiftSyntax

/// The model classes of a project, each with what Realm stored for it.
final class Models {
    /// Where a class's superclasses end.
    enum Root: Equatable {
        case realm
        /// A class from outside the sources, or else a protocol.
        case foreign(String)
        case none
    }

    static let baseClasses: Set<String> = ["Object", "EmbeddedObject", "RealmSwiftObject", "RealmSwiftEmbeddedObject"]

    let project: Project
    /// Each comes after its superclass.
    private(set) var all: [Model] = []
    private var byType: [ObjectIdentifier: Model] = [:]
    private var descendants: [ObjectIdentifier: [Model]] = [:]

    init(_ project: Project) {
        self.project = project
        let lineages = project.types.map(lineage).filter { $0.root == .realm }.map(\.classes)
        for classes in lineages.sorted(by: { $0.count < $1.count }) {
            let model = Model(
                type: classes[0], parent: classes.dropFirst().first.flatMap(model(for:)), project: project)
            all.append(model)
            byType[ObjectIdentifier(model.type)] = model
            for ancestor in model.ancestors { descendants[ObjectIdentifier(ancestor), default: []].append(model) }
        }
        for model in all { model.study(among: self) }
    }

    func model(for type: TypeDeclaration) -> Model? { byType[ObjectIdentifier(type)] }

    func enclosingModel(of place: Located<some SyntaxProtocol>) -> Model? {
        project.enclosingType(of: place).flatMap(model(for:))
    }

    func subclasses(of model: Model) -> [Model] { descendants[ObjectIdentifier(model)] ?? [] }

    /// Whether the type is a model class, or one of the classes that models inherit from.
    func isModel(_ type: Located<TypeSyntax>) -> Bool {
        switch project.meaning(of: type) {
        case .declared(let type): model(for: type) != nil
        case .foreign(let type): type.node.foreignName.map(Self.baseClasses.contains) ?? false
        }
    }

    /// The class and its superclasses in the sources.
    func lineage(of type: TypeDeclaration) -> (classes: [TypeDeclaration], root: Root) {
        var classes: [TypeDeclaration] = []
        var next = type
        while let node = next.source.node.as(ClassDeclSyntax.self),
            !classes.contains(where: { $0 === next })
        {
            classes.append(next)
            switch node.inheritedTypes.first.map({ project.meaning(of: next.source.with($0)) }) {
            case .declared(let parent): next = parent
            case .foreign(let parent):
                let name = parent.node.foreignName ?? parent.node.trimmedDescription
                return (classes, Self.baseClasses.contains(name) ? .realm : .foreign(name))
            case nil: return (classes, .none)
            }
        }
        return (classes, .none)
    }

    /// The string that `#keyPath(...)` makes. Nil if a property on the path may have another name in Objective-C.
    func string(forKeyPath source: Located<MacroExpansionExprSyntax>) -> String? {
        guard source.node.macroName.text == "keyPath", let path = source.node.arguments.first?.expression.path
        else { return nil }
        let start = path.indices.dropFirst().last { project.type(named: Array(path[..<$0]), at: source) != nil } ?? 0
        if start == 0, path.count > 1, isGenericModel(path[0], at: source) { return path[1...].joined(separator: ".") }
        guard let root = project.type(named: start == 0 ? ["Self"] : Array(path[..<start]), at: source)
        else { return nil }
        let isOwn = ([root] + lineage(of: root).classes).contains { $0.declares(path[start]) }
        let keepsNames = path[start...].allSatisfy { name in
            project.declarations[name]?.allSatisfy { $0.node.attribute("objc")?.arguments == nil } ?? false
        }
        let isCertain = model(for: root) == nil ? isOwn && keepsNames : isOwn || start > 0
        return isCertain ? path[start...].joined(separator: ".") : nil
    }

    /// Whether `name` is a generic parameter that must be a model.
    func isGenericModel(_ name: String, at place: Located<some SyntaxProtocol>) -> Bool {
        let scopes = place.node.ancestors + (project.enclosingType(of: place).map { [Syntax($0.source.node)] } ?? [])
        return scopes.flatMap { $0.constraints(on: name) }.contains { constraint in
            let parts = constraint.as(CompositionTypeSyntax.self)?.elements.map(\.type) ?? [constraint]
            return parts.contains { isModel(place.with($0)) }
        }
    }
}

extension TypeSyntax {
    /// The name of a type of Realm, Foundation or Swift, with or without its module.
    var foreignName: String? {
        guard let path: [String], path.count == 1 || (path.count == 2 && Project.modules.contains(path[0])) else {
            return nil
        }
        return path.last
    }
}

extension Syntax {
    /// What this declaration requires of a generic parameter or an associated type.
    fileprivate func constraints(on name: String) -> [TypeSyntax] {
        let generic = asProtocol((any WithGenericParametersSyntax).self)
        let group = asProtocol((any DeclGroupSyntax).self)
        let parameters =
            generic?.genericParameterClause?.parameters.compactMap { $0.name.text == name ? $0.inheritedType : nil }
            ?? []
        let requirements =
            (generic?.genericWhereClause ?? group?.genericWhereClause)?.descendants(ConformanceRequirementSyntax.self)
            .filter { $0.leftType.path == [name] }.map(\.rightType) ?? []
        let associated =
            self.as(ProtocolDeclSyntax.self)?.members.compactMap { $0.as(AssociatedTypeDeclSyntax.self) }
            .filter { $0.name.text == name }.flatMap { $0.inheritanceClause?.inheritedTypes.map(\.type) ?? [] } ?? []
        return parameters + requirements + associated
    }
}
