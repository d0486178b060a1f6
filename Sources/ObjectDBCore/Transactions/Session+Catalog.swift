// What a session's users ask most of its catalog and its store.

extension Session {
    package var schema: StoredSchema { catalog.schema }

    package var model: Model? { catalog.model }

    package var tables: [Table] { catalog.tables }

    package var classes: [Table] { catalog.classes }

    package func table(_ id: SchemaID) -> Table? { catalog.table(id) }

    package func table(named name: String) -> Table? { catalog.table(named: name) }

    package func table(storedAs name: String) -> Table? { catalog.table(storedAs: name) }

    package var changeStamp: UInt64 { store.changeStamp }

    package var rollbackCount: Int { store.rollbackCount }

    /// Whether what was read when `rollbackCount` was `epoch` can be used with no further check.
    @inline(__always)
    package func isUndisturbed(since epoch: Int) -> Bool { epoch == store.undisturbedEpoch }

    /// Starts to use `model`'s names, and to refuse versions whose schema no longer fits it.
    package func use(_ model: Model?) {
        catalog.adopt(catalog.layout.matched(with: model))
    }
}
