/// The classes of a table that has subclasses, arranged for telling rows apart. Each change of schema makes a new one.
final class Hierarchy {
    struct Entry {
        /// The name that the program uses.
        let name: String
        let storedName: String
        /// The class, its superclass, and so on up to the root.
        let lineage: [SchemaID]
        /// For each of the table's columns, whether it is a property of the class.
        let holds: [Bool]
    }

    /// The class column, and its place among the table's.
    let column: Column
    let position: Int
    /// The root's, which is the table's, and then those of the subclasses.
    let ids: [SchemaID]

    private let entries: [Entry]
    private let columns: [Column]

    /// Nil if the table has no subclasses.
    init?(of table: Table) {
        let schema = table.schema
        guard let subclasses = schema.subclasses,
            let position = table.columns.firstIndex(where: { $0.schema.name == ColumnSchema.classColumnName })
        else { return nil }
        self.position = position
        columns = table.columns
        column = columns[position]
        ids = [schema.id] + subclasses.map(\.id)
        let idsByName = Dictionary(zip(schema.classNames, ids)) { first, _ in first }
        entries = schema.classNames.map { name in
            let lineage = schema.lineage(of: name)
            let modelName =
                name == schema.name ? table.name : table.entity?.subclasses.first { $0.name == name }?.modelName
            return Entry(
                name: modelName ?? name, storedName: name, lineage: lineage.compactMap { idsByName[$0] },
                holds: schema.columns.indices.map { schema.columns[$0].owner.map(lineage.contains) ?? ($0 != position) }
            )
        }
    }

    subscript(id: SchemaID) -> Entry? { ids.firstIndex(of: id).map { entries[$0] } }

    /// The class that a value of the class column stands for, or nil if the file has no such class.
    func id(for value: Value) -> SchemaID? {
        guard let word = value.word else { return ids[0] }
        return SchemaID(exactly: word).flatMap { ids.dropFirst().contains($0) ? $0 : nil }
    }

    /// The values of a new row, with null in the columns that its class lacks.
    /// - Parameter values: They may end early, since another program can add subclasses at any time.
    func fitted(_ values: Span<Value>) throws(DatabaseError) -> [Value] {
        let mark = position < values.count ? values[position] : .null
        guard let entry = id(for: mark).flatMap({ self[$0] }) else { throw column.refusal(of: "the class \(mark)") }
        var fitted = [Value](repeating: .null, count: columns.count)
        fitted[position] = mark
        for place in columns.indices where entry.holds[place] && !columns[place].isCollection {
            if place < values.count { fitted[place] = values[place] }
            if fitted[place].isNull { try columns[place].check(.null) }
        }
        return fitted
    }
}
