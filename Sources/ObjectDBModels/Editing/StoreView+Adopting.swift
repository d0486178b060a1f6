import ObjectDBCore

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

    /// Takes an object from a view that has no context, with the objects that it reaches there and all their changes.
    func adopt(_ root: AnyModel, from other: StoreView) {
        let (models, links) = other.lock.withLock {
            let name = root._modelState.type.name
            guard other.isOrphaned else { trap(ModelContext.misuse(ofForeign: name)) }
            let found = other.changes(around: root.canonical)
            guard other.store.database === store.database || !found.models.contains(where: { $0.state.hasRow }) else {
                trap("This '\(name)' was fetched from another store, so it cannot be inserted here. Insert a copy.")
            }
            catchUp(with: other)
            for model in found.models {
                // If its row has gone since, this is the last chance to read it.
                let state = model._modelState
                if state.hasRow, row(of: state) == nil {
                    for attribute in state.type.attributes { _ = state.contents(of: attribute) }
                }
                other.release(model)
            }
            other.invalidate()
            return found
        }
        let deleted = models.filter { $0._modelState.phase == .deleted && $0 !== root.canonical }
        for model in models { takeOver(model) }
        let arrivals = models.filter { $0._modelState.phase == .inserted }
        if !arrivals.isEmpty { recordUndo { view in view.expel(arrivals.filter(view.has).map { $0.canonical }) } }
        // An object that left the other view earlier is here by now, or else belongs to a third context.
        for target in links.flatMap(\.added) where !target.isDeleted && !has(target) { insert(target) }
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

    private func release(_ model: AnyModel) {
        let state = model._modelState
        forget(state)
        guard !state.hasRow, store.relationships(to: state.type).contains(where: { $0.inverse == nil }) else { return }
        // Objects that stay may link to it without its knowing.
        (estate.moved[state.key], estate.formerKeys[ObjectIdentifier(state)]) = (model, state.key)
    }

    private func row(of state: _ModelState) -> RowKey? {
        read { self[state.type].table.row(withPrimaryKey: .objectId(state.identifier)) }
    }

    /// An object and those that have to go with it, and what has become of their links.
    private func changes(around root: AnyModel) -> (models: [AnyModel], links: [LinkChange]) {
        var models: [AnyModel] = []
        var seen: Set<ObjectIdentifier> = []
        var links: [LinkChange] = []
        func take(_ found: [AnyModel]) {
            for model in found where model._modelState.view === self && seen.insert(ObjectIdentifier(model)).inserted {
                model._modelState.refresh()
                if model._modelState.view === self { models.append(model) }
            }
        }
        take([root])
        // A context that made only this object has no other that could have been edited.
        let isAlone = work.objects <= 1
        var next = 0
        while next < models.count {
            let model = models[next]
            let state = model._modelState
            next += 1
            for property in state.type.relationships where !state.isDetached {
                if !state.hasRow || state.hasChanged(property) {
                    let change = linkChange(of: property, in: model)
                    links.append(change)
                    take(change.removed + (change.order ?? change.added))
                }
                if state.hasRow, !isAlone { take(read { storedTargets(of: property, in: state) }) }
            }
        }
        return (models, links)
    }

    /// The stored targets that the program holds or has edited, and those of a to-one that may lead to such.
    private func storedTargets(of property: Property, in state: _ModelState) -> [AnyModel] {
        let (registry, binding) = (registry(of: property.target), self[property.target])
        return self[state.type][property].links(at: state.key).compactMap { row in
            let isWanted =
                registry[row] != nil || estate.remains[binding.id(of: row)] != nil
                || !property.isToMany && !estate.remains.isEmpty
            return isWanted ? fault(property.target, at: row) : nil
        }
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
        let row = state.hasRow ? row(of: state) : nil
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
