import ObjectDBCore

/// The properties that have yet to take over the values stored under their `originalName`. They all do so at once.
///
/// A model goes on declaring that name long after, perhaps when another property has it. So a column's history records
/// the rename. The first release kept no history, and for its files the names and the types have to tell.
struct Renames {
    private(set) var properties: [Property] = []

    /// - Throws: If values would be lost whichever way a file with no history were read.
    init(for classes: [_ModelClass], in schema: StoredSchema) throws {
        for type in classes {
            guard let table = schema[table: type.name] else { continue }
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
        }
    }

    /// Renames the columns. One whose name is taken from it gets a name that no model has, and so is dropped.
    func apply(in session: Session) throws(DatabaseError) {
        guard !properties.isEmpty else { return }
        session.use(nil)
        try session.catalog.changeSchema { schema in
            for table in schema.tables.indices {
                let own = properties.filter { $0.owner.name == schema.tables[table].name }
                for (place, column) in schema.tables[table].columns.enumerated() {
                    let heir = own.first { $0.originalName == column.name }
                    let isDisplaced = own.contains { $0.name == column.name }
                    schema.tables[table].columns[place].name =
                        heir?.name ?? (isDisplaced ? "replaced " : "") + column.name
                }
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
