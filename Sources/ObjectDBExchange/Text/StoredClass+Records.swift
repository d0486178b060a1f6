import ObjectDBCore

// Objects as people read them, in the form that importing into a class takes.

extension StoredClass {
    /// The field that names an object's class.
    static let classField: String = ColumnSchema.classColumnName
    /// The field by which a link names an object that has no primary key.
    static let rowField: String = "$row"

    /// The class's properties. If it has subclasses, each object's class comes before them, and their properties after.
    package var fieldColumns: [Column] {
        guard let marks = table.classColumn, family.count > 1 else { return columns }
        return [marks] + columns
            + table.columns.filter { !has($0) && $0 !== marks && $0.declaringClass.isKind(of: self) }
    }

    /// What a record calls a column. The properties of subclasses have names such as `Dog.breed`.
    package func fieldName(of column: Column) -> String { has(column) ? column.propertyName : column.name }

    package var fieldNames: [String] { fieldColumns.map(fieldName) }
}

extension Column {
    /// An object's value, or null if its class lacks the property.
    ///
    /// A link is its target's primary key, and embedded objects are nested as deep as the JSON reader goes.
    package func field(at row: RowKey, depth: Int = 1) -> JSON {
        if self === table.classColumn { return .string(table.storedClass(at: row).name) }
        guard applies(to: row) else { return .null }
        return json(at: row) { value in
            guard let link = value.target, let linked = table.catalog.table(link.table) else {
                return JSON(value, isExact: false)
            }
            if linked.isEmbedded, depth < JSONReader.depthLimit / 2 {
                let fields = linked.columns.map { ($0.name, $0.field(at: link.key, depth: depth + 1)) }
                return linked.isNestedCollection ? fields[0].1 : .object(fields)
            }
            return linked.reference(to: link.key, usingKey: target != nil)
        }
    }
}

extension Table {
    /// An object's primary key, or else its class and its row.
    package func reference(to row: RowKey, usingKey: Bool = true) -> JSON {
        if usingKey, let key = primaryKey?.value(at: row), !key.isNull { return JSON(key, isExact: true) }
        return .object([
            (StoredClass.classField, .string(storedClass(at: row).name)), (StoredClass.rowField, .number(String(row))),
        ])
    }
}
