import SwiftSyntax

/// A subclass of `Object` or `EmbeddedObject`, and what Realm stores for it.
///
/// Realm reads each class of a hierarchy by itself. So whether a property is ignored or indexed depends on the hooks
/// that the class which declares it has or inherits, and only the primary key is a subclass's to choose.
final class Model {
    let type: TypeDeclaration
    let parent: Model?
    let requirements: Requirements
    private(set) var hooks: [Hook] = []
    private(set) var properties: [Property] = []
    /// The properties that are stored by the old rules, and how each is to be declared.
    private(set) var conversions: [Conversion] = []
    /// One `@Persisted` makes Realm pass over every other property. So a class is converted whole, or not at all.
    private(set) var isConvertible: Bool = true

    init(type: TypeDeclaration, parent: Model?, project: Project) {
        self.type = type
        self.parent = parent
        requirements = Requirements(of: type, in: project)
    }

    var ancestors: [Model] { parent?.lineage ?? [] }

    var lineage: [Model] { Array(sequence(first: self, next: \.parent)) }

    var hasObjCMembers: Bool { lineage.contains { $0.type.group?.attribute("objcMembers") != nil } }

    /// What the hook that the class has or inherits returns. Nil if that cannot be told.
    func names(from kind: Hook.Kind) -> [String]? { hook(kind).map(\.names) ?? [] }

    /// Whether the class declares a property that is stored once it has been converted.
    func stores(_ name: String) -> Bool {
        conversions.contains { $0.property.name == name } || properties.contains { $0.isPersisted && $0.name == name }
    }

    /// Decides on each property, and notes what stands in the way. The superclass must have been studied.
    func study(among models: Models) {
        hooks = type.members.compactMap { Hook($0, of: self, among: models) }
        properties = (type.group?.members ?? []).flatMap { Property.all(in: type.source.with($0), among: models) }
        isConvertible = type.file.isSound

        let ignored = names(from: .ignoredProperties) ?? []
        let verdicts: [(property: Property, verdict: Property.Verdict)] =
            properties.filter { !$0.isPersisted && !ignored.contains($0.name) }
            .map { ($0, verdict(on: $0)) }
        for (property, verdict) in verdicts {
            switch verdict {
            case .notStored: continue
            case .unclear(let reason): refuse(at: type.source.with(property.binding), reason)
            case .stored:
                do {
                    conversions.append(try Conversion(property, among: models))
                } catch {
                    refuse(at: type.source.with(property.binding), error.reason)
                }
            }
        }
        checkSurroundings(ignoring: ignored)
        guard isConvertible else { return }
        for case (let property, .notStored(let warning?)) in verdicts { property.note(.warning, warning) }
    }

    private func hook(_ kind: Hook.Kind) -> Hook? { hooks.first { $0.kind == kind } ?? parent?.hook(kind) }

    private func verdict(on property: Property) -> Property.Verdict {
        let verdict = property.verdict(inObjCMembers: hasObjCMembers, requirements: requirements)
        let persisted = properties.filter(\.isPersisted)
        guard !persisted.isEmpty else { return verdict }
        if case .notStored = verdict, property.isDynamic || property.type.isContainer { return verdict }
        guard property.isMarkedObjC || property.isDynamic || property.type.isContainer else { return .notStored() }
        if persisted.allSatisfy(\.declaration.isConditionalMember) {
            return .unclear("'\(property.name)' is in the old style, and @Persisted is used under #if. Keep one style")
        }
        return property.neverStored("its class uses @Persisted")
    }

    private func checkSurroundings(ignoring ignored: [String]) {
        if let blocked = ancestors.last(where: { !$0.isConvertible }) {
            if !conversions.isEmpty { refuse(at: type.source, "Mend its superclass '\(blocked.type.name)'") }
            isConvertible = false
            return
        }
        guard !properties.contains(where: \.isPersisted) else { return }

        // Swift 3 inferred @objc from dynamic, and so does a superclass that has lost its @objcMembers since.
        if !hasObjCMembers, !properties.contains(where: \.isMarkedObjC),
            let property = properties.first(where: {
                $0.isDynamic && !$0.isConstant && !$0.type.isContainer && !ignored.contains($0.name)
                    && !requirements.names.contains($0.name)
            })
        {
            refuse(
                at: type.source.with(property.binding),
                "'\(property.name)' is dynamic but not @objc. Mark the class @objcMembers if such properties are "
                    + "stored, or else remove dynamic")
        }
        for property in conversions.map(\.property) where type.declares("_" + property.name) {
            refuse(
                at: type.source.with(property.binding),
                "@Persisted needs the name '_\(property.name)' for itself. Rename that member")
        }
        for kind in [Hook.Kind.ignoredProperties, .indexedProperties] where !conversions.isEmpty {
            guard let hook = hook(kind), hook.names == nil else { continue }
            refuse(
                at: hook.source.file.isSound ? hook.source.with(DeclSyntax(hook.source.node)) : type.source,
                hook.source.file.isSound
                    ? "What \(kind)() returns cannot be worked out. Return an array of string literals, outside any #if"
                    : "Its \(kind)() is in a file with an error. Mend that")
        }
    }

    private func refuse(at place: Located<some SyntaxProtocol>, _ reason: String) {
        isConvertible = false
        place.note(.error, "The class '\(type.name)' was left as it is. \(reason), and run again.")
    }
}
