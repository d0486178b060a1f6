extension Session {
    /// Deletes rows, with the embedded objects that they own and whatever their cascade rules reach.
    ///
    /// Links to them become null or leave their collections. Rows that are gone already are skipped. This is the only
    /// way that a row is deleted. It costs the rows' links in both directions, and never a scan of a table.
    package func delete(_ rows: some Sequence<RowID>) {
        let doomed: RowSet = reach(from: rows)
        let chunks: [(table: SchemaID, number: Chunk.Number, slots: SlotMask)] = doomed.chunks
        var survivors: [SchemaID: (column: Column, links: [RowKey: Int])] = [:]
        for chunk in chunks {
            for column in table(chunk.table)?.incomingColumns ?? [] where column.table.count > 0 {
                for slot in chunk.slots {
                    let target: RowID = RowID(table: chunk.table, key: Chunk.row(chunk.number, slot: slot))
                    for source in column.backlinks?.sources(of: target) ?? []
                    where !doomed.contains(RowID(table: column.table.id, key: source.row)) {
                        survivors[column.id, default: (column, [:])].links[source.row, default: 0] += source.count
                    }
                }
            }
        }
        for (column, links) in survivors.values { remove(links, of: column, to: doomed) }
        for chunk in chunks {
            let table: Table? = table(chunk.table)
            for slot in chunk.slots { table?.erase(Chunk.row(chunk.number, slot: slot)) }
        }
    }

    /// Deletes every row of the given tables.
    package func deleteAllRows(of tables: [Table]) {
        delete(tables.lazy.flatMap { table in table.rows.lazy.map { RowID(table: table.id, key: $0) } })
    }

    func checkDeniedDeletions() throws(DatabaseError) {
        for (column, target) in deniedDeletions where table(target.table)?.contains(target.key) == true {
            throw DatabaseError(
                .constraint,
                "An object of class '\(column.table.name)' cannot be deleted while '\(column.qualifiedName)' links to "
                    + "an object, because its delete rule is deny. Delete or unlink the linked objects first.")
        }
        deniedDeletions.removeAll()
    }

    /// Everything that goes with `rows`. It keeps its own stack, so that a long chain cannot overflow the thread's.
    private func reach(from rows: some Sequence<RowID>) -> RowSet {
        var doomed: RowSet = RowSet()
        var pending: [RowID] = []
        var current: Table?
        for root in rows {
            pending.append(root)
            while let row: RowID = pending.popLast() {
                if current?.id != row.table { current = table(row.table) }
                guard let table: Table = current, table.contains(row.key), doomed.insert(row) else { continue }
                for column in table.linkColumns {
                    applyDeleteRule(of: column, at: row.key, addingTo: &pending)
                }
            }
        }
        return doomed
    }

    private func applyDeleteRule(of column: Column, at row: RowKey, addingTo pending: inout [RowID]) {
        let rule: DeleteRule = column.schema.onDelete
        guard rule != .nullify || column.target?.isEmbedded != false else { return }
        for case .link(let target) in column.values(at: row) {
            if rule == .deny {
                deniedDeletions.append((column, target))
            } else if rule == .cascade || table(target.table)?.isEmbedded == true {
                pending.append(target)
            }
        }
    }

    private func remove(_ links: [RowKey: Int], of column: Column, to doomed: RowSet) {
        for (row, count) in links.sorted(by: { $0.key < $1.key }) {
            if column.type.isCollection {
                column.collection(at: row).removeLinks(count: count, to: doomed)
            } else {
                column.replace(column.value(at: row), with: .null, at: row)
            }
        }
    }
}
