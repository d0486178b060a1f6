import ObjectDBCore

extension Realm {
    /// Runs `block` in a write, which is atomic, isolated, and on disk by the time this returns.
    ///
    /// It first waits for any other thread or process that is writing, and moves to the newest version. If the block
    /// throws, or its changes break a rule such as a primary key's, nothing is written and the error is thrown.
    @discardableResult
    public func write<Result>(_ block: () throws -> Result) throws -> Result {
        try instance.translatingErrors { try instance.beginWrite { try instance.session.beginWrite() } }
        defer { if isInWriteTransaction { cancelWrite() } }
        let result = try block()
        if isInWriteTransaction { try commitWrite() }
        return result
    }

    /// Begins a write that lasts until ``commitWrite()`` or ``cancelWrite()``, and blocks other writers until then.
    ///
    /// If the write cannot begin, its changes are dropped and `commitWrite()` throws the reason. Prefer `write`, which
    /// cannot be left open, and costs no extra thread.
    public func beginWrite() {
        instance.beginWrite {
            do throws(DatabaseError) {
                try instance.session.beginWrite { [confinement = instance.confinement] in confinement.admitsCaller }
            } catch {
                instance.session.beginFailedWrite(error)
            }
        }
    }

    /// Makes the open write durable, or rolls it back and throws.
    public func commitWrite() throws {
        try instance.translatingErrors { try instance.endWrite("commit") { _ = try instance.session.commit() } }
        instance.didCommit()
    }

    /// Undoes the open write. Objects that it added become invalidated, and those that it deleted are back.
    public func cancelWrite() {
        instance.endWrite("cancel") { instance.session.rollBack() }
    }

    /// Whether this Realm has a write open.
    public var isInWriteTransaction: Bool {
        instance.checkCaller("A Realm")
        return !isFrozen && instance.session.isWriting
    }
}

extension RealmInstance {
    func checkWritable() {
        checkCaller("A Realm")
        if isFrozen { trap("A frozen Realm cannot be written to. Write to what thaw() returns instead.") }
        if configuration.readOnly { trap("A read-only Realm cannot be written to. Open it without readOnly.") }
    }

    func trapNestedWrite() -> Never {
        trap("This Realm is already in a write, and writes do not nest. Check isInWriteTransaction first.")
    }

    func beginWrite<Failure>(_ begin: () throws(Failure) -> Void) throws(Failure) {
        try access("A Realm") { () throws(Failure) in
            checkWritable()
            if session.isWriting { trapNestedWrite() }
            asyncWrites.writingTask = Caller.task
            try advance(by: begin)
        }
    }

    func endWrite<Result, Failure>(_ verb: String, _ end: () throws(Failure) -> Result) throws(Failure) -> Result {
        try access("A Realm") { () throws(Failure) in
            guard session.isWriting else { trap("There is no write to \(verb). Check isInWriteTransaction first.") }
            if migration != nil { trap("This write belongs to a migration, and ends with it. Do not \(verb) it.") }
            return try end()
        }
    }

    func translatingErrors<Result>(_ body: () throws -> Result) throws -> Result {
        try Realm.Error.translating(fileURL: configuration.fileURL, body)
    }
}
