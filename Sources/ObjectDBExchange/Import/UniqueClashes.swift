import ObjectDBCore

/// Remembers which line gave each object its unique values, so that a clash can be traced to one.
///
/// An update may swap two such values, so a clash is certain only when every record is in.
struct UniqueClashes {
    private var lines: [RowID: Int] = [:]

    mutating func note(_ row: RowKey, of table: Table, line: Int, setting isSet: (Column) -> Bool) {
        guard table.indexes.contains(where: { $0.schema.kind == .unique && $0.columns.contains(where: isSet) }) else {
            return
        }
        lines[RowID(table: table.id, key: row)] = line
    }

    /// The error for the first line that gave an object the values of a stored one, or of one on an earlier line.
    func first(in session: Session) -> DatabaseError? {
        for (row, line) in lines.sorted(by: { $0.value < $1.value }) {
            guard let table = session.table(row.table), table.contains(row.key) else { continue }
            for index in table.indexes where index.schema.kind == .unique {
                let values = index.columns.map { $0.value(at: row.key) }
                guard !values.contains(where: \.isNull) else { continue }
                let twins = index.rows(with: values).map { RowID(table: table.id, key: $0) }
                guard twins.contains(where: { $0 != row && lines[$0, default: 0] <= line }) else { continue }
                let field = index.columns.count == 1 ? index.columns[0].name : nil
                return .input(line: line, field: field, index.duplicateError(values).message)
            }
        }
        return nil
    }
}
