extension Database {
    /// The schema of the version that `reader` reads. It is decoded once for all sessions.
    /// - Parameter earlier: A layout whose model the result is to have. It throws if the schema does not fit that.
    func layout(of reader: Transaction, after earlier: SchemaLayout?) throws(DatabaseError) -> SchemaLayout {
        let stamp = try encoding.value(at: .schemaStamp, in: .meta, of: Footing(reader)).map {
            [UInt8]($0).number(at: 0, as: UInt64.self)
        }
        if let earlier, earlier.stamp == stamp { return earlier }
        let stored: SchemaLayout
        if let known = latestLayout.withLock({ $0 }), known.stamp == stamp {
            stored = known
        } else {
            let schema = try encoding.record(StoredSchema.self, at: .schema, of: reader) ?? StoredSchema()
            stored = SchemaLayout(schema, stamp: stamp, model: nil)
            latestLayout.withLock { $0 = stored }
        }
        return try earlier?.successor(stored) ?? stored
    }

    /// Runs the part of opening that gives the file a model's rules, and tells it whether it may drop the others.
    ///
    /// It may only if it has the file to itself. Later openers then wait, so that they see what is left.
    /// - Parameter wantsToDrop: Whether the file has rules that the model lacks.
    /// - Returns: Whether the caller is the first to open the file with a model in this process.
    func admitOpener(wantsToDrop: Bool, _ body: (StoredSchema.OtherRules) throws -> Void) throws -> Bool {
        openerLock.lock()
        let isFirst = !hasOpener.exchange(true, ordering: .relaxed)
        guard isFirst, wantsToDrop else {
            openerLock.unlock()
            try body(.kept)
            return isFirst
        }
        defer { openerLock.unlock() }
        let outcome = try file.withOpeningLock { () throws(DatabaseError) -> Result<Void, any Error>? in
            try file.isOpenElsewhere ? nil : Result { try body(.dropped) }
        }
        try outcome?.get() ?? body(.kept)
        return true
    }
}
