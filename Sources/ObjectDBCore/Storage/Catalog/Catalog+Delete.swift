extension Catalog {
    /// Deletes rows, with the embedded objects that they own and whatever their cascade rules reach.
    ///
    /// Links to them become null or leave their collections. Rows that are gone already are skipped. It costs the rows'
    /// links in both directions, and never a scan of a table.
    package func delete(_ rows: some Sequence<RowID>) {
        erase(reach(from: rows) { _, _, _ in true })
    }

    /// The rows that deleting `rows` would delete, themselves included. It needs no write.
    package func cascade(from rows: some Sequence<RowID>) -> RowSet {
        reach(from: rows) { column, _, _ in column.schema.onDelete == .cascade }
    }

    /// Runs `body`, and only then deletes the embedded objects that it replaced or removed.
    package func keepingDisownedObjects(_ body: () throws(DatabaseError) -> Void) throws(DatabaseError) {
        let level = store.openWrite.level
        guard level.disowned == nil else { return try body() }
        level.disowned = []
        defer {
            // An update that names one owner twice can put an object back.
            let orphans = (level.disowned.take() ?? []).compactMap { column, target in
                column.backlinks?.sources(of: target).isEmpty == true ? target : nil
            }
            if !orphans.isEmpty { deleteOrphans(orphans) }
        }
        try body()
    }

    /// Call with the embedded objects that `column` no longer holds.
    func disown(_ rows: [RowID], from column: Column) {
        let level = store.openWrite.level
        guard level.disowned != nil else { return deleteOrphans(rows) }
        level.disowned?.append(contentsOf: rows.lazy.map { (column, $0) })
    }

    /// Deletes embedded objects that have no owner.
    ///
    /// To move or update such an object is to replace it with a copy. So its delete rules spare whatever an object that
    /// stays links to through the same property.
    func deleteOrphans(_ rows: [RowID]) {
        lazy var orphans = reach(from: rows) { _, _, _ in false }
        var verdicts: [SchemaID: [RowID: Bool]] = [:]
        let leaving = reach(from: rows) { column, row, target in
            func isOrphan(_ row: RowKey) -> Bool { orphans.contains(RowID(table: column.table.id, key: row)) }
            guard isOrphan(row) else { return true }
            let verdict =
                verdicts[column.id]?[target]
                ?? (column.backlinks?.sources(of: target) ?? []).map(\.row).allSatisfy(isOrphan)
            verdicts[column.id, default: [:]][target] = verdict
            return verdict
        }
        erase(leaving)
    }

    /// Deletes live rows, and applies no delete rule. This is the only way that a row is deleted.
    /// - Parameter isRead: Whether a column has to lose its links to them. Only a scratch session may leave any.
    package func erase(_ leaving: RowSet, unlinking isRead: (Column) -> Bool = { _ in true }) {
        let chunks = leaving.chunks
        var survivors: [SchemaID: (column: Column, links: [RowKey: Int])] = [:]
        for chunk in chunks {
            for column in table(chunk.table)?.incomingColumns ?? [] where column.table.count > 0 && isRead(column) {
                for slot in chunk.slots {
                    let target = RowID(table: chunk.table, key: Chunk.row(chunk.number, slot: slot))
                    for source in column.backlinks?.sources(of: target) ?? []
                    where !leaving.contains(RowID(table: column.table.id, key: source.row)) {
                        survivors[column.id, default: (column, [:])].links[source.row, default: 0] += source.count
                    }
                }
            }
        }
        for (column, links) in survivors.values { remove(links, of: column, to: leaving) }
        for chunk in chunks {
            let table = table(chunk.table)
            for slot in chunk.slots { table?.erase(Chunk.row(chunk.number, slot: slot)) }
        }
    }

    /// Deletes every row of the given tables.
    package func deleteAllRows(of tables: [Table]) {
        delete(tables.lazy.flatMap { table in table.rows.lazy.map { RowID(table: table.id, key: $0) } })
    }

    /// Everything that goes with `rows`. It keeps its own stack, so that a long chain cannot overflow the thread's.
    /// - Parameter obeysRule: Whether a column's cascade or deny rule holds for the link from a row to a target.
    private func reach(from rows: some Sequence<RowID>, obeysRule: (Column, RowKey, RowID) -> Bool) -> RowSet {
        var leaving = RowSet()
        var pending: [RowID] = []
        var current: Table?
        for root in rows {
            pending.append(root)
            while let row = pending.popLast() {
                if current?.id != row.table { current = table(row.table) }
                guard let table = current, table.contains(row.key), leaving.insert(row) else { continue }
                for column in table.linkColumns {
                    applyDeleteRule(of: column, at: row.key, if: obeysRule, addingTo: &pending)
                }
            }
        }
        return leaving
    }

    private func applyDeleteRule(
        of column: Column, at row: RowKey, if obeysRule: (Column, RowKey, RowID) -> Bool,
        addingTo pending: inout [RowID]
    ) {
        let rule = column.schema.onDelete
        guard rule != .nullify || column.target?.isEmbedded != false else { return }
        for case .link(let target) in column.values(at: row) {
            if table(target.table)?.isEmbedded == true {
                pending.append(target)
            } else if rule != .nullify, obeysRule(column, row, target) {
                if rule == .deny {
                    store.openWrite.level.deniedDeletions.append((column, target))
                } else {
                    pending.append(target)
                }
            }
        }
    }

    private func remove(_ links: [RowKey: Int], of column: Column, to leaving: RowSet) {
        for (row, count) in links.sorted(by: { $0.key < $1.key }) {
            if column.type.isCollection {
                column.collection(at: row).removeLinks(count: count, to: leaving)
            } else {
                column.replace(column.value(at: row), with: .null, at: row)
            }
        }
    }
}

extension WriteLevel {
    func checkDeniedDeletions() throws(DatabaseError) {
        for (column, target) in deniedDeletions
        where column.table.catalog.table(target.table)?.contains(target.key) == true {
            throw DatabaseError(
                .deniedDelete,
                "An object of class '\(column.table.name)' cannot be deleted while '\(column.qualifiedName)' links to "
                    + "an object, because its delete rule is deny. Delete or unlink the linked objects first.")
        }
    }
}
