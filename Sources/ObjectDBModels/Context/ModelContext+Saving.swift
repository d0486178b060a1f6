import ObjectDBCore

extension ModelContext {
    /// Writes the changes, atomically for each store. All stores are checked before any commits.
    ///
    /// Only changed properties are written. If it throws, the changes stay in the context.
    public func save() throws {
        processPendingChanges()
        guard hasChanges else { return prunePending() }
        NotificationCenter.default.post(name: Self.willSave, object: self)
        // Taking the locks in one order keeps two contexts from waiting for each other.
        let writers = openViews.sorted {
            $0.store.configuration.url.path < $1.store.configuration.url.path
        }
        .map { view in StoreWriter(view, models: pending.filter { $0.state.view === view && $0.state.hasChanges }) }
        .filter { !$0.models.isEmpty }
        var saved: [NotificationKey: [PersistentIdentifier]] = [:]
        var committed: [StoreWriter] = []
        let outcome = Result {
            try SwiftDataError.translating { try write(writers, noting: &committed) }
        }
        let unannounced = committed.filter(\.mayReachOthers).map(\.view)
        for writer in committed { writer.finish(noting: &saved) }
        prunePending()
        if committed.contains(where: \.hasMerged) {
            // Undoing such an insert would delete an object that was there before it.
            undoManager?.removeAllActions(withTarget: self)
        }
        for view in unannounced { try? view.read {} }
        // A live query that leaves out unsaved changes sees them only now.
        for listener in listeners
        where saved.values.joined().contains(where: { listener.classNames.contains($0.entityName) }) {
            listener.fire()
        }
        try outcome.get()
        let keys: [NotificationKey] = [.insertedIdentifiers, .updatedIdentifiers, .deletedIdentifiers]
        let details: [AnyHashable: Any] = Dictionary(uniqueKeysWithValues: keys.map { ($0.rawValue, saved[$0] ?? []) })
        NotificationCenter.default.post(name: Self.didSave, object: self, userInfo: details)
    }

    /// Runs `block` and saves. If the block throws, all unsaved changes are rolled back.
    public func transaction(block: () throws -> Void) throws {
        do {
            try block()
        } catch {
            rollback()
            throw error
        }
        try save()
    }

    private func write(_ writers: [StoreWriter], noting committed: inout [StoreWriter]) throws {
        for writer in writers { _ = try view(for: writer.models[0].state.type) }
        if let migration {
            do {
                for writer in writers { try migration.store.catchingDamage(writer.apply) }
            } catch {
                // Part of the save is in the migration's write, so that must not commit even if the stage carries on.
                migration.fail(with: DatabaseError(.migration, "A save in a migration stage failed. \(error)"))
                throw error
            }
            committed = writers
            return
        }
        var open: [StoreView] = []
        defer {
            for view in open {
                view.session.rollBackAll()
                try? view.follow(view.session.finishPendingCommit)
                view.endUse()
            }
        }
        for writer in writers {
            try writer.view.store.checkThatSavingIsAllowed()
            try writer.view.beginWrite()
            open.append(writer.view)
            try writer.view.session.store.catchingDamage(writer.apply)
            try writer.view.session.checkConstraints()
        }
        for writer in writers {
            try writer.commit()
            committed.append(writer)
        }
    }

    private func prunePending() {
        var unlinked: [_ModelState] = []
        pending.removeAll { model in
            let state = model._modelState
            state.isPending = state.hasChanges
            if state.phase == .gone {
                state.leave()
                if state.signals.load() != nil { unlinked.append(state) }
            }
            return !state.isPending
        }
        // An observer may use the context, so none is called from inside the loop above.
        for state in unlinked { state.signal(state.type.relationships) }
    }
}
