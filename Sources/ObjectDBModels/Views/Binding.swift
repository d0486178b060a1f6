import ObjectDBCore

/// A class's table in one session, with the column of each slot.
final class Binding {
    let storedClass: StoredClass
    let table: Table
    let identifiers: Column
    /// Nil for an ephemeral attribute.
    let columns: [Column?]
    /// The same without the gaps.
    let storedColumns: [Column]
    /// Where those columns are among the table's.
    let identifierPosition: Int
    let positions: [Int]
    /// Where the column that tells a row's class is. Nil outside a hierarchy.
    let classPosition: Int?
    /// A value that each of the table's columns can hold.
    private(set) lazy var blankRow: [Value] = storedClass.blankRow

    fileprivate init?(_ type: _ModelClass, in session: Session) {
        guard let storedClass = session.catalog.storedClass(storedAs: type.name), case let table = storedClass.table,
            let position = table.columns.firstIndex(where: { $0.schema.name == _ModelClass.identifierColumn })
        else { return nil }
        self.storedClass = storedClass
        self.table = table
        classPosition = table.classColumn.flatMap { marks in table.columns.firstIndex { $0 === marks } }
        identifiers = table.columns[position]
        identifierPosition = position
        columns = type.properties.map { $0.isEphemeral ? nil : storedClass.column(storedAs: $0.name) }
        storedColumns = columns.compactMap(\.self)
        positions = columns.map { column in table.columns.firstIndex { $0 === column } ?? position }
    }

    /// The column of a property that is stored.
    subscript(property: Property) -> Column {
        guard let column = columns[property.slot] else { trap("'\(property.qualifiedName)' is not in the store.") }
        return column
    }

    func id(of row: RowKey) -> RowID { RowID(table: table.id, key: row) }

    func identifier(of row: RowKey) -> ObjectIdValue {
        if case .objectId(let id) = identifiers.value(at: row) { id } else { ObjectIdValue(seconds: 0, suffix: 0) }
    }
}

/// A session, with the bindings of the classes that have been used in it.
final class Bindings {
    let session: Session
    private var made: ByClass<Binding> = ByClass()

    init(_ session: Session) {
        self.session = session
    }

    subscript(type: _ModelClass) -> Binding {
        if let known = made[type] { return known }
        guard let binding = Binding(type, in: session) else { trap("'\(type.name)' is not in this store's schema.") }
        made.add(binding, for: type)
        return binding
    }
}

/// Something for each of the classes that a context has used, which are few enough that a search beats hashing.
struct ByClass<Value> {
    private var identities: [ObjectIdentifier] = []
    private(set) var types: [_ModelClass] = []
    private(set) var values: [Value] = []

    subscript(type: _ModelClass) -> Value? {
        @inline(__always) get { identities.firstIndex(of: ObjectIdentifier(type)).map { values[$0] } }
    }

    mutating func add(_ value: Value, for type: _ModelClass) {
        identities.append(ObjectIdentifier(type))
        types.append(type)
        values.append(value)
    }
}
