// What a property's name means to the program's code, and the calls that change that.

extension Migrator {
    /// The column that answers when the program reads `name` from an object of either session.
    ///
    /// An old object that lacks the name follows the renames so far. Failing that it answers from the new object,
    /// which has what the program set under the name, or else the model's default.
    package func column(toRead name: String, of table: Table) throws(DatabaseError) -> Column {
        if let column = table.column(named: name) { return column }
        if table.catalog === old.catalog, let present = new.table(table.id),
            let column = present.column(named: name)
                ?? notes(on: present).formerNames[name].flatMap(present.column(storedAs:))
        {
            let stored = notes(on: column).predecessor ?? column
            return table.columns.first { $0.id == stored.id } ?? column
        }
        throw DatabaseError(
            .migration,
            "The migration reads '\(table.name).\(name)', which is not in the file or the model, and was not set or "
                + "renamed before. Check the spelling.")
    }

    /// The column that takes what the program sets under `name` on a new object, or nil if the value is to be held.
    package func column(toSet name: String, of table: Table, at row: RowKey) -> Column? {
        guard let column = table.column(named: name) else { return nil }
        let notes = notes(on: column)
        guard !notes.isHeld else { return nil }
        if !notes.isSettled { notes.written.insert(RowID(table: table.id, key: row)) }
        return column
    }

    /// Whether the column may be set directly from now on, without `column(toSet:of:at:)` taking note.
    package func isSettled(_ column: Column) -> Bool { notes(on: column).isSettled }

    /// Whether `name` is neither the file's nor the model's, and nothing is held under it for the row.
    package func isUnset(_ name: String, of table: Table, at row: RowKey) -> Bool {
        table.column(named: name).map { notes(on: $0).isHeld && !$0.cells.isPresent(row) } ?? true
    }

    /// The column of a new table that takes an old column's value when an old object is copied into the table.
    package func column(succeeding source: Column, in table: Table) -> Column? {
        let name = classes[source.table.id]?.formerNames[source.name] ?? source.name
        return table.column(named: name) ?? table.column(named: source.name)
    }

    /// Keeps what was set under a name that neither the file nor the model has, for a later rename to claim.
    package func hold(_ contents: Contents, as name: String, of table: Table, at row: RowKey) throws(DatabaseError) {
        if table.column(storedAs: name) == nil {
            try addColumn(to: table, named: name, type: ColumnType(.any, isOptional: true)).isHeld = true
        }
        guard let column = table.column(storedAs: name) else { return }
        guard try column.store(contents, at: row, makingObjects: false) else { throw column.refusal(of: "\(contents)") }
        notes(on: column).written.insert(RowID(table: table.id, key: row))
    }

    /// Gives up the values under `name` that would otherwise stop the migration. What the program set stays.
    package func discardProperty(_ name: String, of className: String) {
        guard let table = table(named: className) else { return }
        notes(on: table).discarded.insert(storedName(of: name, in: table))
    }

    /// Gives a property's values to the one of another name, in place of its own. Stored values do not move.
    package func renameProperty(of className: String, from oldName: String, to name: String) throws(DatabaseError) {
        guard let table = table(named: className) else {
            if unknownClasses[className] != .renamed { unknownClasses[className] = .altered }
            return
        }
        let newName = storedName(of: name, in: table)
        guard entity(of: table)?[property: oldName] == nil, oldName != newName else {
            throw DatabaseError(
                .migration,
                "Cannot rename '\(table.name).\(oldName)' to '\(name)': '\(oldName)' is still in the model.")
        }
        let history = notes(on: table)
        history.formerNames = history.formerNames.mapValues { $0 == oldName ? newName : $0 }
        history.formerNames[oldName] = newName
        history.formerNames[newName] = nil
        guard let source = table.column(storedAs: oldName) else {
            history.missingSource = history.missingSource ?? oldName
            return
        }
        let target = table.column(storedAs: newName)
        if notes(on: source).isHeld, let target {
            try fillColumns()
            try copy(notes(on: source).written, from: source, to: target)
            return try drop([source])
        }
        if let target {
            try keepNewObjects(of: target, in: source)
            try drop([target] + [notes(on: target).predecessor].compactMap(\.self))
        }
        notes(on: source).original = notes(on: source).original ?? source.schema
        try edit(source) { $0.name = newName }
        try addModel()
    }

    /// An object that the program made has the model's properties, and nothing of worth under the old name.
    private func keepNewObjects(of target: Column, in source: Column) throws(DatabaseError) {
        let table = source.table
        guard source.type.isStored(like: target.type) else { return }
        var rows = RowSet()
        for key in (old.table(table.id)?.counters.nextKey ?? 0)..<table.counters.nextKey {
            let row = RowID(table: table.id, key: key)
            if !notes(on: source).written.contains(row) { rows.insert(row) }
        }
        if target.type.isOptional, !source.type.isOptional { try edit(source) { $0.type.isOptional = true } }
        try copy(rows, from: target, to: source)
    }

    private func copy(_ rows: RowSet, from source: Column, to target: Column) throws(DatabaseError) {
        let notes = notes(on: target)
        for row in rows.members where source.table.contains(row.key) {
            let contents = source.contents(at: row.key)
            if case .value(.null) = contents, !target.type.isOptional {
                try target.storeDefault(at: row.key)
            } else if try !target.store(contents, at: row.key, makingObjects: true) {
                throw target.refusal(of: "\(contents), which the migration set as '\(source.name)'")
            }
            notes.written.insert(row)
        }
    }

    private func storedName(of name: String, in table: Table) -> String {
        entity(of: table)?.properties.first { $0.modelName == name }?.name ?? name
    }
}

extension Table {
    /// The column that the program or the file knows by `name`.
    fileprivate func column(named name: String) -> Column? {
        if case .column(let column)? = member(named: name) { column } else { column(storedAs: name) }
    }
}
