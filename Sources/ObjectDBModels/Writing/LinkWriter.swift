import ObjectDBCore

/// Carries the unsaved links of objects to the rows of a write, each side by itself. Call ``finish()`` at the end.
struct LinkWriter {
    private struct List: Hashable {
        let property: Property
        let row: RowKey
    }

    let bindings: Bindings
    /// The rows of inserted objects, by the numbers of their keys.
    private var insertedRows: [RowKey] = []
    /// The links that lists have to lose, gathered so that each list is searched once.
    private var staleLinks: [List: ListEdit] = [:]

    init(_ bindings: Bindings) {
        self.bindings = bindings
    }

    /// The row that a key stands for, if it has one that lives.
    func row(for key: RowKey, of type: _ModelClass) -> RowKey? {
        row(for: key).flatMap { bindings[type].table.contains($0) ? $0 : nil }
    }

    /// The row that a key has been given, whether or not it lives.
    func row(for key: RowKey) -> RowKey? {
        guard let number = key.unsavedNumber else { return key }
        return number < insertedRows.count && insertedRows[number] != RowID.missingKey ? insertedRows[number] : nil
    }

    mutating func didInsert(_ key: RowKey, at row: RowKey) {
        guard let number = key.unsavedNumber else { return }
        while insertedRows.count <= number { insertedRows.append(RowID.missingKey) }
        insertedRows[number] = row
    }

    /// The row that a to-one of an object leads to.
    func target(of toOne: Property, in state: _ModelState) -> RowKey? {
        if case .model(let held) = state.slots[toOne.slot], held.state.view !== state.view { return nil }
        return state.slots[toOne.slot].targetKey.flatMap { row(for: $0, of: toOne.target) }
    }

    /// An object's edit of a list, in terms of rows.
    func edit(of toMany: Property, in state: _ModelState) -> ListEdit? {
        let table = bindings[toMany.target].table
        return state.listEdits[toMany.slot]?.translated { row(for: $0).flatMap { table.contains($0) ? $0 : nil } }
    }

    func set(_ toOne: Property, to target: RowKey?, at row: RowKey) throws(DatabaseError) {
        let column = bindings[toOne.owner][toOne]
        try column.set(target.map(column.link(to:)) ?? .null, at: row)
    }

    /// Makes the other side agree with a to-one that has been set, whatever others have done to either.
    mutating func reconcile(_ toOne: Property, at row: RowKey) throws(DatabaseError) {
        guard let inverse = toOne.inverse else { return }
        let (column, mirror) = (bindings[toOne.owner][toOne], bindings[toOne.target][inverse])
        let target = column.value(at: row).target?.key
        for holder in mirror.rows(linkingTo: row) where holder != target {
            if inverse.isToMany {
                staleLinks[List(property: inverse, row: holder), default: ListEdit(of: .empty)].remove(row)
            } else {
                try mirror.removeLink(to: row, at: holder)
            }
        }
        guard let target else { return }
        try mirror.addLink(to: row, at: target)
        for rival in inverse.isToMany ? [] : column.rows(linkingTo: target) where rival != row {
            try column.removeLink(to: target, at: rival)
        }
    }

    mutating func finish() throws(DatabaseError) {
        for (list, edit) in exchange(&staleLinks, with: [:]) {
            try bindings[list.property.owner][list.property].apply(edit, at: list.row)
        }
    }
}
