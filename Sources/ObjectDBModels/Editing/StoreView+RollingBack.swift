import ObjectDBCore

extension StoreView {
    /// Discards the unsaved changes.
    func rollBack() {
        let changes = exchange(&pending, with: PendingChanges())
        let states = changes.models.map { $0._modelState }
        draft = nil
        if !states.isEmpty || !changes.doomed.isEmpty { invalidate() }
        setAside(changes.models.filter { $0._modelState.view === self && !$0._modelState.hasRow }, keyedBy: changes)
        for type in changes.scope.classes { registry(of: type).dropUnsavedKeys() }
        for state in states {
            state.isPending = false
            if state.phase == .gone { state.leave() }
            guard state.view === self else { continue }
            (state.phase, state.changes, state.listEdits) = (.stored, [], [:])
            // An object that was deleted holds others directly, and they may hold it.
            for property in state.type.relationships { state.unload(property) }
        }
        for state in changes.doomed.isEmpty || !isObserved ? states : instances(among: nil) + states {
            state.signal(state.type.properties, after: lock)
        }
        for type in changes.scope.classes + changes.scope.properties.map(\.owner) { didChange(type) }
    }

    /// Takes inserted objects out of the context, with their links to each other.
    ///
    /// Those that have links go to a view of their own. If they held each other directly, they would never be released.
    private func setAside(_ models: [AnyModel], keyedBy changes: PendingChanges) {
        lazy var aside = try? StoreView(store, of: nil, lock: lock, borrowing: session)
        for state in models.map({ $0._modelState }) {
            for property in state.type.relationships { state.unload(property) }
        }
        for model in models {
            let state = model._modelState
            forget(state)
            for property in state.type.relationships {
                if state.slots[property.slot].targetKey?.unsavedNumber == nil {
                    state.slots[property.slot] = state.type.blankSlots[property.slot]
                }
            }
            state.listEdits = state.listEdits.mapValues { $0.translated { $0.unsavedNumber == nil ? nil : $0 } }
            guard !state.type.relationships.isEmpty || !store.relationships(to: state.type).isEmpty, let aside else {
                (state.phase, state.view) = (.unmanaged, nil)
                continue
            }
            aside.pending.continueKeys(of: changes)
            aside.registry(of: state.type)[state.key] = model
            (state.view, state.epoch) = (aside, aside.epoch)
        }
    }
}
