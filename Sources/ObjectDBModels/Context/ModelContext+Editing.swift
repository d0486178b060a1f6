import ObjectDBCore

extension ModelContext {
    /// Adds an object, and every object that it reaches. One that is here stays as it is, and a deleted one is revived.
    public func insert<T: PersistentModel>(_ model: T) {
        insert(reachableFrom: [model.canonical])
    }

    /// Deletes an object, and what its cascade rules reach. Other objects stop referring to them at once.
    public func delete<T: PersistentModel>(_ model: T) {
        delete([model.canonical])
    }

    /// Deletes the objects that match, unsaved ones included, with their delete rules. It loads each of them.
    public func delete<T: PersistentModel>(
        model: T.Type, where predicate: Predicate<T>? = nil, includeSubclasses: Bool = true
    ) throws {
        delete(try fetch(FetchDescriptor(predicate: predicate)).map { $0 })
    }

    /// Discards all unsaved changes, and what the undo manager has recorded for this context.
    public func rollback() {
        undoManager?.removeAllActions(withTarget: self)
        let models = pending
        pending = []
        for state in models.map({ $0.state }) {
            (state.isPending, state.changes, state.epoch) = (false, [:], -1)
            if state.phase == .inserted { (state.phase, state.view) = (.unmanaged, nil) }
            if state.phase == .deleted { (state.phase, state.needsRelinking) = (.stored, false) }
        }
        for model in models where model.state.phase == .unmanaged {
            for property in model.state.type.relationships {
                let staying = model.state.links(property).filter { $0.state.phase != .unmanaged }
                model.unlink(property, from: Set(staying.map { ObjectIdentifier($0) }))
            }
        }
        for model in models {
            model.state.refresh()
            model.state.signalAll()
            didChange(model.state.type)
        }
    }

    // MARK: Inserting

    func insert(reachableFrom roots: [AnyModel]) {
        var reached = roots
        var next = 0
        var unlinked: [AnyModel] = []
        while next < reached.count {
            let model = reached[next]
            let state = reached[next].state
            next += 1
            checkOwnership(of: state)
            guard state.phase == .unmanaged || state.isDeleted else { continue }
            let isNew = state.phase == .unmanaged
            admit(model)
            for property in state.type.relationships {
                reached += state.links(property).filter { !isNew || !$0.state.isDeleted }
                if isNew { recordUndo(restoring: .links([]), to: property, of: model) }
                if isNew, state.links(property).contains(where: { $0.state.isDeleted }) { state.needsRelinking = true }
            }
            if state.needsRelinking || !isNew { unlinked.append(model) }
        }
        for model in unlinked { model.relink() }
    }

    /// Makes one object part of the context, and does nothing about its relationships.
    func admit(_ model: AnyModel) {
        let state = model.state
        state.refresh()
        guard state.phase == .unmanaged || state.isDeleted else { return }
        recordUndo(ofPresenceOf: model)
        do { state.view = try view(for: state.type) } catch { trap("Cannot insert a '\(state.type.name)'. \(error)") }
        if state.phase != .deleted { state.epoch = state.view?.epoch ?? 0 }
        state.phase = state.phase == .deleted ? .stored : .inserted
        enlist(model)
        didChange(state.type)
    }

    // MARK: Deleting

    /// Marks one object as deleted, and does nothing about its relationships.
    func expel(_ model: AnyModel) {
        let state = model.state
        state.refresh()
        guard state.phase == .inserted || state.phase == .stored else { return }
        // The object outlives its row, for the program to read and for undo to bring back.
        for property in state.type.attributes where property.isExternal { _ = state.contents(of: property) }
        for property in state.type.relationships { state.slots[property.slot] = state.contents(of: property) }
        recordUndo(ofPresenceOf: model)
        if state.phase == .stored { state.phase = .deleted } else { (state.phase, state.view) = (.gone, nil) }
        enlist(model)
        didChange(state.type)
    }

    /// Shows in memory what the engine will do to the store at the save.
    private func delete(_ roots: [AnyModel]) {
        var waiting: [AnyModel] = roots.reversed()
        var deleted: [AnyModel] = []
        while let model = waiting.popLast() {
            let state = model.state
            checkOwnership(of: state)
            guard !model.isDeleted, state.phase != .unmanaged else { continue }
            for property in state.type.relationships { recordUndo(of: property, of: model) }
            expel(model)
            deleted.append(model)
            for property in state.type.relationships where property.deleteRule == .cascade {
                waiting += state.links(property)
            }
        }
        let identities = Set(deleted.map { ObjectIdentifier($0) })
        for (type, models) in Dictionary(grouping: deleted, by: { $0.state.type }) {
            for property in contents.schema.classes.flatMap(\.relationships) where property.target === type {
                var seen: Set<ObjectIdentifier> = []
                for holder in holders(of: models, through: property)
                where !holder.state.isDeleted && seen.insert(ObjectIdentifier(holder)).inserted {
                    holder.unlink(property, from: identities)
                }
            }
        }
    }

    /// The objects that may have to let go of `models`, which are of one class.
    private func holders(of models: [AnyModel], through property: Property) -> [AnyModel] {
        if let inverse = property.inverse {
            // Under a deny rule the links stay, for the save to find.
            return models.filter { inverse.deleteRule != .deny || !$0.state.hasRow }.flatMap { $0.state.links(inverse) }
        }
        guard let view = try? view(for: property.owner) else { return [] }
        let stored = try? view.read {
            let binding = view[property.owner]
            let targets = view[property.target]
            return models.filter { $0.state.hasRow }
                .flatMap { binding.columns[property.slot]?.backlinks?.sources(of: targets.id(of: $0.state.row)) ?? [] }
                .map { view.model(property.owner, at: $0.row, in: binding) }
        }
        return (stored ?? []) + pending.filter { $0.state.type === property.owner }
    }

    private func checkOwnership(of state: _ModelState) {
        guard let view = state.view, view.context !== self else { return }
        trap(
            "This '\(state.type.name)' belongs to another ModelContext. "
                + "Pass its persistentModelID instead, and find it here with model(for:).")
    }
}
