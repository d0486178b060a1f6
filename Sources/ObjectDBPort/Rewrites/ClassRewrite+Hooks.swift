import SwiftSyntax

// A hook goes only when attributes say all that it said. One that stays does no harm: both libraries honour
// `primaryKey()`, and neither consults the other two for a class that uses `@Persisted`.

extension ClassRewrite {
    /// The primary key, if an attribute can stand for the hook.
    ///
    /// It cannot if a subclass chooses another key, or if the app asks `primaryKey()`, which would then return nil.
    var primaryKeyForAttribute: String? {
        guard let name = model.hooks.first(where: { $0.kind == .primaryKey })?.names?.first,
            model.conversions.contains(where: { $0.property.name == name && $0.property.type.canBeKey }),
            model.parent.map({ $0.names(from: .primaryKey) == [] }) ?? true,
            models.subclasses(of: model).allSatisfy({ $0.names(from: .primaryKey) == [name] }),
            !isCalled(.primaryKey)
        else { return nil }
        return name
    }

    func removeHooks() {
        let spent = model.hooks.filter(isSpent)
        for hook in spent {
            // An extension that held nothing but hooks goes with them.
            let owner = hook.source.node.enclosingGroup?.as(ExtensionDeclSyntax.self)
            if let owner: ExtensionDeclSyntax, owner.inheritanceClause == nil,
                owner.members.allSatisfy({ member in spent.contains { $0.source.node.id == member.id } })
            {
                if !hook.source.file.edits.covers(owner) { hook.source.file.edits.remove(owner) }
            } else if let item = hook.source.node.parent {
                hook.source.file.edits.remove(item)
            }
        }
        for hook in model.hooks where hook.kind != .primaryKey { warnOfInheritedProperties(in: hook) }
    }

    private func isSpent(_ hook: Hook) -> Bool {
        if hook.kind == .primaryKey { return primaryKeyForAttribute != nil }
        guard let names = hook.names, !model.conversions.isEmpty, !isCalled(hook.kind) else { return false }
        // Without it, an ignored collection would look like one that was overlooked.
        if hook.kind == .ignoredProperties,
            model.properties.contains(where: { $0.type.isContainer && names.contains($0.name) })
        {
            return false
        }
        // Any other name may be meant for a subclass, perhaps one that is not among the files.
        let inherited = model.parent?.names(from: hook.kind) ?? []
        return names.allSatisfy { model.type.declares($0) || inherited.contains($0) }
    }

    private func warnOfInheritedProperties(in hook: Hook) {
        for name in hook.names ?? [] {
            guard let owner = model.ancestors.first(where: { $0.stores(name) }), !owner.conversions.isEmpty,
                owner.names(from: hook.kind)?.contains(name) != true
            else { continue }
            let advice =
                hook.kind == .indexedProperties
                ? "Use @Persisted(indexed: true) there to index it." : "It is stored. Move it if it should not be."
            hook.source.note(
                .warning, "\(hook.kind)() has no effect on '\(name)', which '\(owner.type.name)' declares. \(advice)")
        }
    }

    private func isCalled(_ kind: Hook.Kind) -> Bool { models.project.called.contains(kind.rawValue) }
}
