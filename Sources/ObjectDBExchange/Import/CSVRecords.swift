import ObjectDBCore

/// Reads the rows under a CSV header as the JSON records that they stand for.
struct CSVRecords {
    private let reader: CSVReader
    private let names: [String]
    /// One for each name. Nil where the class has no such property.
    private let types: [ColumnType?]

    /// Reads up to the end of the header.
    init(_ input: TextInput, of table: Table) throws {
        var fields = FieldNames()
        guard let start = try CSVReader.opening(input, isName: { fields.column(named: $0, of: table) != nil }) else {
            let wanted = table.columns.map(\.name).joined(separator: ", ")
            let cause = "the data does not begin as JSON, and has no header row"
            throw DatabaseError.input(line: 1, "\(cause) with the properties of '\(table.name)' (\(wanted))")
        }
        reader = start.reader
        names = start.header.map(\.trimmed)
        types = names.map { fields.column(named: $0, of: table)?.type }
    }

    var separator: UInt8 { reader.separator }

    func forEachRecord(_ visit: (JSON, _ line: Int) throws -> Void) throws {
        let width = (names.lastIndex { !$0.isEmpty } ?? 0) + 1
        while let (cells, line) = try reader.readRow() {
            // Files that were joined end to end repeat their header. A lone cell may well be a value.
            if width > 1, cells.elementsEqual(names, by: { $0.trimmed == $1 }) { continue }
            guard cells.count >= width, cells.dropFirst(names.count).allSatisfy(\.trimmed.isEmpty) else {
                throw DatabaseError.input(line: line, "the header has \(width) cells, but this row has \(cells.count)")
            }
            let members: [JSON.Member] = zip(zip(names, types), cells).compactMap { field, cell in
                field.0.isEmpty && cell.trimmed.isEmpty ? nil : (field.0, Self.json(for: cell, as: field.1))
            }
            try visit(.object(members), line)
        }
    }

    /// A cell holds collections and objects as JSON. An empty one is nil, except for a string that cannot be.
    private static func json(for cell: String, as type: ColumnType?) -> JSON {
        guard let type else { return .null }
        let asText: JSON = .string(CSV.unguarded(cell))
        if !type.isCollection, type.value.isText { return cell.isEmpty && type.isOptional ? .null : asText }
        let text = cell.trimmed
        if text.isEmpty { return .null }
        guard type.isCollection || type.value == .any || text.hasPrefix("{") else { return asText }
        switch try? JSONReader.value(in: text) {
        case nil, .string?: return asText
        // Where any type will do, `007` and `Nan` are text.
        case .number? where !NumberText.isJSON(text): return asText
        case let json?: return json
        }
    }
}
