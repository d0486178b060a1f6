import SwiftSyntax

/// The members of models that code elsewhere finds changed after the port. Each table has their classes by name.
struct ChangedMembers {
    /// Collections and boxes that could be assigned. They were references, which an assignment shared.
    private(set) var containers: [String: [Model]] = [:]
    /// Properties that are `@Persisted` now, and that Objective-C saw before.
    private(set) var stored: [String: [Model]] = [:]
    /// Properties that Objective-C saw, and that are not stored. They can no longer be found by name.
    private(set) var hiddenProperties: [String: [Model]] = [:]
    private(set) var hiddenMethods: [String: [Model]] = [:]

    init(models: Models) {
        for model in models.all where model.isConvertible {
            for property in model.conversions.map(\.property) {
                if !property.type.isContainer {
                    stored[property.name, default: []].append(model)
                } else if !property.isConstant || property.value == nil {
                    containers[property.name, default: []].append(model)
                }
            }
            for member in model.type.members.map(\.node) where Self.wasVisible(member, of: model) {
                addHidden(member, of: model)
            }
        }
    }

    private mutating func addHidden(_ member: DeclSyntax, of model: Model) {
        let names = member.declaredNames.filter { !model.stores($0) && Hook.Kind(rawValue: $0) == nil }
        let objectiveCName = member.attribute("objc")?.arguments?.firstToken(viewMode: .sourceAccurate)?.text
        for name in objectiveCName.map({ [$0] }) ?? names {
            if member.is(VariableDeclSyntax.self) {
                hiddenProperties[name, default: []].append(model)
            } else {
                hiddenMethods[name, default: []].append(model)
            }
        }
    }

    private static func wasVisible(_ member: DeclSyntax, of model: Model) -> Bool {
        guard member.modifier(.static, .class, .override) == nil, member.attribute("nonobjc") == nil else {
            return false
        }
        if member.attribute("objc") != nil || member.declaredNames.contains(where: model.requirements.names.contains) {
            return true
        }
        let isInObjCExtension = member.enclosingGroup?.as(ExtensionDeclSyntax.self)?.attribute("objc") != nil
        return (model.hasObjCMembers || isInObjCExtension) && member.modifier(.private, .fileprivate) == nil
    }
}
