extension Database {
    /// The schema of the version that `reader` reads. It is decoded once for all sessions.
    /// - Parameter earlier: A layout whose model the result is to have. It throws if the schema does not fit that.
    func layout(of reader: Transaction, after earlier: SchemaLayout?) throws(DatabaseError) -> SchemaLayout {
        let stamp = try StorageKey.schemaStamp.withBytes { key throws(DatabaseError) in
            var bytes = try reader.get(key, in: .meta).map(ByteReader.init)
            return try bytes?.read(raw: UInt64.self)
        }
        if let earlier, earlier.stamp == stamp { return earlier }
        let stored: SchemaLayout
        if let known = latestLayout.withLock({ $0 }), known.stamp == stamp {
            stored = known
        } else {
            let schema = try reader.record(StoredSchema.self, at: .schema) ?? StoredSchema()
            stored = SchemaLayout(schema, stamp: stamp, model: nil)
            latestLayout.withLock { $0 = stored }
        }
        return try earlier?.successor(stored) ?? stored
    }

    /// Runs the part of opening that gives the file a model's rules, and tells it whether it may drop the others.
    ///
    /// It may only if it has the file to itself. Later openers then wait, so that they see what is left.
    /// - Parameter wantsToDrop: Whether the file has rules that the model lacks.
    func admitOpener(wantsToDrop: Bool, _ body: (StoredSchema.OtherRules) throws -> Void) throws {
        openerLock.lock()
        guard !hasOpener.exchange(true, ordering: .relaxed), wantsToDrop else {
            openerLock.unlock()
            return try body(.kept)
        }
        defer { openerLock.unlock() }
        let outcome = try file.withOpeningLock { () throws(DatabaseError) -> Result<Void, any Error>? in
            try file.isOpenElsewhere ? nil : Result { try body(.dropped) }
        }
        try outcome?.get() ?? body(.kept)
    }
}
