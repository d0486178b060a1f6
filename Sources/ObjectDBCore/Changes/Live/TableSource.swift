/// A table's rows. Their keys serve as ids, so nothing has to be remembered.
final class TableSource: LiveSource {
    let table: Table

    init(_ table: Table) {
        self.table = table
    }

    var count: Int { table.count }

    var allIDs: [MemberID] { Array(table.rows) }

    var elementTables: [Table] { [table] }

    func contains(_ id: MemberID) -> Bool { table.contains(id) }

    func member(_ id: MemberID) -> Member { Member(value: .link(RowID(table: table.id, key: id))) }

    func ids(of rows: RowSet) -> [MemberID] {
        var ids: [MemberID] = []
        rows.forEachRow { if $0.table == table.id { ids.append($0.key) } }
        return ids
    }

    func update(for impact: Impact?) -> [MemberID]? {
        impact.map { ids(of: $0.rowsInsertedOrDeleted(in: table)) }
    }
}
