import ObjectDBCore

extension StoreView {
    /// An object that is on its way into the context or out of it, with the targets of each of its relationships.
    typealias Linked = (model: AnyModel, links: [[AnyModel]])

    /// Adds objects, and every object that they reach. One that is here stays as it is, and a deleted one is revived.
    func insert(_ model: AnyModel) {
        let state = model._modelState
        guard !isRecordingUndo, state.locked({ state.isAlone }) else { return insert([model]) }
        admit(model)
    }

    func insert(_ roots: [AnyModel]) {
        var reached = roots
        var next = 0
        var arrivals: [Linked] = []
        var revived: [Linked] = []
        while next < reached.count {
            let found = reached[next]
            next += 1
            if let other = found._modelState.locked({ found.state.view }), other !== self { adopt(found, from: other) }
            found._modelState.come(under: lock)
            let model = found.canonical
            let state = model._modelState
            state.refresh()
            guard state.isDetached else { continue }
            let isNew = state.phase == .unmanaged
            let links = state.type.relationships.map { property in
                state.targets(of: property).filter { !isNew || !$0.isDeleted }
            }
            for targets in links { reached += targets }
            if isNew { arrivals.append((model, links)) } else { revived.append((model, links)) }
            admit(model)
        }
        guard !arrivals.isEmpty || !revived.isEmpty else { return }
        restoreLinks(of: arrivals, revived: revived)
    }

    /// Brings back deleted objects as they were.
    /// - Parameter holders: The links to them that their deletion ended, in the order that it did.
    func revive(_ departures: [Linked], holders: [EndedLink]) {
        let revived = departures.filter { departure in
            let state = departure.model._modelState
            state.refresh()
            return state.isDeleted && state.survivor == nil && state.lock === lock
        }
        for (model, _) in revived { admit(model) }
        restoreLinks(of: [], revived: revived, holders: holders)
    }

    /// Makes one detached object part of the context, with no links but those that its row has.
    func admit(_ model: AnyModel) {
        let state = model._modelState
        state.come(under: lock)
        let type = state.type
        if type.hasLazyProperties { state.dropLinks() }
        if state.phase == .deleted {
            (state.phase, state.epoch, draft) = (.stored, -1, nil)
            if pending.hasDoomed { invalidate() }
        } else {
            // The draft may still have the object under its former key.
            if state.phase == .gone { draft = nil }
            (state.phase, state.view, state.epoch) = (.inserted, self, epoch)
            state.key = pending.makeKey(for: state.identifier)
            registry(of: type)[state.key] = model
            if state.signals != nil { isObserved = true }
            note(.insertion(state))
        }
        pending.scope.insert(type)
        enlist(model)
        didChange(type)
    }

    private func restoreLinks(of arrivals: [Linked], revived: [Linked], holders: [EndedLink] = []) {
        if isRecordingUndo {
            let models = (arrivals + revived).map(\.model)
            recordUndo { view in view.expel(models.filter(view.has).map { $0.canonical }) }
        }
        // Each list is filled from its own side first, so that it keeps its order.
        for (model, links) in arrivals + revived {
            let isStored = model._modelState.hasRow
            forEachLink(in: links, of: model) { target, property in
                if !isStored || !model._modelState.holds(target, in: property) { model.attach(target, to: property) }
            }
        }
        for link in holders.reversed() where has(link.holder) && has(link.target) {
            link.holder.canonical.connect(link.target.canonical, by: link.property, at: (link.position, nil))
        }
        for (model, links) in arrivals.filter({ exchange(&$0.model._modelState.needsRelinking, with: false) }) + revived
        {
            forEachLink(in: links, of: model) { target, property in model.connect(target, by: property) }
        }
        for (model, links) in revived where model._modelState.hasRow {
            for (property, targets) in zip(model._modelState.type.relationships, links) where property.isToMany {
                model.arrange(property, as: targets)
            }
            releaseFromCascades(model)
        }
    }

    private func forEachLink(in links: [[AnyModel]], of model: AnyModel, _ body: (AnyModel, Property) -> Void) {
        for (property, targets) in zip(model._modelState.type.relationships, links) {
            for target in targets where has(target) { body(target.canonical, property) }
        }
    }

    /// Keeps the save from deleting a revived object again, with an owner that stays deleted.
    private func releaseFromCascades(_ model: AnyModel) {
        let state = model._modelState
        for property in store.relationships(to: state.type) where property.deleteRule == .cascade {
            let owners = read {
                self[property.owner][property].rows(linkingTo: state.key).compactMap { fault(property.owner, at: $0) }
            }
            for owner in owners where owner._modelState.phase == .deleted { owner.detach(model, from: property) }
        }
    }
}

extension _ModelState {
    /// Whether it is new and links to nothing, as most objects are when they are inserted.
    fileprivate var isAlone: Bool {
        guard phase == .unmanaged else { return false }
        return !type.hasLazyProperties
            || slots.allSatisfy { slot in
                if case .model = slot { false } else { slot.list == nil }
            }
    }
}
