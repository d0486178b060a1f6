/// An index over one or more columns of a table. The primary key and unique constraints are indexes too.
package final class Index {
    package let schema: IndexSchema
    package let columns: [Column]
    /// Each row's `IndexKey` in order, or else the entries of `text`.
    package let tree: IndexTree
    /// Nil unless it is an index of words.
    let text: TextIndex?
    private var key: IndexKey = IndexKey()
    /// Rows that may have had a twin when they were added. The commit looks at them again.
    ///
    /// Held by the write. A row stays here even if it changes, since a nested write that changed it may be undone.
    private var suspects: Set<RowKey>?
    private let store: Store
    /// How far the last two integer keys that were found lay from their row keys.
    private var offsets: (last: Int64?, before: Int64?)

    init(schema: IndexSchema, columns: [Column], store: Store) {
        self.schema = schema
        self.columns = columns
        self.store = store
        tree = IndexTree(id: schema.id, store: store)
        text = schema.kind == .text ? TextIndex(tree: tree, column: columns[0]) : nil
    }

    /// The first row whose value in the index's only column is `value`.
    func firstRow(with value: Value) -> RowKey? {
        guard case .int(let number) = value else { return search(for: value) }
        if let row = expectedRow(of: number) { return row }
        let row = search(for: value)
        offsets = (row.map { number &- Int64($0) }, offsets.last)
        return row
    }

    /// Keys that count up as objects are added keep one distance from the row keys, and then need no search. A row that
    /// has the value is the answer, as long as no other can have it too.
    private func expectedRow(of number: Int64) -> RowKey? {
        guard let offset = offsets.last, offset == offsets.before, schema.kind.isUnique, suspects == nil,
            let row = RowKey(exactly: number &- offset)
        else { return nil }
        return borrow(.passUnretained(columns[0])) { column in
            row < RowID.missingKey && column.table.contains(row) && column.cells.word(at: row) == number ? row : nil
        }
    }

    private func search(for value: Value) -> RowKey? {
        key.reset()
        key.append(value)
        guard !key.mayBeCut else { return rows(with: [value]).first }
        var found: RowKey?
        tree.visitRows(under: key.bytes) { row, _ in
            found = row
            return false
        }
        return found
    }

    /// The rows that have `values`, one for each of the index's columns.
    package func rows(with values: [Value]) -> [RowKey] {
        key.reset()
        for value in values { key.append(value) }
        var rows: [RowKey] = []
        tree.visitRows(under: key.bytes) { row, _ in
            if !key.mayBeCut || columns.map({ $0.anyValue(at: row) }) == values { rows.append(row) }
            return true
        }
        return rows
    }

    /// Enters the row under its current values.
    /// - Parameter isKnownUnique: Whether the caller has just made sure that no other row has them.
    func add(_ row: RowKey, isKnownUnique: Bool = false) {
        if let text { return text.change(row, by: 1) }
        encodeKey(of: row)
        if schema.kind.isUnique, !isKnownUnique, !isExempt(row), tree.mayContain(key.bytes) { suspect(row) }
        tree.change(key.bytes, row: row, by: 1)
    }

    /// Takes the row out. Call it before the row's values change.
    func remove(_ row: RowKey) {
        if let text { return text.change(row, by: -1) }
        encodeKey(of: row)
        tree.change(key.bytes, row: row, by: -1)
    }

    /// Throws if the write has left two rows with the same values.
    func checkUniqueness() throws(DatabaseError) {
        let table = columns[0].table
        // A migration may have removed the index, or its table.
        guard table.catalog.table(table.id)?.indexes.contains(where: { $0 === self }) == true else { return }
        for row in suspects?.sorted() ?? [] where table.contains(row) && !isExempt(row) {
            let values = columns.map { $0.anyValue(at: row) }
            var hasTwin = false
            encodeKey(of: row)
            tree.visitRows(under: key.bytes) { other, _ in
                hasTwin = other != row && columns.map { $0.anyValue(at: other) } == values
                return !hasTwin
            }
            if hasTwin { throw duplicateError(values) }
        }
    }

    private func suspect(_ row: RowKey) {
        if suspects == nil {
            store.openWrite.lifetime.hold([], in: self, at: \.suspects)
            store.openWrite.suspectIndexes.append(self)
        }
        suspects?.insert(row)
    }

    package func duplicateError(_ values: [Value]) -> DatabaseError {
        let names = columns.map { "'\($0.qualifiedName)'" }.joined(separator: " and ")
        let rule = schema.kind == .primaryKey ? "is the primary key" : "must be unique"
        let shown = values.map(\.description).joined(separator: " and ")
        let kind: DatabaseError.Kind = schema.kind == .primaryKey ? .duplicateKey : .uniqueConstraint
        return DatabaseError(kind, "\(names) \(rule), but two objects would have \(shown).")
    }

    private func isExempt(_ row: RowKey) -> Bool {
        schema.kind == .unique && columns.contains { !$0.cells.isPresent(row) }
    }

    private func encodeKey(of row: RowKey) {
        key.reset()
        columns.borrowEach { column, _ in key.append(column, at: row) }
    }
}
