import ObjectDBCore

// Changes to the objects in memory. Relationships keep their inverses here at once, and the engine does at the save.

extension PersistentModel {
    /// Changes one slot, and tells observers and the context. Every edit goes through here.
    func change(_ property: Property, _ edit: (inout Slot) -> Void) {
        let state = state
        func apply() {
            state.refresh()
            if property.isRelationship { state.slots[property.slot] = state.contents(of: property) }
            guard let context = state.context else { return edit(&state.slots[property.slot]) }
            let before = property.isEphemeral ? nil : context.undoableContents(of: property, of: self)
            context.willChange(property, of: self)
            edit(&state.slots[property.slot])
            if let before {
                context.recordUndo(restoring: before, over: state.slots[property.slot], to: property, of: self)
            }
        }
        if let signals = state.signals.load() { signals.change(property.signal, apply) } else { apply() }
        state.context?.didChange(state.type)
    }

    /// Makes a relationship hold `models`, each once and none that is deleted, and makes its inverse agree.
    func relate(_ property: Property, to models: [AnyModel]) {
        state.type.resolve()
        joinContext(with: models.dropFirst(Self.sharedLength(state.links(property), models)))
        // The unchanged front needs no more than a glance, which keeps appending cheap.
        let all = state.links(property)
        let front = all.prefix(Self.sharedLength(all, models))
        let old = all.dropFirst(front.count)
        var wanted: Set<ObjectIdentifier> = []
        var targets = models.dropFirst(front.count).map { $0.canonical }
            .filter { !$0.state.isDeleted && wanted.insert(ObjectIdentifier($0)).inserted }
        for held in front where targets.count == 1 ? targets[0] === held : wanted.contains(ObjectIdentifier(held)) {
            targets.removeAll { $0 === held }
        }
        change(property) { $0 = .links(front + targets) }
        guard let inverse = property.inverse else { return }
        for target in old where !wanted.contains(ObjectIdentifier(target)) {
            target.unlink(inverse, from: [ObjectIdentifier(self)])
        }
        guard !state.isDeleted else { return }
        let before = Set(old.map { ObjectIdentifier($0) })
        for target in targets where !before.contains(ObjectIdentifier(target)) {
            if inverse !== property || target !== self { target.link(inverse, to: self, mirroring: property) }
        }
    }

    /// Takes objects out of one side of a relationship.
    func unlink(_ property: Property, from models: Set<ObjectIdentifier>) {
        let old = state.links(property)
        let kept = old.filter { !models.contains(ObjectIdentifier($0)) }
        if kept.count < old.count { change(property) { $0 = .links(kept) } }
    }

    /// Makes the inverses of the object's relationships hold it.
    func relink() {
        state.needsRelinking = false
        for property in state.type.relationships {
            let targets = state.links(property)
            // Where a target holds the object already, relating it again would add it twice.
            let missing = targets.filter { target in
                target.state.isDeleted
                    || property.inverse.map { !target.state.links($0).contains { $0 === self } } == true
            }
            guard !missing.isEmpty else { continue }
            unlink(property, from: Set(missing.map { ObjectIdentifier($0) }))
            relate(property, to: targets)
        }
    }

    /// Related objects share a context: if any of them has one, it gets them all.
    private func joinContext(with models: ArraySlice<AnyModel>) {
        let group = [self] + models.map { $0.canonical }.filter { !$0.state.isDeleted }
        if !state.isDeleted { group.lazy.compactMap { $0.state.context }.first?.insert(reachableFrom: group) }
    }

    private static func sharedLength(_ left: [AnyModel], _ right: [AnyModel]) -> Int {
        let limit = min(left.count, right.count)
        return (0..<limit).first { left[$0] !== right[$0] } ?? limit
    }

    private func link(_ property: Property, to model: AnyModel, mirroring other: Property) {
        guard property.isToMany else {
            if let former = state.links(property).first, former !== model {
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
