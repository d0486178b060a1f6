import ObjectDBCore

// Objects that outlive their context. They keep their unsaved changes, and can take them to another context.

/// The unsaved state of an object that was released, and that others may still link to.
struct Remains {
    let identifier: ObjectIdValue
    let phase: _ModelState.Phase
    let slots: [Slot]
    let changes: [Bool]
    let listEdits: [Int: ListEdit]
}

extension StoreView {
    /// One object's unsaved links, as objects.
    private struct LinkChange {
        let model: AnyModel
        let property: Property
        var removed: [AnyModel] = []
        var added: [AnyModel] = []
        /// The whole list, if its order has to be given.
        var order: [AnyModel]?
    }

    /// Lets go of every object. Call it when the context is released.
    func orphan() {
        (isOrphaned, draft, listeners) = (true, nil, [])
        for state in exchange(&pending.models, with: []).map({ $0._modelState }) {
            state.isPending = false
            // Deleted objects hold each other directly.
            if state.isDeleted { state.dropLinks() }
        }
    }

    func keepRemains(of state: _ModelState) {
        guard !store.relationships(to: state.type).isEmpty else { return }
        lock.withLock {
            for property in state.type.relationships { state.unload(property) }
            remains[self[state.type].id(of: state.key)] = Remains(
                identifier: state.identifier, phase: state.phase, slots: state.slots, changes: state.changes,
                listEdits: state.listEdits)
        }
    }

    /// A new instance for an object that has left remains.
    func revive(_ type: _ModelClass, at key: RowKey) -> AnyModel? {
        guard !remains.isEmpty, let kept = remains.removeValue(forKey: self[type].id(of: key)) else { return nil }
        let model = type.makeBlank()
        let state = model._modelState
        state.assume(kept.identifier, under: lock)
        (state.phase, state.view, state.key, state.epoch) = (kept.phase, self, key, -1)
        (state.slots, state.changes, state.listEdits) = (kept.slots, kept.changes, kept.listEdits)
        registry(of: type)[key] = model
        return model
    }

    /// Takes an object from a view that has no context, with its changes and the objects that those involve.
    func adopt(_ root: AnyModel, from other: StoreView) {
        let (models, links) = other.lock.withLock {
            let name = root._modelState.type.name
            guard other.isOrphaned else { trap(ModelContext.misuse(ofForeign: name)) }
            let found = other.changes(around: root.canonical)
            guard other.store.database === store.database || !found.models.contains(where: { $0.state.hasRow }) else {
                trap("This '\(name)' was fetched from another store, so it cannot be inserted here. Insert a copy.")
            }
            for model in found.models { other.forget(model._modelState) }
            other.epoch += 1
            return found
        }
        let deleted = models.filter { $0._modelState.phase == .deleted && $0 !== root.canonical }
        for model in models { takeOver(model) }
        let arrivals = models.filter { $0._modelState.phase == .inserted }
        if !arrivals.isEmpty { recordUndo { view in view.expel(arrivals.filter(view.has).map { $0.canonical }) } }
        for change in links where has(change.model) {
            let model = change.model.canonical
            for target in change.removed where has(target) { model.disconnect(target.canonical, from: change.property) }
            for target in change.added where has(target) { model.connect(target.canonical, by: change.property) }
        }
        for change in links where has(change.model) {
            if let order = change.order {
                change.model.canonical.arrange(change.property, as: order.map { $0.canonical })
            }
        }
        delete(deleted.map { $0.canonical })
    }

    /// An object and all those that its unsaved links lead to or have left, and what has become of those links.
    private func changes(around root: AnyModel) -> (models: [AnyModel], links: [LinkChange]) {
        root._modelState.refresh()
        var models = root._modelState.view === self ? [root] : []
        var seen = Set(models.map { ObjectIdentifier($0) })
        var links: [LinkChange] = []
        var next = 0
        while next < models.count {
            let state = models[next]._modelState
            for property in state.type.relationships
            where state.phase == .inserted || state.phase == .stored && state.hasChanged(property) {
                let change = linkChange(of: property, in: models[next])
                links.append(change)
                for model in change.removed + (change.order ?? change.added)
                where seen.insert(ObjectIdentifier(model)).inserted {
                    model._modelState.refresh()
                    models.append(model)
                }
            }
            next += 1
        }
        return (models, links)
    }

    private func linkChange(of property: Property, in model: AnyModel) -> LinkChange {
        let state = model._modelState
        var change = LinkChange(model: model, property: property)
        func objects(_ keys: [RowKey]) -> [AnyModel] { read { keys.compactMap { fault(property.target, at: $0) } } }
        guard property.isToMany else {
            change.added = state.targets(of: property)
            if change.added.isEmpty, state.hasRow {
                change.removed = objects(read { self[state.type][property].links(at: state.key) })
            }
            return change
        }
        guard let edit = state.listEdits[property.slot] else { return change }
        change.removed = objects(Array(edit.removals.members.keys))
        change.added = objects(edit.applied(to: []))
        if edit.isReordering || !state.hasRow { change.order = state.targets(of: property) }
        return change
    }

    /// Makes an object part of this context, with its changed attributes and none of its changed links.
    private func takeOver(_ model: AnyModel) {
        let state = model._modelState
        state.come(under: lock)
        let edited = state.type.attributes.filter(state.hasChanged).map { ($0, state.slots[$0.slot]) }
        let row = state.hasRow ? read { self[state.type].table.row(withPrimaryKey: .objectId(state.identifier)) } : nil
        let wasStored = state.hasRow
        (state.phase, state.view, state.changes, state.listEdits) = (.unmanaged, nil, [], [:])
        state.dropLinks()
        guard let row else { return wasStored ? state.leave() : admit(model) }
        if registry(of: state.type)[row] != nil || isDoomed(state.type, at: row) {
            state.leave()
            state.survivor = read { fault(state.type, at: row) }
        } else {
            (state.phase, state.view, state.key, state.epoch) = (.stored, self, row, -1)
            registry(of: state.type)[row] = model
            if state.signals != nil { didGainObserver() }
        }
        for (attribute, contents) in edited { model.change(attribute, to: contents) }
        state.signal(state.type.properties, after: lock)
    }
}
