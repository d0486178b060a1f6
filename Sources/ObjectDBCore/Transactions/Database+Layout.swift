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

    /// Notes that a program is opening the file with its model, and says whether it may drop rules that this lacks.
    ///
    /// It may only if it has the file to itself.
    func admitOpener() throws(DatabaseError) -> StoredSchema.OtherRules {
        if hasOpener.exchange(true, ordering: .relaxed) { return .kept }
        return try file.isOpenElsewhere ? .kept : .dropped
    }
}
