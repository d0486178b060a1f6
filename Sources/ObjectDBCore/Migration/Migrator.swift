/// Takes the open write from the schema that it has to one model, and serves the program's code on the way.
///
/// While that code runs, the write has the model's properties beside the file's own. Nothing is dropped until the code
/// has returned and every value that would go is accounted for.
package final class Migrator {
    /// Reads the file as it was when the stage began. It finds no rows once the stage is over.
    package let old: Session
    /// The session with the open write.
    package let new: Session
    package let model: Model
    package let oldVersion: SchemaVersion
    package private(set) var isRunning: Bool = true

    let meter: ProgressMeter
    var classes: [SchemaID: ClassNotes] = [:]
    /// The names that classes had before they were renamed, whether or not the file knew them.
    var formerClassNames: [String: String] = [:]
    /// Class names that neither schema has, and how the program used each.
    var unknownClasses: [String: UnknownClassUse] = [:]
    /// Whether a column that owned embedded objects or nested collections has been dropped.
    var mayHaveOrphans: Bool = false
    private var hasVerifiedFile: Bool = false

    private init(model: Model, session: Session, old: Session, meter: ProgressMeter) {
        self.old = old
        new = session
        self.model = model
        self.meter = meter
        oldVersion = session.schema.version ?? model.version
    }

    static func run(to model: Model, in session: Session, meter: ProgressMeter, _ code: ((Migrator) throws -> Void)?)
        throws
    {
        let migrator = try EarlierState.withSession(of: session) { old in
            let migrator = Migrator(model: model, session: session, old: old, meter: meter)
            defer { migrator.isRunning = false }
            session.use(model)
            try migrator.addModel()
            try code?(migrator)
            return migrator
        }
        try migrator.finish()
    }

    // MARK: Objects

    /// Visits the objects that the class had before and still has. Of a new class, it visits those made so far.
    ///
    /// Each is passed as its table in the old session and in the new one, and its row, which is the same in both. A
    /// class that the model lacks has no new table, and an unknown class has no objects.
    package func enumerate(_ className: String, _ visit: (_ old: Table?, _ new: Table?, RowKey) -> Void)
        throws(DatabaseError)
    {
        guard let table = table(named: className) else {
            if unknownClasses[className] == nil { unknownClasses[className] = .enumerated }
            return
        }
        if !hasVerifiedFile {
            // The program is about to read through getters, which could only trap.
            try new.verifyIntegrity()
            hasVerifiedFile = true
        }
        try fillColumns()
        let before = old.table(table.id)
        let after = entity(of: table) == nil ? nil : table
        notes(on: table).wasEnumerated = true
        meter.visitRows(of: table, below: (before ?? table).counters.nextKey) { visit(before, after, $0) }
    }

    /// The table that a new object of one of the model's classes goes into.
    package func table(toCreateIn className: String) throws(DatabaseError) -> Table {
        guard let table = table(named: className), entity(of: table) != nil else {
            throw DatabaseError(.migration, "Cannot create an object of class '\(className)': it is not in the model.")
        }
        try fillColumns()
        return table
    }

    /// Deletes a class's objects, and the class too if the model lacks it.
    /// - Returns: Whether there is such a class.
    package func deleteData(of className: String) throws(DatabaseError) -> Bool {
        guard let table = table(named: className), !notes(on: table).isDropped else { return false }
        notes(on: table).isDropped = entity(of: table) == nil
        try fillColumns()
        new.catalog.deleteAllRows(of: [table])
        return true
    }

    // MARK: Classes

    /// Gives a class's objects, and the links to them, to the class of another name. It touches no row.
    package func renameClass(from oldName: String, to newName: String) throws(DatabaseError) {
        func refusal(_ reason: String) -> DatabaseError {
            DatabaseError(.migration, "Cannot rename class '\(oldName)' to '\(newName)': \(reason).")
        }
        guard entity(named: oldName) == nil else { throw refusal("'\(oldName)' is still in the model") }
        let storedName = entity(named: newName)?.name ?? newName
        guard oldName != storedName else { return }
        formerClassNames = formerClassNames.mapValues { $0 == oldName ? storedName : $0 }
        formerClassNames[oldName] = storedName
        formerClassNames[storedName] = nil
        guard let table = new.table(storedAs: oldName) else {
            unknownClasses[oldName] = .renamed
            return
        }
        guard !notes(on: table).wasEnumerated else {
            throw refusal("it was enumerated as a removed class, with no new objects. Call renameType first")
        }
        let replaced = new.table(storedAs: storedName)
        guard replaced?.count ?? 0 == 0 else { throw refusal("'\(newName)' has objects of its own") }
        notes(on: table).wasRenamed = true
        try restoreLinks(retargetedFrom: oldName, to: storedName)
        try new.catalog.changeSchema { schema in
            schema.tables.removeAll { $0.id == replaced?.id }
            schema.renameTable(oldName, to: storedName)
        }
        try addModel()
    }

    // MARK: Finding things

    /// The table that goes by `name` in the model or in the file, or did before it was renamed.
    func table(named name: String) -> Table? {
        new.table(storedAs: entity(named: name)?.name ?? name) ?? formerClassNames[name].flatMap(new.table(storedAs:))
    }

    func entity(named name: String) -> Entity? {
        model.entities.first { $0.modelName == name } ?? model[entity: name]
    }

    func entity(of table: Table) -> Entity? { model[entity: table.schema.name] }

    func notes(on table: Table) -> ClassNotes {
        if let notes = classes[table.id] { return notes }
        let notes = ClassNotes()
        classes[table.id] = notes
        return notes
    }

    func notes(on column: Column) -> ColumnNotes { notes(on: column.table)[column.id] }

    /// The tables of the program's classes, past and present.
    var tables: [Table] { new.classes }
}
