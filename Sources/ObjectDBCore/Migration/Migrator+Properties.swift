// What a property's name means to the program's code, and the calls that change that.

extension Migrator {
    /// The column that answers when the program reads `name` from an object of either session.
    ///
    /// An old object that lacks the name follows the renames so far. Failing that it answers from the new object,
    /// which has what the program set under the name, or else the model's default.
    package func column(toRead name: String, of storedClass: StoredClass) throws(DatabaseError) -> Column {
        if let column = storedClass.column(named: name) { return column }
        let table = storedClass.table
        if table.catalog === old.catalog, let present = new.table(table.id)?.storedClass(storedClass.id),
            let column = present.column(named: name)
                ?? present.names(of: name).lazy.compactMap({ self.notes(on: present.table).formerNames[$0] }).first
                .flatMap(present.table.column(storedAs:))
        {
            let stored = notes(on: column).predecessor ?? column
            return table.columns.first { $0.id == stored.id } ?? column
        }
        throw DatabaseError(
            .migration,
            "The migration reads '\(storedClass.name).\(name)', which is not in the file or the model, and was not set or "
                + "renamed before. Check the spelling.")
    }

    /// The column that takes what the program sets under `name` on a new object, or nil if the value is to be held.
    package func column(toSet name: String, of table: Table, at row: RowKey) -> Column? {
        guard let column = table.storedClass(at: row).column(named: name) else { return nil }
        let notes = notes(on: column)
        guard !notes.isHeld else { return nil }
        if !notes.isSettled { notes.written.insert(RowID(table: table.id, key: row)) }
        return column
    }

    /// Whether the column may be set directly from now on, without `column(toSet:of:at:)` taking note.
    package func isSettled(_ column: Column) -> Bool { notes(on: column).isSettled }

    /// Whether `name` is neither the file's nor the model's, and nothing is held under it for the row.
    package func isUnset(_ name: String, of table: Table, at row: RowKey) -> Bool {
        table.storedClass(at: row).column(named: name).map { notes(on: $0).isHeld && !$0.cells.isPresent(row) } ?? true
    }

    /// The column of a new class that takes an old column's value when an old object is copied into the class.
    package func column(succeeding source: Column, in storedClass: StoredClass) -> Column? {
        let name = classes[source.table.id]?.formerNames[source.name]?.unqualified(by: source.schema.owner)
        return name.flatMap(storedClass.column(named:)) ?? storedClass.column(named: source.propertyName)
    }

    /// Keeps what was set under a name that neither the file nor the model has, for a later rename to claim.
    package func hold(_ contents: Contents, as name: String, of table: Table, at row: RowKey) throws(DatabaseError) {
        guard table.column(storedAs: name).map({ notes(on: $0).isHeld }) != false else {
            throw DatabaseError(.migration, "Class '\(table.storedClass(at: row).name)' has no property '\(name)'.")
        }
        if table.column(storedAs: name) == nil {
            try addColumn(to: table, named: name, type: ColumnType(.any, isOptional: true)).isHeld = true
        }
        guard let column = table.column(storedAs: name) else { return }
        guard try column.store(contents, at: row, makingObjects: false) else { throw column.refusal(of: "\(contents)") }
        notes(on: column).written.insert(RowID(table: table.id, key: row))
    }

    /// Gives up the values under `name` that would otherwise stop the migration. What the program set stays.
    package func discardProperty(_ name: String, of className: String) {
        guard let wanted = storedClass(named: className) else { return }
        let stored = property(name, of: wanted)?.name ?? wanted.column(storedAs: name)?.schema.name ?? name
        notes(on: wanted.table).discarded.insert(stored)
    }

    /// Gives a property's values to the one of another name, in place of its own. Stored values do not move.
    @_optimize(none)
    package func renameProperty(of className: String, from former: String, to name: String) throws(DatabaseError) {
        guard let wanted = storedClass(named: className) else {
            if unknownClasses[className] != .renamed { unknownClasses[className] = .altered }
            return
        }
        let table = wanted.table
        let (declared, stored) = (property(name, of: wanted), wanted.column(storedAs: former))
        let owner = declared == nil ? stored?.schema.owner : declared?.owner
        let oldName = stored?.schema.name ?? former.qualified(by: owner)
        let newName = declared?.name ?? name.qualified(by: owner)
        guard entity(of: table)?[property: oldName] == nil, oldName != newName else {
            throw DatabaseError(
                .migration,
                "Cannot rename '\(wanted.name).\(former)' to '\(name)': '\(former)' is still in the model.")
        }
        if let stored, stored.schema.owner != owner, !notes(on: stored).isHeld,
            let heir = table.column(storedAs: newName)
        {
            // Another class declares the new property, so its column has other rows.
            try fillColumns()
            let limit = old.table(table.id)?.counters.nextKey ?? 0
            return try move(stored, to: heir, at: table.rows.lazy.filter { $0 < limit && wanted.includes($0) })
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
            guard target.applies(to: row.key) else {
                if contents.isEmpty { continue }
                throw target.refusal(of: "what the migration set as '\(source.name)' on an object of another class")
            }
            if case .value(.null) = contents, !target.type.isOptional {
                try target.storeDefault(at: row.key)
            } else if try !target.store(contents, at: row.key, makingObjects: true) {
                throw target.refusal(of: "\(contents), which the migration set as '\(source.name)'")
            }
            notes.written.insert(row)
        }
    }

    /// The model's property that a class declares or inherits, by its name in the program or in the file.
    private func property(_ name: String, of storedClass: StoredClass) -> Entity.Property? {
        let (names, properties) = (storedClass.names(of: name), entity(of: storedClass.table)?.properties ?? [])
        return properties.first { names.contains($0.modelName) } ?? properties.first { names.contains($0.name) }
    }
}

extension StoredClass {
    /// The column that the program or the file knows by `name`. The model's comes before one that it has moved from.
    fileprivate func column(named name: String) -> Column? {
        guard table.hierarchy != nil else { return table.column(named: name) }
        let columns = names(of: name).compactMap(table.column(named:)).filter(has)
        return columns.first { table.entity?[property: $0.schema.name] != nil } ?? columns.first
    }
}

extension Table {
    fileprivate func column(named name: String) -> Column? {
        if case .column(let column)? = member(named: name) { column } else { column(storedAs: name) }
    }
}
