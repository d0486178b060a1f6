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
    /// The classes of the tables that had subclasses, by their ids.
    let formerClasses: [SchemaID: FormerClass]
    /// The delete rules that the file had, by the ids of their columns.
    let formerRules: [SchemaID: DeleteRule]
    /// Whether the schema has changed since values last followed the properties that moved within a hierarchy.
    var hasPropertiesToMove: Bool = true
    /// What that has done for each class, and must not do again over what the program has set since.
    var moves: [SchemaID: Set<PropertyMove>] = [:]
    /// The subclasses that are to leave the file.
    var droppedSubclasses: Set<SchemaID> = []
    private var hasVerifiedFile: Bool = false

    private init(model: Model, session: Session, old: Session, meter: ProgressMeter, blanks: [SchemaID: Set<SchemaID>])
    {
        self.old = old
        new = session
        self.model = model
        self.meter = meter
        oldVersion = session.schema.version ?? model.version
        let members = session.catalog.storedClasses.filter { $0.table.hierarchy != nil }
        formerClasses = Dictionary(members.map { ($0.id, FormerClass($0, without: blanks[$0.id] ?? [])) }) { first, _ in
            first
        }
        let ruled = session.schema.tables.flatMap(\.columns).filter { $0.onDelete != .nullify }
        formerRules = Dictionary(ruled.map { ($0.id, $0.onDelete) }) { first, _ in first }
    }

    static func run(to model: Model, in session: Session, meter: ProgressMeter, _ code: ((Migrator) throws -> Void)?)
        throws
    {
        session.use(model)
        let blanks = try TableMerger.mergeTables(for: model, in: session, meter: meter)
        let migrator = try EarlierState.withSession(of: session) { old in
            let migrator = Migrator(model: model, session: session, old: old, meter: meter, blanks: blanks)
            defer { migrator.isRunning = false }
            try migrator.checkThatSubclassesStay(awaitingRenames: true)
            try migrator.addModel()
            try code?(migrator)
            return migrator
        }
        try migrator.finish()
    }

    // MARK: Objects

    /// Visits the objects that a class and its subclasses had before and still have. Of a new class, it visits those
    /// made so far.
    ///
    /// Each is passed as its table in the old session and in the new one, and its row, which is the same in both. A
    /// class that the model lacks has no new table, and an unknown class has no objects.
    package func enumerate(_ className: String, _ visit: (_ old: Table?, _ new: Table?, RowKey) -> Void)
        throws(DatabaseError)
    {
        guard let wanted = storedClass(named: className) else {
            if unknownClasses[className] == nil { unknownClasses[className] = .enumerated }
            return
        }
        if !hasVerifiedFile {
            // The program is about to read through getters, which could only trap.
            try new.verifyIntegrity()
            hasVerifiedFile = true
        }
        try fillColumns()
        let table = wanted.table
        let before = old.table(table.id)
        let after = isInModel(wanted) ? table : nil
        notes(on: table).wasEnumerated = true
        let limit = (before?.storedClass(wanted.id)?.table ?? table).counters.nextKey
        meter.visitRows(of: table, below: limit) { row in
            guard !wanted.isRoot else { return visit(before, after, row) }
            if wanted.includes(row) { visit(before?.contains(row) == true ? before : nil, after, row) }
        }
    }

    /// The class of a new object, which must be one of the model's.
    package func storedClass(toCreate className: String) throws(DatabaseError) -> StoredClass {
        guard let wanted = storedClass(named: className), isInModel(wanted) else {
            throw DatabaseError(.migration, "Cannot create an object of class '\(className)': it is not in the model.")
        }
        try fillColumns()
        return wanted
    }

    /// Deletes a class's objects, but not those of its subclasses, and the class too if the model lacks it.
    /// - Returns: Whether there is such a class.
    package func deleteData(of className: String) throws(DatabaseError) -> Bool {
        guard let wanted = storedClass(named: className),
            !(wanted.isRoot ? notes(on: wanted.table).isDropped : droppedSubclasses.contains(wanted.id))
        else { return false }
        if !isInModel(wanted) {
            if wanted.isRoot { notes(on: wanted.table).isDropped = true } else { droppedSubclasses.insert(wanted.id) }
        }
        try fillColumns()
        new.catalog.deleteOwnRows(of: [wanted])
        return true
    }

    // MARK: Classes

    /// Gives a class's objects, and the links to them, to the class of another name. It touches no row.
    @_optimize(none)
    package func renameClass(from oldName: String, to newName: String) throws(DatabaseError) {
        func refusal(_ reason: String) -> DatabaseError {
            DatabaseError(.migration, "Cannot rename class '\(oldName)' to '\(newName)': \(reason).")
        }
        guard storedName(ofClass: oldName) == nil else { throw refusal("'\(oldName)' is still in the model") }
        let storedName = storedName(ofClass: newName) ?? newName
        guard oldName != storedName else { return }
        formerClassNames = formerClassNames.mapValues { $0 == oldName ? storedName : $0 }
        formerClassNames[oldName] = storedName
        formerClassNames[storedName] = nil
        if let subclass = new.catalog.storedClass(storedAs: oldName), !subclass.isRoot {
            if let obstacle = try rename(subclass, to: storedName) { throw refusal(obstacle) }
            return
        }
        guard let table = new.table(storedAs: oldName) else {
            unknownClasses[oldName] = .renamed
            return
        }
        guard !notes(on: table).wasEnumerated else {
            throw refusal("it was enumerated as a removed class, with no new objects. Call renameType first")
        }
        guard new.catalog.storedClass(storedAs: storedName)?.isRoot != false else {
            throw refusal("'\(newName)' is a subclass. Rename the class in one migration step, and move it in the next")
        }
        let replaced = new.table(storedAs: storedName)
        guard replaced?.count ?? 0 == 0 else { throw refusal("'\(newName)' has objects of its own") }
        notes(on: table).wasRenamed = true
        try restoreLinks(retargetedFrom: oldName, to: storedName)
        try new.catalog.changeSchema { schema in
            schema.tables.removeAll { $0.id == replaced?.id }
            schema.renameClass(oldName, to: storedName)
        }
        try addModel()
    }

    // MARK: Finding things

    /// The class that goes by `name` in the model or in the file, or did before it was renamed.
    func storedClass(named name: String) -> StoredClass? {
        new.catalog.storedClass(storedAs: storedName(ofClass: name) ?? name)
            ?? formerClassNames[name].flatMap(new.catalog.storedClass(storedAs:))
    }

    /// Nil if the model has no class of that name, in the program or in the file.
    private func storedName(ofClass name: String) -> String? {
        model.entities.first { $0.modelName == name }?.name
            ?? model.entities.lazy.flatMap(\.subclasses).first { $0.modelName == name }?.name
            ?? model.entity(holding: name).map { _ in name }
    }

    private func isInModel(_ storedClass: StoredClass) -> Bool {
        entity(of: storedClass.table)?.classNames.contains(storedClass.storedName) == true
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
