// Brings the model's properties into the write before the program's code runs, and drops the rest afterwards.

extension Migrator {
    /// Starts the name of a column whose property has changed type. No model can have such a name.
    private static let hiddenPrefix: String = "\0"

    /// Gives every property of the model a column of its type, and touches no row. Call it again after a rename.
    ///
    /// Indexes wait until the end, so that a renamed column keeps its own and a new one is built only once.
    @_optimize(size)
    func addModel() throws(DatabaseError) {
        hasPropertiesToMove = true
        var schema = new.schema
        var displaced: [(table: SchemaID, column: SchemaID, predecessor: SchemaID)] = []
        // The delete rules of classes and properties that are going must not delete what stays.
        for position in schema.tables.indices { schema.tables[position].removeDeleteRules() }
        // An entity with a stray subclass waits for its root to be renamed.
        for entity in model.entities where schema.straySubclass(of: entity) == nil {
            guard let position = schema.tables.firstIndex(where: { $0.name == entity.name }),
                let table = new.table(storedAs: entity.name)
            else {
                schema.addTable(for: entity)
                continue
            }
            schema.arrangeSubclasses(of: entity)
            var edited = schema.tables[position]
            // A class becomes embedded only at the end, when each object can be given one owner.
            edited.isEmbedded = edited.isEmbedded && entity.isEmbedded
            for property in entity.properties {
                let place = edited.columns.firstIndex { $0.name == property.name }
                if let place, edited.columns[place].type.isStored(like: property.type) {
                    if edited.columns[place].type.isOptional, !property.type.isOptional {
                        notes(on: table)[edited.columns[place].id].work = .replaceNulls
                    }
                    edited.columns[place].type = property.type
                    edited.columns[place].onDelete = property.onDelete
                    continue
                }
                let id = schema.makeID()
                // A fill would be read in the rows of every class.
                let fill = property.owner == nil ? property.fill : nil
                edited.columns.append(
                    ColumnSchema(
                        id: id, name: property.name, type: property.type, onDelete: property.onDelete,
                        fill: fill ?? .null, owner: property.owner))
                notes(on: table)[id].work = place != nil ? .convert : fill == nil ? .storeDefaults : nil
                guard let place else { continue }
                edited.columns[place].name = Self.hiddenPrefix + property.name
                displaced.append((table.id, id, edited.columns[place].id))
            }
            schema.tables[position] = edited
        }
        if schema != new.schema { try new.catalog.changeSchema { $0 = schema } }
        for (table, column, predecessor) in displaced {
            classes[table]?[column].predecessor = new.table(table)?.columns.first { $0.id == predecessor }
        }
    }

    /// Undoes the changes of type that came only of a class's new name.
    func restoreLinks(retargetedFrom oldName: String, to newName: String) throws(DatabaseError) {
        for column in tables.flatMap(\.columns) where column.type.target == newName {
            guard let predecessor = notes(on: column).predecessor, predecessor.type.target == oldName else { continue }
            try drop([column])
            try edit(predecessor) { $0.name = column.schema.name }
        }
    }

    /// Does the work on rows that `addModel` put off. Call it before anything reads or changes an object.
    func fillColumns() throws(DatabaseError) {
        for column in tables.flatMap(\.columns) {
            let notes = notes(on: column)
            notes.isSettled = notes.predecessor == nil && entity(of: column.table)?[property: column.schema.name] != nil
            guard let work = notes.work.take() else { continue }
            // A default may make objects of this very class, and those have their values already.
            try meter.visitRows(of: column.table, below: column.table.counters.nextKey) { row throws(DatabaseError) in
                guard column.applies(to: row) else { return }
                switch work {
                case .storeDefaults: try column.storeDefault(at: row)
                case .replaceNulls: try replaceNulls(in: column, at: row)
                case .convert: try convert(row, into: column, notes: notes)
                }
            }
        }
        try moveProperties()
    }

    private func replaceNulls(in column: Column, at row: RowKey) throws(DatabaseError) {
        guard column.type.isCollection else {
            if !column.cells.isPresent(row) { try column.storeDefault(at: row) }
            return
        }
        let values = column.values(at: row)
        guard values.contains(where: \.isNull) else { return }
        try column.replaceElements(
            at: row, with: values.map { $0.isNull ? column.type.zero : $0 }, keys: column.collection(at: row).keys)
    }

    private func convert(_ row: RowKey, into column: Column, notes: ColumnNotes) throws(DatabaseError) {
        guard let predecessor = notes.predecessor else { return }
        if formerClasses[column.table.storedClass(at: row).id]?.blank.contains(predecessor.id) == true {
            return try column.storeDefault(at: row)
        }
        var contents = predecessor.contents(at: row)
        if contents.isEmpty, column.type.value != .any || column.type.isCollection {
            guard column.type.isOptional || column.type.isCollection else { return try column.storeDefault(at: row) }
            contents = .value(.null)
        }
        guard try !column.store(contents, at: row, makingObjects: false) else { return }
        notes.unconverted.insert(RowID(table: column.table.id, key: row))
        try column.storeDefault(at: row)
    }

    /// Leaves the model's classes just as the model has them, or throws if that would lose something.
    @_optimize(size)
    func finish() throws(DatabaseError) {
        try checkThatSubclassesStay(awaitingRenames: false)
        try fillColumns()
        if let error = new.writeError { throw error }
        try checkThatNothingIsLost()
        try dropSubclasses()
        let dropped = tables.filter { notes(on: $0).isDropped && $0.hierarchy == nil }
        try drop(
            tables.flatMap(\.columns).filter { column in
                guard let entity = entity(of: column.table), entity.governs(column.schema) else {
                    return dropped.contains { $0 === column.table || $0 === column.target }
                }
                return entity[property: column.schema.name] == nil
            })
        try new.catalog.changeSchema { $0.tables.removeAll { table in dropped.contains { $0.id == table.id } } }
        try finishMovingClasses()
        let embedding = tables.filter { !$0.isEmbedded && entity(of: $0)?.isEmbedded == true }
        for table in embedding { try edit(table) { $0.removeDeleteRules() } }
        if mayHaveOrphans || !embedding.isEmpty { try OwnerAssignment(in: new, embedding: embedding).run(meter: meter) }
        for table in embedding { try edit(table) { $0.isEmbedded = true } }
        try restoreRulesOfUnknownClasses()
        try new.catalog.conform(to: model)
    }

    /// Gives the classes that the model lacks their delete rules back, for whoever deletes their objects later.
    private func restoreRulesOfUnknownClasses() throws(DatabaseError) {
        for column in tables.flatMap(\.columns) where entity(of: column.table)?.governs(column.schema) != true {
            // What has become embedded goes with its owner in any case.
            guard let rule = formerRules[column.id], column.target?.isEmbedded != true || rule != .deny else {
                continue
            }
            try edit(column) { $0.onDelete = rule }
        }
    }

    // MARK: Editing the schema

    func addColumn(to table: Table, named name: String, type: ColumnType) throws(DatabaseError) -> ColumnNotes {
        var id: SchemaID = 0
        try new.catalog.changeSchema { schema in
            id = schema.makeID()
            schema.editTable(table.id) { $0.columns.append(ColumnSchema(id: id, name: name, type: type)) }
        }
        return notes(on: table)[id]
    }

    /// Deletes columns with their indexes. The embedded objects that they own go at the end.
    @_optimize(none)
    func drop(_ columns: [Column]) throws(DatabaseError) {
        guard !columns.isEmpty else { return }
        let ids = Set(columns.map(\.id))
        mayHaveOrphans = mayHaveOrphans || columns.contains { $0.hasOwnedObjects }
        try new.catalog.changeSchema { schema in
            for position in schema.tables.indices {
                schema.tables[position].columns.removeAll { ids.contains($0.id) }
                schema.tables[position].indexes.removeAll { !ids.isDisjoint(with: $0.columns) }
            }
        }
    }

    func edit(_ table: Table, _ change: (inout TableSchema) -> Void) throws(DatabaseError) {
        try new.catalog.changeSchema { $0.editTable(table.id, change) }
    }

    func edit(_ column: Column, _ change: (inout ColumnSchema) -> Void) throws(DatabaseError) {
        try edit(column.table) { table in
            for place in table.columns.indices where table.columns[place].id == column.id {
                change(&table.columns[place])
            }
        }
    }
}

extension Column {
    /// False if the column certainly owns nothing, which spares a walk over every embedded object.
    var hasOwnedObjects: Bool {
        guard type.canHoldLinks, target?.isEmbedded != false else { return false }
        return backlinks?.tree.count(from: Bytes(start: nil, count: 0), to: nil, limit: 1) != 0
    }
}

extension StoredSchema {
    fileprivate mutating func editTable(_ id: SchemaID, _ change: (inout TableSchema) -> Void) {
        for position in tables.indices where tables[position].id == id { change(&tables[position]) }
    }
}

extension TableSchema {
    fileprivate mutating func removeDeleteRules() {
        for place in columns.indices { columns[place].onDelete = .nullify }
    }
}
