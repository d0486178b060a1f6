import ObjectDBCore

// Changes to the objects in memory. Relationships keep their inverses here at once, and the engine does at the save.

extension PersistentModel {
    /// Changes one slot, and tells observers and the context. Every edit goes through here.
    func change(_ property: Property, _ edit: (inout Slot) -> Void) {
        let state: _ModelState = state
        func apply() {
            state.refresh()
            if property.isRelationship { state.slots[property.slot] = state.contents(of: property) }
            state.context?.willChange(property, of: self)
            edit(&state.slots[property.slot])
        }
        if let signals: Signals = state.signals.load() { signals.change(property.signal, apply) } else { apply() }
        state.context?.didChange(state.type)
    }

    /// Makes a relationship hold `models`, each once and none that is deleted, and makes its inverse agree.
    func relate(_ property: Property, to models: [AnyModel]) {
        state.type.resolve()
        var wanted: Set<ObjectIdentifier> = []
        let targets: [AnyModel] = models.map { $0.canonical }
            .filter { !$0.state.isDeleted && wanted.insert(ObjectIdentifier($0)).inserted }
        if !state.isDeleted,
            let context: ModelContext = state.context ?? targets.lazy.compactMap({ $0.state.context }).first
        {
            context.insert(reachableFrom: [self] + targets)
        }
        let old: [AnyModel] = state.links(property)
        change(property) { $0 = .links(targets) }
        guard let inverse: Property = property.inverse else { return }
        for target in old where !wanted.contains(ObjectIdentifier(target)) {
            target.unlink(inverse, from: [ObjectIdentifier(self)])
        }
        guard !state.isDeleted else { return }
        let before: Set<ObjectIdentifier> = Set(old.map { ObjectIdentifier($0) })
        for target in targets where !before.contains(ObjectIdentifier(target)) {
            if inverse !== property || target !== self { target.link(inverse, to: self, mirroring: property) }
        }
    }

    /// Takes objects out of one side of a relationship.
    func unlink(_ property: Property, from models: Set<ObjectIdentifier>) {
        let old: [AnyModel] = state.links(property)
        let kept: [AnyModel] = old.filter { !models.contains(ObjectIdentifier($0)) }
        if kept.count < old.count { change(property) { $0 = .links(kept) } }
    }

    /// Makes the inverses of the object's relationships hold it.
    func relink() {
        state.needsRelinking = false
        for property in state.type.relationships {
            let targets: [AnyModel] = state.links(property)
            // Where a target holds the object already, relating it again would add it twice.
            let missing: [AnyModel] = targets.filter { target in
                target.state.isDeleted
                    || property.inverse.map { !target.state.links($0).contains { $0 === self } } == true
            }
            guard !missing.isEmpty else { continue }
            unlink(property, from: Set(missing.map { ObjectIdentifier($0) }))
            relate(property, to: targets)
        }
    }

    private func link(_ property: Property, to model: AnyModel, mirroring other: Property) {
        guard property.isToMany else {
            if let former: AnyModel = state.links(property).first, former !== model {
                former.unlink(other, from: [ObjectIdentifier(self)])
            }
            return change(property) { $0 = .links([model]) }
        }
        change(property) { slot in
            guard case .links(var models) = slot else { return }
            // Letting go of the array first keeps the append from copying it.
            slot = .unloaded
            models.append(model)
            slot = .links(models)
        }
    }
}
