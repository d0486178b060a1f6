import ObjectDBCore

extension ModelContext {
    /// Adds an object, and every object that it reaches.
    ///
    /// One that is here stays as it is, and a deleted one is revived. One whose own context has been released joins
    /// this one, with its unsaved changes.
    ///
    /// It traps if the object belongs to another context, or its class is not in the schema.
    public func insert<T: PersistentModel>(_ model: T) {
        lock.withLock {
            let type = model._modelState.type
            do { try view(for: type).insert(model) } catch { trap("Cannot insert a '\(type.name)'. \(error)") }
        }
    }

    /// Deletes an object, and what its cascade rules reach. Other objects stop referring to them at once.
    public func delete<T: PersistentModel>(_ model: T) {
        lock.withLock {
            let (home, hasRow) = model._modelState.locked { (model.state.view, model.state.hasRow) }
            guard let home, hasRow || !home.isOrphaned else { return }
            guard let view = try? view(for: model._modelState.type) else {
                trap(Self.misuse(ofForeign: model._modelState.type.name))
            }
            if home !== view { view.adopt(model, from: home) }
            view.followOwnSaves()
            view.delete([model.canonical])
        }
    }

    /// Deletes the objects that match, unsaved ones included, with their delete rules.
    ///
    /// It loads none of them, unless an undo manager is recording or the predicate has to be evaluated in memory.
    /// - Parameters:
    ///   - model: The class of the objects.
    ///   - predicate: Which of them to delete, or nil for all.
    ///   - includeSubclasses: If false, only objects of that very class match.
    /// - Throws: What ``fetch(_:)`` throws.
    public func delete<T: PersistentModel>(
        model: T.Type, where predicate: Predicate<T>? = nil, includeSubclasses: Bool = true
    ) throws {
        let descriptor = FetchDescriptor(predicate: predicate)
        try lock.withLock {
            let view = try freshView(for: T._modelClass)
            guard !view.isRecordingUndo else {
                let models = try run(descriptor) { fetch in
                    try fetch.hits().filter { includeSubclasses || fetch.isOfOwnClass($0) }.map(fetch.loader.instance)
                }
                return view.delete(models.map { $0 })
            }
            let found = try run(descriptor, followsCascades: true) {
                try $0.cascade(includingSubclasses: includeSubclasses)
            }
            view.delete(stored: found.stored, unsaved: found.unsaved)
        }
    }

    /// Discards all unsaved changes, and what the undo manager has recorded for this context.
    public func rollback() {
        lock.withLock {
            undoManager?.removeAllActions(withTarget: self)
            for view in openViews {
                view.rollBack()
                // If the file was migrated meanwhile, the next fetch or save says so.
                try? view.moveOn()
            }
        }
    }

    static func misuse(ofForeign name: String) -> String {
        "This '\(name)' belongs to another ModelContext. "
            + "Pass its persistentModelID instead, and find it here with model(for:)."
    }
}
