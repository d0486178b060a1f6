// Undo restores slots and phases one by one. Inverses and cascades were recorded too, so it applies no rule of its own.

extension ModelContext {
    /// Records what a property holds now.
    func recordUndo(of property: Property, of model: AnyModel) {
        guard undoManager?.isUndoRegistrationEnabled == true else { return }
        let contents: Slot = model.state.contents(of: property)
        if case .unloaded = contents { return }
        recordUndo(restoring: contents, to: property, of: model)
    }

    func recordUndo(restoring contents: Slot, to property: Property, of model: AnyModel) {
        undoManager?.registerUndo(withTarget: self) { context in
            // A deleted object has no context to record this for it.
            if model.state.context == nil { context.recordUndo(of: property, of: model) }
            model.change(property) { $0 = contents }
        }
    }

    /// Records whether the object is in the context now.
    func recordUndo(ofPresenceOf model: AnyModel) {
        guard let undoManager else { return }
        let isPresent: Bool = model.state.phase == .inserted || model.state.phase == .stored
        undoManager.registerUndo(withTarget: self) { context in
            if isPresent { context.admit(model) } else { context.expel(model) }
        }
    }
}
