/// Which rows some commits affected, directly or through links. All observers share one, and what it has worked out.
///
/// It follows links backwards from the changed rows, as they are now. That misses nothing: where a path leads somewhere
/// new, the first link on it that changed is a changed row itself, and the links before that one are as they were.
final class Impact {
    private struct Reach: Hashable {
        let table: SchemaID
        let depth: Int
    }

    private(set) var changes: ChangeSet
    private var byPath: [MemberPath: RowSet] = [:]
    private var byReach: [Reach: RowSet] = [:]
    private var cameOrWent: [SchemaID: RowSet] = [:]

    init(_ changes: ChangeSet, in session: Session) {
        self.changes = changes
        creditOwners(ofNested: session.catalog.nestedCollections)
    }

    func rowsInsertedOrDeleted(in table: Table) -> RowSet {
        if let known = cameOrWent[table.id] { return known }
        var rows = changes[.inserted].rows(of: table.id)
        rows.formUnion(changes[.deleted].rows(of: table.id))
        cameOrWent[table.id] = rows
        return rows
    }

    /// Whether a value of the column has come, gone or changed.
    func changesValues(of column: Column) -> Bool {
        !changes[.changed(column: column.id)].isEmpty || !rowsInsertedOrDeleted(in: column.table).isEmpty
    }

    /// The rows from which something along `path` has changed.
    func rows(affectedAlong path: MemberPath) -> RowSet {
        if path.topics.count == 1 { return changes[path.topics[0]] }
        if let known = byPath[path] { return known }
        var rows = RowSet()
        for (member, topic) in zip(path.members, path.topics).reversed() {
            rows = Self.rows(leadingTo: rows, through: member)
            rows.formUnion(changes[topic])
        }
        byPath[path] = rows
        return rows
    }

    /// The rows of `table` that changed, or from which at most `depth` links lead to one that did.
    func rows(of table: Table, changedWithin depth: Int) -> RowSet {
        let reach = Reach(table: table.id, depth: depth)
        if let known = byReach[reach] { return known }
        var rows = RowSet()
        for column in table.columns {
            rows.formUnion(changes[.changed(column: column.id)])
            for target in depth > 0 ? column.possibleTargets : [] {
                let changed = self.rows(of: target, changedWithin: depth - 1)
                rows.formUnion(Self.rows(leadingTo: changed, through: .column(column)))
            }
        }
        byReach[reach] = rows
        return rows
    }

    private static func rows(leadingTo ends: RowSet, through member: Table.Member) -> RowSet {
        var starts = RowSet()
        ends.forEachRow { end in
            switch member {
            case .column(let column):
                for source in column.backlinks?.sources(of: end) ?? [] {
                    starts.insert(RowID(table: column.table.id, key: source.row))
                }
            case .backlinks(let column) where column.table.contains(end.key):
                for case .link(let target) in column.values(at: end.key) { starts.insert(target) }
            case .backlinks: break
            }
        }
        return starts
    }

    /// A collection nested in a value of type `any` is part of that value, so a change to it is one to its owner.
    private func creditOwners(ofNested tables: [Table]) {
        var pending: [RowID] = []
        for column in tables.flatMap(\.columns) {
            changes[.changed(column: column.id)].forEachRow { pending.append($0) }
        }
        while let nested = pending.popLast() {
            for column in tables.first(where: { $0.id == nested.table })?.incomingColumns ?? [] {
                for source in column.backlinks?.sources(of: nested) ?? [] {
                    let owner = RowID(table: column.table.id, key: source.row)
                    let isNew = changes.rows[.changed(column: column.id), default: RowSet()].insert(owner)
                    if isNew, column.table.isNestedCollection { pending.append(owner) }
                }
            }
        }
    }
}

extension Column {
    /// The tables that the column's links can point into.
    var possibleTargets: [Table] {
        guard type.value == .any else { return target.map { [$0] } ?? [] }
        return table.catalog.tables.filter { !$0.isEmbedded || $0.isNestedCollection }
    }
}
