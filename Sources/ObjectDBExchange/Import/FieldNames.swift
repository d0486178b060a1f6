import ObjectDBCore

/// Finds the columns that the fields of imported records stand for, and remembers its answers.
struct FieldNames {
    private var known: [SchemaID: [String: Column?]] = [:]

    /// The column with the name, or else the only one whose name differs just in case, spaces and punctuation.
    mutating func column(named name: String, of storedClass: StoredClass) -> Column? {
        if case .some(let answer) = known[storedClass.id, default: [:]][name] { return answer }
        let columns = storedClass.fieldColumns
        let similar = columns.filter { column in
            column !== storedClass.table.classColumn
                && [column.name, column.propertyName].contains { Self.essence(of: $0) == Self.essence(of: name) }
        }
        let exact = name == StoredClass.classField ? storedClass.table.classColumn : nil
        let answer =
            exact ?? columns.first { storedClass.fieldName(of: $0) == name } ?? (similar.count == 1 ? similar[0] : nil)
        known[storedClass.id, default: [:]].updateValue(answer, forKey: name)
        return answer
    }

    private static func essence(of name: String) -> String {
        name.lowercased().filter { $0.isLetter || $0.isNumber }
    }
}
