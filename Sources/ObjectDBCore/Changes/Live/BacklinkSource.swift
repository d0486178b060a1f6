/// The objects that link to a row through a column, once for each link.
final class BacklinkSource: RememberingSource {
    private(set) var members: MemberTable = MemberTable()
    private let column: Column
    private let target: RowID

    init(_ column: Column, to target: RowID) {
        self.column = column
        self.target = target
    }

    var elementTables: [Table] { [column.table] }

    func update(for impact: Impact?) -> [MemberID]? {
        members.forgetDeparted()
        guard let impact else { return reload() }
        guard impact.changes[.relinked(column: column.id)].contains(target) else { return [] }
        var suspects = impact.rowsInsertedOrDeleted(in: column.table)
        suspects.formUnion(impact.changes[.changed(column: column.id)])
        guard suspects.count <= count else { return reload() }
        var touched: [MemberID] = []
        suspects.forEachRow { row in
            let links = column.table.contains(row.key) ? column.values(at: row.key) : []
            touched += setCount(of: row, to: links.count { $0.target == target })
        }
        return touched
    }

    private func reload() -> [MemberID] {
        var counts: [RowID: Int] = [:]
        for row in allIDs.compactMap({ members[$0].value.target }) { counts[row] = 0 }
        for source in column.backlinks?.sources(of: target) ?? [] {
            counts[RowID(table: column.table.id, key: source.row)] = source.count
        }
        return counts.flatMap { setCount(of: $0.key, to: $0.value) }
    }

    /// - Returns: The members that it added or removed.
    private func setCount(of row: RowID, to count: Int) -> [MemberID] {
        let known = members.ids(of: row).sorted()
        guard count < known.count else {
            return (known.count..<count).map { _ in members.add(Member(value: .link(row), label: Int64(row.key))) }
        }
        for id in known[count...] { members.remove(id) }
        return Array(known[count...])
    }
}
