import ObjectDBCore

// Objects that outlive their context. They keep their unsaved changes, for another context to adopt.

/// What a view keeps for its objects once it has no context.
struct Estate {
    /// The unsaved state of an object that was released, and that others may still link to.
    struct Remains {
        let type: _ModelClass
        let identifier: ObjectIdValue
        let phase: _ModelState.Phase
        let slots: [Slot]
        let changes: [Bool]
        let listEdits: [Int: ListEdit]
    }

    var remains: [RowID: Remains] = [:]
    /// The unsaved objects that another context has taken, by their keys here, and those keys by their states.
    var moved: [RowKey: AnyModel] = [:]
    var formerKeys: [ObjectIdentifier: RowKey] = [:]
    /// The state that holds a list which would otherwise be the context's to hold.
    var listHolder: (state: LightReference, property: Property)?
}

extension StoreView {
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
            estate.remains[self[state.type].id(of: state.key)] = Estate.Remains(
                type: state.type, identifier: state.identifier, phase: state.phase, slots: state.slots,
                changes: state.changes,
                listEdits: state.listEdits)
        }
    }

    /// A new instance for an object that has left remains.
    func revive(_ type: _ModelClass, at key: RowKey) -> AnyModel? {
        guard !estate.remains.isEmpty, let kept = estate.remains.removeValue(forKey: self[type].id(of: key)) else {
            return nil
        }
        let model = kept.type.makeBlank()
        let state = model._modelState
        state.assume(kept.identifier, under: lock)
        (state.phase, state.view, state.key, state.epoch) = (kept.phase, self, key, -1)
        (state.slots, state.changes, state.listEdits) = (kept.slots, kept.changes, kept.listEdits)
        registry(of: type)[key] = model
        return model
    }

}
