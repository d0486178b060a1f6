/// One class of a table. Most tables have only their root, and then this is the table by another name.
package struct StoredClass: Equatable {
    package let table: Table
    /// That of the table, for its root.
    package let id: SchemaID

    package static func == (left: StoredClass, right: StoredClass) -> Bool {
        left.table === right.table && left.id == right.id
    }

    package var isRoot: Bool { id == table.id }

    /// The name that the program uses, which may differ from the one in the file.
    package var name: String { entry?.name ?? table.name }

    package var storedName: String { entry?.storedName ?? table.schema.name }

    package var superclass: StoredClass? { entry?.lineage.dropFirst().first.map { StoredClass(table: table, id: $0) } }

    /// The class itself, and all that inherit from it.
    package var family: [StoredClass] { table.classes.filter { $0.isKind(of: self) } }

    /// Whether it is `other`, or inherits from it.
    package func isKind(of other: StoredClass) -> Bool {
        table === other.table && (id == other.id || entry?.lineage.contains(other.id) == true)
    }

    // MARK: Properties

    /// Those that it declares or inherits.
    package var columns: [Column] { entry.map { zip(table.columns, $0.holds).filter(\.1).map(\.0) } ?? table.columns }

    /// Whether one of the table's columns is a property of the class.
    package func has(_ column: Column) -> Bool {
        column.schema.owner == nil ? column !== table.classColumn : isKind(of: column.declaringClass)
    }

    /// The column of the property that has `name` in the file. That of any subclass goes by a name such as `Dog.breed`.
    package func column(storedAs name: String) -> Column? {
        isRoot ? table.column(storedAs: name) : names(of: name).lazy.compactMap(table.column(storedAs:)).first
    }

    /// Like ``column(storedAs:)``, but in a migration it is the model's column, and not one that its values move from.
    package func declaredColumn(storedAs name: String) -> Column? {
        let declared = isRoot ? nil : table.entity?.property(name, inClass: storedName)
        return declared.flatMap { table.column(storedAs: $0.name) } ?? column(storedAs: name)
    }

    /// What `name` means in a query or a key path.
    package func member(named name: String) -> Table.Member? {
        isRoot ? table.member(named: name) : names(of: name).lazy.compactMap(table.member(named:)).first
    }

    /// The names that a property may have in the table.
    func names(of property: String) -> [String] { table.schema.names(of: property, inClass: storedName) }

    // MARK: Rows

    /// What the class column holds in its rows.
    package var mark: Value { isRoot ? .null : .int(Int64(id)) }

    /// Values that ``Table/insert(_:)`` takes for an object of this class.
    package var blankRow: [Value] { table.columns.map { $0 === table.classColumn ? mark : $0.type.zero } }

    /// Whether a live row is of this class or of a subclass.
    package func includes(_ row: RowKey) -> Bool { isRoot || table.storedClass(at: row).isKind(of: self) }

    /// The rows of this very class, without those of its subclasses, in creation order.
    package var ownRows: some Sequence<RowKey> { table.rows.lazy.filter { table.storedClass(at: $0).id == id } }

    private var entry: Hierarchy.Entry? { table.hierarchy?[id] }
}
