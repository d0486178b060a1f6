import ObjectDBCore

/// Reads the rows under a CSV header as the JSON records that they stand for.
struct CSVRecords {
    private let reader: CSVReader
    private let header: [CSVCell]
    private let names: [String]
    /// One for each name. Nil where the class has no such property.
    private let fields: [CSVField?]
    /// How many cells a row must have. The header may go on with empty ones.
    private let width: Int
    /// Whether a row with nothing in it is an object. If not, it is the padding that spreadsheets leave.
    private let takesBlankRows: Bool
    /// Whether an empty line is an object, as it is in one column that may be nil.
    private let takesEmptyLines: Bool

    /// Reads up to the end of the header.
    init(_ input: TextInput, of storedClass: StoredClass) throws {
        var known = FieldNames()
        guard let start = try CSVReader.opening(input, column: { known.column(named: $0, of: storedClass)?.id }) else {
            let wanted = storedClass.fieldNames.joined(separator: ", ")
            let cause = "the data does not begin as JSON, and has no header row"
            throw DatabaseError.input(line: 1, "\(cause) with the properties of '\(storedClass.name)' (\(wanted))")
        }
        (reader, header) = start
        names = header.map(\.text.trimmed)
        width = (names.lastIndex { !$0.isEmpty } ?? 0) + 1
        let columns = names.map { known.column(named: $0, of: storedClass) }
        let quotesMarkText = CSVField.quotesMarkText(under: header)
        fields = columns.map { $0.map { CSVField($0, quotesMarkText: quotesMarkText) } }
        takesBlankRows = storedClass.columns.allSatisfy { column in
            column.type.isOptional || column.type.isCollection || column.isGeneratedKey
                || column.type.value.isText && !column.isUnique && columns.contains { $0 === column }
        }
        takesEmptyLines = takesBlankRows && header.count == 1 && columns[0]?.type.isOptional == true
    }

    var separator: UInt8 { reader.separator }

    func forEachRecord(_ visit: (JSON, _ line: Int) throws -> Void) throws -> BlankRows {
        var blankRows = BlankRows()
        // Empty lines count only when a row follows, since editors add them at the end.
        var emptyLines: [Int] = []
        while let (cells, line) = try reader.readRow() {
            let isBlank = cells.allSatisfy(\.isBare)
            if isBlank, cells.count == 1, cells[0].text.isEmpty || width > 1 {
                if takesEmptyLines { emptyLines.append(line) }
            } else if isBlank, !takesBlankRows || cells.count < width {
                blankRows.skipped.add(line: line)
            } else if width == 1 || !cells.repeats(header) {
                for line in exchange(&emptyLines, with: []) {
                    blankRows.loaded.add(line: line)
                    try visit(.object([(names[0], .null)]), line)
                }
                if isBlank { blankRows.loaded.add(line: line) }
                try visit(record(of: cells, line: line), line)
            }
        }
        return blankRows
    }

    private func record(of cells: [CSVCell], line: Int) throws -> JSON {
        guard cells.count >= width, cells.dropFirst(names.count).allSatisfy(\.text.trimmed.isEmpty) else {
            throw DatabaseError.input(line: line, "the header has \(width) cells, but this row has \(cells.count)")
        }
        return .object(
            zip(zip(names, fields), cells).compactMap { column, cell in
                column.0.isEmpty && cell.text.trimmed.isEmpty ? nil : (column.0, column.1?.value(of: cell) ?? .null)
            })
    }
}

extension Column {
    fileprivate var isUnique: Bool {
        table.indexes.contains { $0.schema.kind.isUnique && $0.columns.contains { $0 === self } }
    }
}
