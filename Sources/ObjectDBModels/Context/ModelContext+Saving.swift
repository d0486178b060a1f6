import ObjectDBCore

extension ModelContext {
    /// Writes the changes, atomically for each store. All stores are checked before any commits.
    ///
    /// Only changed properties are written.
    /// - Throws: ``SwiftDataError``: `modelValidationFailure` if a change breaks a rule or a value cannot be stored,
    ///   and `storeAccessFailure` if a store cannot be written. The changes then stay in the context.
    /// - Complexity: Each save with changes waits for the disk, so put many in one.
    public func save() throws {
        processPendingChanges()
        let isNeeded = hasChanges
        if isNeeded { NotificationCenter.default.post(name: Self.willSave, object: self) }
        var saved = SavedIdentifiers()
        try lock.withLock {
            try SwiftDataError.translating { try write(noting: &saved) }
        }
        guard isNeeded else { return }
        let details: [AnyHashable: Any] = [
            NotificationKey.insertedIdentifiers.rawValue: saved.inserted,
            NotificationKey.updatedIdentifiers.rawValue: saved.updated,
            NotificationKey.deletedIdentifiers.rawValue: saved.deleted,
        ]
        NotificationCenter.default.post(name: Self.didSave, object: self, userInfo: details)
    }

    /// Runs `block`, and then saves.
    /// - Throws: What the block throws, after rolling back all unsaved changes, or else what ``save()`` throws.
    public func transaction(block: () throws -> Void) throws {
        lock.withLock { transactionDepth += 1 }
        let outcome = Result(catching: block)
        lock.withLock { transactionDepth -= 1 }
        if case .failure = outcome { rollback() }
        try outcome.get()
        try save()
    }

    private func write(noting saved: inout SavedIdentifiers) throws {
        // Taking the locks in one order keeps two contexts from waiting for each other.
        let views = openViews.sorted { $0.store.configuration.url.path < $1.store.configuration.url.path }
        var writers: [StoreWriter] = []
        for view in views {
            view.draft = nil
            view.follower?.noteCaller()
            guard view.pending.isEmpty else {
                writers.append(StoreWriter(view))
                continue
            }
            // It may still hold objects that were inserted and deleted again.
            StoreWriter(view).settle(noting: &saved)
            try? view.moveOn()
        }
        guard !writers.isEmpty else { return }
        guard !isClosed else { throw Self.closedError }
        if let migration {
            try write(writers[0], in: migration, noting: &saved)
        } else {
            try commit(writers, noting: &saved)
        }
    }

    private func write(_ writer: StoreWriter, in migration: Session, noting saved: inout SavedIdentifiers) throws {
        do {
            try migration.store.catchingDamage(writer.apply)
        } catch {
            // Part of the save is in the migration's write, so that must not commit even if the stage carries on.
            migration.fail(with: DatabaseError(.migration, "A save in a migration stage failed. \(error)"))
            throw error
        }
        writer.settle(noting: &saved)
    }

    private func commit(_ writers: [StoreWriter], noting saved: inout SavedIdentifiers) throws {
        var open: [StoreView] = []
        defer {
            for view in open {
                view.follow {
                    view.session.rollBackAll()
                    view.session.finishPendingCommit()
                }
            }
        }
        for writer in writers {
            let view = writer.view
            try view.store.checkThatSavingIsAllowed()
            try view.follow(view.session.beginWrite)
            open.append(view)
            try view.session.store.catchingDamage(writer.apply)
            try view.session.checkConstraints()
        }
        for writer in writers {
            try writer.commit(noting: &saved)
            open.removeFirst()
            // Undoing such an insert would delete an object that was there before it.
            if writer.hasMerged { undoManager?.removeAllActions(withTarget: self) }
        }
    }
}
