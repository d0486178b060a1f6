import ObjectDBCore

/// The objects that a save has written.
struct SavedIdentifiers {
    var inserted: [PersistentIdentifier] = []
    var updated: [PersistentIdentifier] = []
    var deleted: [PersistentIdentifier] = []
}

extension StoreWriter {
    /// Commits the open write, and makes the objects those of the store.
    func commit(noting saved: inout SavedIdentifiers) throws {
        let session = view.session
        // The engine may change objects that the context did not: by a merge, or through links that others have saved.
        let mayReachOthers = hasMerged || view.pending.hasBeenOvertaken
        let (stamp, earlier) = (session.changeStamp, view.copyForFaults())
        let commit = try session.commit()
        if let commit { view.store.recentSaves.note(commit.version) }
        settle(noting: &saved)
        if mayReachOthers || commit?.isShared == true || session.changeStamp != stamp {
            view.takeIn(rescuingFrom: earlier)
        } else {
            // Observers heard of these changes as they were made.
            view.version = session.version
        }
    }

    /// Makes the objects those of the session, once it has the changes.
    func settle(noting saved: inout SavedIdentifiers) {
        let scope = exchange(&view.pending, with: PendingChanges()).scope
        view.draft = nil
        saved.deleted += doomedIdentifiers
        var departed: [_ModelState] = []
        for model in models {
            let state = model._modelState
            state.isPending = false
            if state.isDeleted { departed.append(state) }
            guard state.view === view, state.hasChanges else { continue }
            if state.phase == .deleted {
                saved.deleted.append(state.persistentIdentifier)
            } else if settleLiving(model) {
                saved.inserted.append(state.persistentIdentifier)
            } else {
                saved.updated.append(model.state.persistentIdentifier)
            }
        }
        for state in departed {
            state.leave()
            state.signal(state.type.relationships, after: view.lock)
        }
        for type in scope.classes { view.registry(of: type).dropUnsavedKeys() }
        if hasMerged { view.invalidate() }
        // A live query that leaves out unsaved changes sees them only now.
        let classes = scope.classes + scope.properties.map(\.owner)
        for listener in view.listeners where classes.contains(where: listener.concerns) {
            listener.fire(after: view.lock)
        }
    }

    /// - Returns: Whether the object has a new row.
    private func settleLiving(_ model: AnyModel) -> Bool {
        let state = model._modelState
        state.changes = []
        if !state.type.relationships.isEmpty { settleLinks(of: state) }
        guard state.phase == .inserted, let row = links.row(for: state.key) else { return false }
        let registry = view.registry(of: state.type)
        let adopted = hasMerged ? merged[state.key] : nil
        if let adopted {
            if state.wasIdentified { view.store.aliases.add(state.identifier, for: adopted) }
            state.identifier = adopted
            if let survivor = registry[row] {
                state.leave()
                state.survivor = survivor
                state.signal(state.type.properties, after: view.lock)
                return false
            }
        }
        registry[row] = model
        (state.phase, state.key) = (.stored, row)
        return adopted == nil
    }

    private func settleLinks(of state: _ModelState) {
        state.listEdits = [:]
        for property in state.type.relationships {
            guard case .value(.link(let target)) = state.slots[property.slot] else { continue }
            state.slots[property.slot] = links.row(for: target.key).map(Slot.link) ?? .value(.null)
        }
    }
}
