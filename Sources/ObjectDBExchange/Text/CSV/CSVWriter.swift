import ObjectDBCore

/// Writes a class's objects as rows that a spreadsheet takes as they are, and that importing reads back.
package struct CSVWriter {
    private let names: [CSVCell]
    private let fields: [CSVField]

    package init(_ storedClass: StoredClass) {
        names = storedClass.fieldNames.map { CSVCell(quotingIfNeeded: $0) }
        let quotesMarkText = CSVField.quotesMarkText(under: names)
        fields = storedClass.fieldColumns.map { CSVField($0, quotesMarkText: quotesMarkText) }
    }

    package var header: String { Self.line(names) }

    /// - Parameter values: One for each of the class's `fieldColumns`.
    package func row(_ values: [JSON]) -> String {
        var cells = zip(fields, values).map { $0.cell(for: $1) }
        // Quotes keep a row from passing for an empty line, or for the header.
        if cells.count == 1 && cells[0].isBare || cells.repeats(names) {
            for position in cells.indices { cells[position].isQuoted = true }
        }
        return Self.line(cells)
    }

    private static func line(_ cells: [CSVCell]) -> String { cells.map(\.written).joined(separator: ",") }
}
