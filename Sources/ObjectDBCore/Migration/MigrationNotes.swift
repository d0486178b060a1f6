// What a migrator remembers about the classes and columns that it works on.

final class ClassNotes {
    var wasEnumerated: Bool = false
    var wasRenamed: Bool = false
    /// Whether the table is to leave the file.
    var isDropped: Bool = false
    /// The names whose values the program has given up.
    var discarded: Set<String> = []
    /// What each renamed property is called now, by each name that it had, whether or not the file knew it.
    var formerNames: [String: String] = [:]
    /// The first name that was renamed although nothing was stored or held under it.
    var missingSource: String?
    private var columns: [SchemaID: ColumnNotes] = [:]

    subscript(column: SchemaID) -> ColumnNotes {
        if let notes = columns[column] { return notes }
        let notes = ColumnNotes()
        columns[column] = notes
        return notes
    }
}

final class ColumnNotes {
    /// Work on every row. It waits until objects are needed, since a rename may yet make it needless.
    enum Work {
        case storeDefaults
        case replaceNulls
        /// Convert the values of `predecessor`.
        case convert
    }

    var work: Work?
    /// The column that had this one's name and another type. It stays, under a hidden name, until the end.
    var predecessor: Column?
    /// The rows whose values in `predecessor` could not be converted.
    var unconverted: RowSet = RowSet()
    /// Whether the model has the column, and no value is waiting to be set. Then `written` does not matter.
    var isSettled: Bool = false
    /// The rows that the program has set.
    var written: RowSet = RowSet()
    /// Whether the column only holds what was set under a name that neither schema has.
    var isHeld: Bool = false
    /// The name and type that the column had before it was first renamed.
    var original: ColumnSchema?
}

enum UnknownClassUse {
    case enumerated
    /// A property of it was renamed.
    case altered
    case renamed
}

/// The filling of a column for the objects of one class of a hierarchy.
struct PropertyMove: Hashable {
    let column: SchemaID
    /// Nil if they get the default.
    let source: SchemaID?
}

/// A class of a hierarchy as it was when the stage began.
struct FormerClass {
    /// Its own id, that of its superclass, and so on.
    let lineage: [SchemaID]
    /// Those that it declared or inherited.
    let columns: [ColumnSchema]
    /// Those of a root that it has only just joined, in which its objects have nothing of worth.
    let blank: Set<SchemaID>

    init(_ storedClass: StoredClass, without blank: Set<SchemaID>) {
        self.blank = blank
        lineage = sequence(first: storedClass, next: \.superclass).map(\.id)
        let filled = storedClass.columns.filter { !blank.contains($0.id) }
        // A declaration hides what is inherited under the same name, and so comes later.
        columns = lineage.reversed().flatMap { id in filled.filter { $0.declaringClass.id == id } }.map(\.schema)
    }
}
