extension Session {
    /// Has the header name what a reader must understand of the schema, so that older releases refuse the file.
    ///
    /// Call it in the write that changes the schema.
    func declareFeatures() throws(DatabaseError) {
        guard schema.tables.contains(where: { $0.subclasses != nil }) else { return }
        let write = store.openWrite
        write.claimFile()
        write.flush()
        guard case .file(let writer) = write.target else { return }
        var header = try FileHeader.read(from: writer, encoding: database.encoding)
        guard header.require(.subclasses) else { return }
        try header.write(to: writer, encoding: database.encoding)
        write.level.isDirty = true
        store.forgetBytes()
    }
}
