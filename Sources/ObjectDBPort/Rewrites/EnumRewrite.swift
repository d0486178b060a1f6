import SwiftSyntax

/// Makes `PersistableEnum`s of the enums that old models store.
struct EnumRewrite {
    let models: Models

    func apply() {
        let stored = models.all.filter(\.isConvertible).flatMap(\.conversions).compactMap {
            if case .objcEnum(let type) = $0.property.type.kind { type } else { nil }
        }
        var converted: [TypeDeclaration] = []
        for type in models.project.types where type.source.node.is(EnumDeclSyntax.self) {
            guard type.inherits("RealmEnum", "PersistableEnum") || stored.contains(where: { $0 === type }) else {
                continue
            }
            conform(type)
            converted.append(type)
        }
        let needed = namesThatObjectiveCSees
        for type in converted where !needed.contains(type.name) {
            if let attribute = type.group?.attribute("objc") { type.file.edits.remove(attribute) }
        }
        for source in models.project.extensions where source.node.inheritedTypes.contains(where: \.isRealmEnum) {
            guard case .foreign = models.project.meaning(of: source.with(source.node.extendedType)) else { continue }
            source.note(
                .warning, "The enum is not among the files. Make it a PersistableEnum, and give it allCases.",
                blocker: "an enum")
        }
    }

    private func conform(_ type: TypeDeclaration) {
        guard !type.inherits("PersistableEnum") else { return }
        let cases = type.members.filter { $0.node.is(EnumCaseDeclSyntax.self) }
        if cases.contains(where: { $0.node.attribute("available") != nil }), !type.declares("allCases") {
            type.source.note(
                .warning, "Write allCases for '\(type.name)'. Swift cannot, since a case has @available.",
                blocker: "an enum")
        }
        let old = type.inheritedTypes.first(where: \.node.isRealmEnum)
        // `allCases` is synthesized only in the enum's own file.
        if let old: Located<TypeSyntax>, old.file === type.file,
            let name = old.node.lastToken(viewMode: .sourceAccurate)
        {
            type.file.edits.replace(name, with: "PersistableEnum")
        } else if let last = type.group?.inheritedTypes.last {
            type.file.edits.insert(", PersistableEnum", at: last.range.upperBound)
            type.file.importRealmSwift()
        }
    }

    /// The names in the declarations that are still `@objc` after the port, whose types must be so too.
    private var namesThatObjectiveCSees: Set<String> {
        var names: Set<String> = []
        for source in models.project.declarations.values.joined() {
            let owner = models.enclosingModel(of: source)
            let attributes = [
                source.node.attribute("objc"),
                source.node.enclosingGroup?.attribute("objcMembers"),
                source.node.enclosingGroup.flatMap {
                    $0.is(ClassDeclSyntax.self) || $0.is(EnumDeclSyntax.self) ? nil : $0.attribute("objc")
                },
            ]
            let isSeen = attributes.contains { $0.map { !source.file.edits.covers($0) } ?? false }
            guard isSeen || owner?.isConvertible == false else { continue }
            names.formUnion(source.node.as(FunctionDeclSyntax.self)?.signature.words ?? source.node.words)
        }
        return names
    }
}

extension TypeSyntax {
    fileprivate var isRealmEnum: Bool { foreignName == "RealmEnum" }
}
