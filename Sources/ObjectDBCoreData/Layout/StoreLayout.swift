import ObjectDBCore

/// Where a store has the values and the links of each property of the model that wrote it.
package struct StoreLayout {
    /// The tables of Core Data's own, for history and CloudKit, and those of SQLite's.
    private static let bookkeeping: [String] = [
        "Z_PRIMARYKEY", "Z_METADATA", "Z_MODELCACHE", "ACHANGE", "ATRANSACTION", "ANSCK", "SQLITE_",
    ]

    package let store: CoreDataStore
    package let model: StoreModel
    let numbers: EntityNumbers
    /// Those of each attribute's leaves, and that of each to-one. One is nil where there is no value to read.
    private(set) var columns: [PropertyName: [String?]] = [:]
    /// The properties whose columns' names others want too.
    private(set) var contested: Set<PropertyName> = []
    private(set) var links: [PropertyName: LinkSource] = [:]
    /// The types of the columns that nothing has claimed yet, by their tables and their names.
    var unclaimed: [String: [String: String]] = [:]

    /// It throws unless the model accounts for every column, and the store has all that the model needs.
    package init(of store: CoreDataStore, writtenWith model: StoreModel) throws(DatabaseError) {
        (self.store, self.model) = (store, model)
        numbers = try EntityNumbers(of: model, in: store)
        for root in model.roots {
            let table = model.table(of: root.name)
            guard unclaimed[table] == nil, var free = try store.columns(of: table) else {
                throw store.mismatch("it has no table \(table) for '\(root.name)' alone")
            }
            for own in ["Z_PK", "Z_ENT", "Z_OPT"] { free[own] = nil }
            let claims = ColumnClaims(ofHierarchy: root.name, in: model, numbers: numbers, store: store)
            let settled = try claims.settle(taking: &free)
            columns.merge(settled) { $1 }
            contested.formUnion(settled.keys.filter(claims.isContested))
            unclaimed[table] = free
        }
        for entity in model.entities {
            for relationship in entity.relationships {
                links[PropertyName(entity.name, relationship.name)] = try claimLinks(of: relationship, in: entity.name)
            }
        }
        try checkThatNothingIsLeft()
    }

    /// Whether there is any object of an entity, or of one that inherits from it.
    package func hasObjects(of entity: String) throws(DatabaseError) -> Bool {
        try store.database.hasRows(in: numbers.rows(of: entity))
    }

    /// Whether an attribute is nil in any object. Core Data does not hold a column to what the model says.
    package func hasNulls(in attribute: PropertyName) throws(DatabaseError) -> Bool {
        let tests = (columns[attribute] ?? []).compactMap { $0.map { "\($0.quoted) IS NOT NULL" } }
        return try store.database.hasRows(
            in: "\(numbers.rows(of: attribute.entity)) AND 1 NOT IN (\(tests.joined(separator: ", ")))")
    }

    /// The properties of an entity that are unique together, by its model or by the names of its table's indexes.
    package func uniqueTuples(of entity: String) throws(DatabaseError) -> [[String]] {
        let prefix = "Z_\(entity)_UNIQUE_"
        let indexes = try store.database.rows(of: "PRAGMA index_list(\(model.table(of: entity).quoted))")
        let named = indexes.compactMap { $0[1].string }.filter { $0.hasPrefix(prefix) }.map {
            [String($0.trimmingPrefix(prefix))]
        }
        return named + (model[entity]?.uniqueTuples ?? [])
    }

    private func checkThatNothingIsLeft() throws(DatabaseError) {
        let left = unclaimed.flatMap { table, columns in columns.keys.map { "\(table).\($0)" } }.sorted()
        guard left.isEmpty else {
            throw store.mismatch("no property claims the column \(left.prefix(20).joined(separator: ", or "))")
        }
        for (table, isPlain) in store.tables.sorted(by: { $0.key < $1.key })
        where unclaimed[table] == nil && !Self.bookkeeping.contains(where: table.hasPrefix) {
            guard isPlain, try !store.database.hasRows(in: table.quoted) else {
                throw store.mismatch("no class or relationship claims the table \(table)")
            }
        }
    }
}
