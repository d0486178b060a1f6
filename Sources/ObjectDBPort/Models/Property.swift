import SwiftSyntax

/// An instance property with storage of its own, in the body of a model class.
struct Property {
    /// What Realm's old rules make of a property.
    enum Verdict {
        case stored
        /// With a warning, if it looks as if it were meant to be stored.
        case notStored(warning: String? = nil)
        /// It cannot be told, or Realm would refuse the class.
        case unclear(String)
    }

    let name: String
    let file: SourceFile
    let declaration: VariableDeclSyntax
    let binding: PatternBindingSyntax
    /// In `var a, b: Int`, `a` has it from `b`.
    let annotation: TypeSyntax?
    let type: ValueType

    static func all(in member: Located<DeclSyntax>, among models: Models) -> [Property] {
        guard let declaration = member.node.as(VariableDeclSyntax.self),
            declaration.modifier(.static, .class, .override) == nil
        else { return [] }
        // A syntax collection's own `filter` would make a new tree, with other positions.
        return Array(declaration.bindings).filter { !$0.isComputed }.map { binding in
            let annotation = declaration.bindings.drop { $0 != binding }
                .first { $0.typeAnnotation != nil || $0.initializer != nil }?.typeAnnotation?.type
            return Property(
                name: binding.name ?? binding.pattern.trimmedDescription, file: member.file, declaration: declaration,
                binding: binding, annotation: annotation,
                type: TypeReader(models: models, place: member)
                    .type(annotated: annotation, value: binding.initializer?.value))
        }
    }

    var value: ExprSyntax? { binding.initializer?.value }

    var call: FunctionCallExprSyntax? { value?.as(FunctionCallExprSyntax.self) }

    var isConstant: Bool { declaration.bindingSpecifier.text == "let" }

    var isDynamic: Bool { declaration.modifier(.dynamic) != nil }

    var isMarkedObjC: Bool {
        ["objc", "IBInspectable", "IBOutlet", "GKInspectable", "NSManaged"].contains {
            declaration.attribute($0) != nil
        }
    }

    var isPersisted: Bool { declaration.attribute("Persisted") != nil }

    func note(_ severity: Finding.Severity, _ message: String) { file.note(severity, at: binding, message) }

    /// Realm stored each collection and box, and each variable that Objective-C could see and set, `dynamic` or not.
    /// - Parameter inObjCMembers: Whether the class has or inherits `@objcMembers`.
    func verdict(inObjCMembers: Bool, requirements: Requirements) -> Verdict {
        let verdict = verdictByType(inObjCMembers: inObjCMembers, requirements: requirements)
        if declaration.attributes.contains(where: { $0.is(IfConfigDeclSyntax.self) }) {
            return .unclear("'\(name)' has attributes under #if. Put the whole declaration under it")
        }
        guard case .stored = verdict else { return verdict }
        if binding.name == nil { return .unclear("\(name) is a tuple. Declare each property by itself") }
        if declaration.attribute("objc")?.arguments != nil {
            return .unclear("'\(name)' has another name in Objective-C. Remove that, or list it in ignoredProperties()")
        }
        let attributes = declaration.attributes.compactMap { $0.as(AttributeSyntax.self)?.name }
        if let other = attributes.first(where: { $0.first?.isUppercase == true && $0 != "MainActor" }) {
            return .unclear("'\(name)' has @\(other). Remove that, or list it in ignoredProperties()")
        }
        return verdict
    }

    private func verdictByType(inObjCMembers: Bool, requirements: Requirements) -> Verdict {
        if declaration.modifier(.lazy) != nil { return .notStored() }
        if case .doubtful = type.kind {
            return .unclear(
                "'\(name)' may be one of Realm's collections. State its type, as in RealmSwift.List<Dog>, or list it "
                    + "in ignoredProperties()")
        }
        if type.isContainer {
            return type.isOptional ? neverStored("a collection or a box cannot be optional") : .stored
        }
        if isConstant { return .notStored() }

        let canBeInferred =
            declaration.attribute("nonobjc") == nil && declaration.modifier(.private, .fileprivate) == nil
        let isMarkedObjC = isMarkedObjC || canBeInferred && requirements.names.contains(name)
        guard isMarkedObjC || canBeInferred && inObjCMembers else {
            if canBeInferred, type.suitsObjectiveC, let source = requirements.unknownProtocol {
                return verdict(ifRequiredBy: source)
            }
            return isDynamic ? neverStored("it is not visible to Objective-C") : .notStored()
        }
        switch (type.kind, type.isOptional) {
        case (.number, false), (.objcEnum, false), (.scalar, _), (.bridged, _), (.link, true): return .stored
        case (.unknown, _):
            if isMarkedObjC || isDynamic { return .stored }
            return .unclear("The type of '\(name)' decides whether Realm stores it. Mark it dynamic if so, or @nonobjc")
        case (.cgFloat, false):
            return .unclear("'\(name)' is a CGFloat, which Realm stored as a Double. Make it a Double")
        case (.link, false): return .unclear("'\(name)' is a link, which must be optional")
        default:
            if isMarkedObjC {
                return .unclear(
                    "Realm cannot store the type of '\(name)'. Change it, or list it in ignoredProperties()")
            }
            return isDynamic ? neverStored("an old model cannot store its type") : .notStored()
        }
    }

    private func verdict(ifRequiredBy source: String) -> Verdict {
        let doubt = "Realm stored '\(name)' if '\(source)', which is not among the files, is @objc and asks for it."
        return isDynamic || source.hasObjectiveCPrefix
            ? .unclear("\(doubt) Mark the property @objc if so, or else @nonobjc")
            : .notStored(warning: "\(doubt) If so, add @Persisted.")
    }

    func neverStored(_ reason: String) -> Verdict {
        .notStored(
            warning: "Realm did not store '\(name)', since \(reason), and it stays so. To store it, add @Persisted "
                + "and raise the schema version.")
    }
}
