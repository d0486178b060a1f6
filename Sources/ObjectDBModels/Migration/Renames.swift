import ObjectDBCore

/// The properties that have yet to take over the values stored under their `originalName`. They all do so at once.
///
/// A model goes on declaring that name long after, perhaps when another property has it. So a column's history records
/// the rename. The first release kept no history, and for its files the names and the types have to tell.
struct Renames {
    private(set) var properties: [Property] = []
    /// What columns are to be called within their classes.
    private var newNames: [SchemaID: String] = [:]

    /// - Throws: If values would be lost whichever way a file with no history were read.
    init(for classes: [_ModelClass], in schema: StoredSchema) throws {
        for type in classes {
            guard let table = schema.table(seenBy: type.name) else { continue }
            var undecided = type.properties.filter { property in
                guard !property.isEphemeral, let former = property.originalName, former != property.name else {
                    return false
                }
                return table[column: former] != nil && table[column: property.name]?.history?.formerName != former
            }
            var due: [Property] = []
            while let place = undecided.firstIndex(where: { Self.isDue($0, in: table, after: due) }) {
                due.append(undecided.remove(at: place))
            }
            for property in undecided { try Self.checkLeavingAlone(property, in: table) }
            guard Set(due.map(\.originalName)).count == due.count else {
                throw DatabaseError(.migration, "Two properties of '\(type.name)' have the same originalName.")
            }
            properties += due
            try plan(due, in: table)
        }
    }

    /// Renames the columns.
    func apply(in session: Session) throws(DatabaseError) {
        guard !properties.isEmpty else { return }
        session.use(nil)
        try session.catalog.changeSchema { schema in
            for table in schema.tables.indices {
                for (place, column) in schema.tables[table].columns.enumerated() {
                    schema.tables[table].columns[place].name =
                        newNames[column.id]?.qualified(by: column.owner) ?? column.name
                }
            }
        }
    }

    /// A column whose name is taken from it gets a name that no model has, and so is dropped.
    private mutating func plan(_ due: [Property], in table: TableSchema) throws {
        for property in due {
            guard let column = property.originalName.flatMap({ table[column: $0] }) else { continue }
            let declarer = column.owner ?? table.name
            // Renaming the column would take it from the other classes that have it.
            if declarer != property.owner.name, table.lineage(of: property.owner.name).contains(declarer) {
                throw DatabaseError(
                    .migration,
                    "'\(property.qualifiedName)' cannot take over '\(declarer).\(column.name)' by its originalName. Move "
                        + "the property in one version, and rename it in the next.")
            }
            newNames[column.id] = property.name
            if let displaced = table.columns.first(where: { $0.name == property.name && $0.owner == column.owner }) {
                newNames[displaced.id] = newNames[displaced.id] ?? "replaced " + displaced.name
            }
        }
    }

    private static func isDue(_ property: Property, in table: TableSchema, after due: [Property]) -> Bool {
        guard let column = table[column: property.name], column.history == nil else { return true }
        let isVacated = due.contains { $0.originalName == property.name }
        return isVacated
            || !property.fits(column) && property.originalName.flatMap { table[column: $0] }.map(property.fits) == true
    }

    private static func checkLeavingAlone(_ property: Property, in table: TableSchema) throws {
        let former = property.originalName ?? ""
        // If the model has both names, the file is just what the first release made of this very model.
        guard !property.owner.properties.contains(where: { $0.name == former }),
            table[column: former].map(property.fits) == true
        else { return }
        throw DatabaseError(
            .migration,
            "The file has both '\(property.qualifiedName)' and its originalName '\(former)', and does not record which "
                + "holds the values to keep. Add a migration plan that starts from the file's model, or to keep those of "
                + "'\(property.name)', remove originalName.")
    }
}

extension Property {
    /// Whether a column has the property's type, but for being optional.
    fileprivate func fits(_ column: ColumnSchema) -> Bool {
        guard let wanted = codec?.columnType else {
            return column.type.target == target.name && column.type.isCollection == isToMany
        }
        return column.type.value == wanted.value && column.type.format == wanted.format
    }
}

extension StoredSchema {
    /// The table that holds a class, with only that class's columns, under the names that they have within it.
    fileprivate func table(seenBy className: String) -> TableSchema? {
        guard var table = table(holding: className) else { return nil }
        let lineage = table.lineage(of: className)
        table.columns = table.columns.filter { $0.owner.map(lineage.contains) ?? true }
        for (place, column) in table.columns.enumerated() {
            table.columns[place].name = column.name.unqualified(by: column.owner)
        }
        return table
    }
}
