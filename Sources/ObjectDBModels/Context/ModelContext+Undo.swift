// Undo restores slots and phases one by one. Inverses and cascades were recorded too, so it applies no rule of its own.

extension ModelContext {
    /// What a property holds now, or nil if there is nothing to record.
    func undoableContents(of property: Property, of model: AnyModel) -> Slot? {
        guard undoManager?.isUndoRegistrationEnabled == true else { return nil }
        let contents = model.state.contents(of: property)
        if case .unloaded = contents { return nil }
        return contents
    }

    /// Records what a property holds now.
    func recordUndo(of property: Property, of model: AnyModel) {
        guard let contents = undoableContents(of: property, of: model) else { return }
        recordUndo(restoring: contents, to: property, of: model)
    }

    /// - Parameter edited: What an edit made of `contents`. A list then keeps its other changes through the undo.
    func recordUndo(restoring contents: Slot, over edited: Slot? = nil, to property: Property, of model: AnyModel) {
        let edited = property.isToMany ? edited : nil
        undoManager?.registerUndo(withTarget: self) { context in
            // A deleted object has no context to record this for it.
            if model.state.context == nil { context.recordUndo(of: property, of: model) }
            model.change(property) { $0 = contents.keepingChanges(from: edited, to: $0) }
        }
    }

    /// Records whether the object is in the context now.
    func recordUndo(ofPresenceOf model: AnyModel) {
        guard let undoManager else { return }
        let isPresent = model.state.phase == .inserted || model.state.phase == .stored
        undoManager.registerUndo(withTarget: self) { context in
            if isPresent { context.admit(model) } else { context.expel(model) }
        }
    }
}

extension Slot {
    /// These links, with the additions and removals that lead from `base` to `current`.
    fileprivate func keepingChanges(from base: Slot?, to current: Slot) -> Slot {
        guard case .links(let wanted) = self, case .links(let base)? = base, case .links(let current) = current else {
            return self
        }
        func identities(_ models: [AnyModel]) -> Set<ObjectIdentifier> { Set(models.map { ObjectIdentifier($0) }) }
        let removed = identities(base).subtracting(identities(current))
        let known = identities(base + wanted)
        return .links(
            wanted.filter { !removed.contains(ObjectIdentifier($0)) }
                + current.filter { !known.contains(ObjectIdentifier($0)) })
    }
}
