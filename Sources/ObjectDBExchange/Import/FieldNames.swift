import ObjectDBCore

/// Finds the columns that the fields of imported records stand for, and remembers its answers.
struct FieldNames {
    private var known: [SchemaID: [String: Column?]] = [:]

    /// The column with the name, or else the only one whose name differs just in case, spaces and punctuation.
    mutating func column(named name: String, of table: Table) -> Column? {
        if case .some(let answer) = known[table.id, default: [:]][name] { return answer }
        let similar = table.columns.filter { Self.essence(of: $0.name) == Self.essence(of: name) }
        let answer = table.column(storedAs: name) ?? (similar.count == 1 ? similar[0] : nil)
        known[table.id, default: [:]].updateValue(answer, forKey: name)
        return answer
    }

    private static func essence(of name: String) -> String {
        name.lowercased().filter { $0.isLetter || $0.isNumber }
    }
}
