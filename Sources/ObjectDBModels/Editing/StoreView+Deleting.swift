import ObjectDBCore

extension StoreView {
    /// A link that a deletion ended.
    struct EndedLink {
        let holder: AnyModel
        let property: Property
        let target: AnyModel
        /// Where it was in a list.
        let position: Int?
    }

    /// Deletes objects of this context, and what their cascade rules reach.
    func delete(_ roots: [AnyModel]) {
        var waiting: [AnyModel] = roots.reversed()
        var seen: Set<ObjectIdentifier> = []
        var leaving: [AnyModel] = []
        while let model = waiting.last {
            waiting.removeLast()
            guard has(model), seen.insert(ObjectIdentifier(model)).inserted else { continue }
            leaving.append(model)
            for property in model._modelState.type.relationships where property.deleteRule == .cascade {
                waiting += model._modelState.targets(of: property)
            }
        }
        expel(leaving)
    }

    /// Deletes objects, which include all that their cascade rules reach. It makes no instance for a row that has none.
    func delete(stored rows: RowSet, unsaved: [AnyModel]) {
        var rows = rows
        var models = unsaved
        for state in instances(among: [rows]) {
            rows.remove(self[state.type].id(of: state.key))
            models += registry(of: state.type)[state.key].map { [$0] } ?? []
        }
        if !rows.isEmpty { doom(rows) }
        delete(models)
    }

    /// Marks objects as deleted, and has the others let go of them. They keep their own links, for undo and for reading.
    func expel(_ models: [AnyModel]) {
        guard !models.isEmpty else { return }
        let departures: [Linked] = models.map { ($0, $0._modelState.type.relationships.map($0._modelState.targets)) }
        let identities = models.identities
        let isRecording = isRecordingUndo
        var ended: [EndedLink] = []
        for departure in departures {
            let target = departure.model
            for property in store.relationships(to: target._modelState.type) {
                for holder in holders(of: departure, by: property)
                where !identities.contains(ObjectIdentifier(holder)) && has(holder)
                    && holder._modelState.holds(target, in: property)
                {
                    let position = isRecording ? holder.position(of: target, in: property) : nil
                    ended.append(EndedLink(holder: holder, property: property, target: target, position: position))
                    holder.detach(target, from: property)
                }
            }
        }
        for departure in departures { markAsDeleted(departure) }
        if isRecording { recordUndo { $0.revive(departures, holders: ended) } }
    }

    /// Makes the first instance of a row that is to be deleted a deleted one. Call it within a read.
    func expel(doomed model: AnyModel) {
        let state = model._modelState
        pending.doomed.remove(self[state.type].id(of: state.key))
        enlist(model)
        state.phase = .deleted
        fill(state, from: self[state.type])
        for property in state.type.relationships {
            // The links that the save looks at, or that cannot be empty.
            let isNeeded = property.deleteRule == .deny || property.isRequiredToOne
            let keys = isNeeded ? self[state.type][property].links(at: state.key) : []
            state.hold(keys.compactMap { fault(property.target, at: $0) }, in: property)
        }
    }

    private func doom(_ rows: RowSet) {
        pending.doomed.formUnion(rows)
        pending.hasDoomed = true
        invalidate()
        note(.deletionOfRows(rows))
        let tables = Set(rows.chunks.map(\.table))
        let classes = store.classes.filter { tables.contains(self[$0].table.id) }
        for type in classes {
            pending.scope.insert(type)
            didChange(type)
        }
        for state in isObserved ? instances(among: nil) : [] {
            state.signal(state.type.relationships.filter { classes.contains($0.target) }, after: lock)
        }
    }

    private func markAsDeleted(_ departure: Linked) {
        let state = departure.model._modelState
        // The object outlives its row, for the program to read and for undo to bring back.
        for property in state.type.attributes where property.isExternal { _ = state.contents(of: property) }
        for (property, targets) in zip(state.type.relationships, departure.links) { state.hold(targets, in: property) }
        note(.deletion(state.type, state.key))
        if state.hasRow {
            state.phase = .deleted
        } else {
            forget(state)
            (state.phase, state.view, state.listEdits) = (.gone, nil, [:])
        }
        pending.scope.insert(state.type)
        enlist(departure.model)
        didChange(state.type)
    }

    /// The objects that may have to let go of one that is leaving.
    private func holders(of departure: Linked, by property: Property) -> [AnyModel] {
        let state = departure.model._modelState
        if let inverse = property.inverse {
            // Under a deny rule the links stay, for the save to find.
            guard inverse.deleteRule != .deny || !state.hasRow else { return [] }
            return state.type.relationships.firstIndex(of: inverse).map { departure.links[$0] } ?? []
        }
        return read {
            let stored = state.hasRow ? self[property.owner][property].rows(linkingTo: state.key) : []
            return (stored + pending.holders(of: state.key, by: property))
                .compactMap { isDoomed(property.owner, at: $0) ? nil : fault(property.owner, at: $0) }
        }
    }
}
