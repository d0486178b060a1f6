/// The rows that some commits touched, for a reader that keeps objects rather than queries.
package struct Edits {
    /// By column.
    package var changed: [SchemaID: RowSet] = [:]
    package var deleted: RowSet = RowSet()
    /// The tables that gained, lost or changed a row.
    package var tables: Set<SchemaID> = []
}

extension Session {
    /// What the commits after `old` did, up to this session's version. Nil if the journal does not reach that far.
    package func edits(after old: UInt64) -> Edits? {
        guard let changes = Journal(store: store).changes(after: old, through: version) else { return nil }
        var edits = Edits(deleted: changes[.deleted])
        for (topic, rows) in changes.rows {
            edits.tables.formUnion(rows.chunks.map(\.table))
            if case .changed(let column) = topic { edits.changed[column] = rows }
        }
        return edits
    }
}
