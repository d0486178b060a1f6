import ObjectDBCore

extension Realm {
    /// Runs `block` in a write, which is atomic, isolated, and on disk by the time this returns.
    ///
    /// It first waits for any other thread or process that is writing, and moves to the newest version.
    ///
    /// Inside another write of this Realm it opens a savepoint: an error undoes only the block's own changes, and the
    /// others become part of the outer write. That one checks unique and deny rules, and makes them durable.
    ///
    /// ```swift
    /// try realm.write {
    ///     for dog in realm.objects(Dog.self) { dog.age += 1 }
    /// }
    /// ```
    ///
    /// - Throws: What the block throws, or ``Error`` if the write cannot begin, its changes break a rule such as a
    ///   primary key's, or they cannot be stored. The write is then rolled back.
    /// - Complexity: Each commit waits for the disk, so put many changes in one write.
    @discardableResult
    public func write<Result>(_ block: () throws -> Result) throws -> Result {
        try write(block, endingWith: commitWrite)
    }

    /// Begins a write that lasts until ``commitWrite()`` or ``cancelWrite()``, and blocks other writers until then.
    ///
    /// If the write cannot begin, its changes are dropped and `commitWrite()` throws the reason. Prefer `write`, which
    /// cannot be left open. Inside another write it opens a savepoint, as `write` does.
    public func beginWrite() {
        do {
            try instance.beginWrite { () throws(DatabaseError) in
                do throws(DatabaseError) {
                    try instance.session.beginWrite { [confinement = instance.confinement] in confinement.admitsCaller }
                } catch {
                    instance.session.beginFailedWrite(error)
                }
            }
        } catch {
            trap(error.message)
        }
    }

    /// Ends the innermost open write. The outermost one is durable when this returns.
    /// - Throws: ``Error`` if the write could not begin, its changes break a rule, or they cannot be stored. The write
    ///   is then rolled back.
    public func commitWrite() throws {
        try instance.translatingErrors { try instance.commit(hidingFrom: []) }
    }

    /// Undoes the innermost open write. Objects that it added become invalidated, and those that it deleted are back.
    public func cancelWrite() {
        instance.endWrite("cancel") { instance.rollBack() }
    }

    /// Whether this Realm has a write open.
    public var isInWriteTransaction: Bool {
        instance.checkCaller("A Realm")
        return !isFrozen && instance.session.isWriting
    }

    func write<Result>(_ block: () throws -> Result, endingWith commit: () throws -> Void) throws -> Result {
        try instance.translatingErrors {
            try instance.beginWrite { () throws(DatabaseError) in try instance.session.beginWrite() }
        }
        return try finishWrite(after: block, endingWith: commit)
    }

    /// Runs `block` in the write that has just begun, and ends that write unless the block has.
    func finishWrite<Result>(after block: () throws -> Result, endingWith commit: () throws -> Void) throws -> Result {
        // An observer may have ended the write as it began.
        let depth = max(1, instance.session.writeDepth)
        defer { while isInWriteTransaction, instance.session.writeDepth >= depth { cancelWrite() } }
        let result = try block()
        while isInWriteTransaction, instance.session.writeDepth > depth { try commitWrite() }
        if instance.session.writeDepth == depth { try commit() }
        return result
    }
}

extension RealmInstance {
    func checkWritable() {
        checkCaller("A Realm")
        if isFrozen { trap("A frozen Realm cannot be written to. Write to what thaw() returns instead.") }
        if configuration.readOnly { trap("A read-only Realm cannot be written to. Open it without readOnly.") }
    }

    /// Whether a write is open, and the caller is the code that began it.
    var isInCallersWrite: Bool { session.isWriting && (migration != nil || asyncWrites.writingTask == Caller.task) }

    func beginWrite(_ begin: () throws(DatabaseError) -> Void) throws(DatabaseError) {
        checkWritable()
        guard session.isWriting else {
            // A write need not wait for this Realm's last one to be flushed.
            if session.pendingCommit == nil || session.pendingCommit?.outcome != nil { access("A Realm") {} }
            let task = Caller.task
            return try advance { () throws(DatabaseError) in
                try begin()
                sweepHashTokens()
                asyncWrites.writingTask = task
            }
        }
        // Joining it would report as written what the other task may yet cancel.
        guard isInCallersWrite else {
            throw DatabaseError(
                .deadlock,
                "Another task has a write open on this Realm, and cannot end it while this one waits. Use "
                    + "asyncWrite, or do not keep a write open across an await.")
        }
        try begin()
    }

    func commit(hidingFrom subscriptions: [Subscription]) throws(DatabaseError) {
        try endWrite("commit") { () throws(DatabaseError) in
            guard session.writeDepth == 1 else { return try commitNested(hidingFrom: subscriptions) }
            defer { notifier?.hideNextCommit(from: []) }
            notifier?.willCommit(hidingFrom: subscriptions)
            try session.commit()
            didCommit()
        }
    }

    func rollBack() {
        if migration != nil { return failMigration(after: "was cancelled.") }
        session.rollBack()
        // It may have seen writes that are still being flushed, and an asynchronous caller must not block for those.
        if asyncWrites.underWay == 0 { session.finishPendingCommit() } else { resumeOnceFlushed() }
    }

    func endWrite<Result, Failure>(_ verb: String, _ end: () throws(Failure) -> Result) throws(Failure) -> Result {
        try access("A Realm") { () throws(Failure) in
            guard session.isWriting else { trap("There is no write to \(verb). Check isInWriteTransaction first.") }
            if migration != nil, session.writeDepth == 1 {
                trap("This write belongs to a migration, and ends with it. Do not \(verb) it.")
            }
            return try end()
        }
    }

    func translatingErrors<Result>(_ body: () throws -> Result) throws -> Result {
        try Realm.Error.translating(fileURL: configuration.fileURL, body)
    }

    private func commitNested(hidingFrom subscriptions: [Subscription]) throws(DatabaseError) {
        if migration != nil, let error = session.writeError {
            failMigration(after: "failed. \(error.message)")
            throw error
        }
        let start = session.writeStartStamp
        try session.commit()
        if let start { notifier?.didCommitNested(since: start, hidingFrom: subscriptions) }
    }

    /// A migration keeps notes on what its block has done, which a rollback would make untrue.
    private func failMigration(after outcome: String) {
        session.failOuterWrite(with: DatabaseError(.migration, "A write inside the migration \(outcome)"))
    }
}
