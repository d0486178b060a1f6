import ObjectDBCore

/// How the values of one column are written as cells and read from them. Each way undoes the other.
///
/// Text that would be read as something else, by a spreadsheet or by ``value(of:)``, gets an apostrophe in front.
struct CSVField {
    private static let apostrophe: Unicode.Scalar = "'"

    private let type: ColumnType
    /// Whether a value may be the empty string, or a link to the object that has it as its key.
    private let canBeEmptyText: Bool
    /// Whether `""` is the empty string and not nil.
    private let quotesMarkText: Bool

    init(_ column: Column, quotesMarkText: Bool) {
        type = column.type
        let value = column.target?.primaryKey?.type.value ?? type.value
        canBeEmptyText = !type.isCollection && type.format == nil && (value.isText || value == .any)
        self.quotesMarkText = quotesMarkText
    }

    /// False where nil may have quotes too: in a file that quotes every cell, and in a row of one cell, which would be
    /// an empty line without them.
    static func quotesMarkText(under header: [CSVCell]) -> Bool { header.count > 1 && !header.allSatisfy(\.isQuoted) }

    /// A cell holds collections and objects as JSON. An empty one is nil, except for a string that cannot be.
    func value(of cell: CSVCell) -> JSON {
        if cell.text.isEmpty, cell.isQuoted, quotesMarkText, canBeEmptyText { return .string("") }
        let scalars = cell.text.unicodeScalars
        guard scalars.first == Self.apostrophe, needsApostrophe(cell.text) else { return plainValue(of: cell.text) }
        return .string(String(scalars.dropFirst()))
    }

    func cell(for value: JSON) -> CSVCell {
        switch value {
        case .null: return CSVCell(text: "", isQuoted: false)
        case .string(let text):
            // To a spreadsheet `-5` is a number, but `-inf` is a formula.
            let isNumber = DecimalValue(text)?.isFinite == true && isReadAsText(text)
            return CSVCell(quotingIfNeeded: needsApostrophe(text) && !isNumber ? "'" + text : text)
        default: return CSVCell(quotingIfNeeded: value.plainText)
        }
    }

    /// Apostrophes that the text begins with do not count, so that one more can be told from them.
    private func needsApostrophe(_ text: String) -> Bool {
        let first = text.unicodeScalars.first { $0 != Self.apostrophe && $0.value > 32 }
        return first.map("=+-@＝＋－＠".unicodeScalars.contains) == true
            || canBeEmptyText && !isReadAsText(String(text.unicodeScalars.drop { $0 == Self.apostrophe }))
    }

    private func isReadAsText(_ text: String) -> Bool {
        if text.isEmpty, quotesMarkText { return true }
        return if case .string = plainValue(of: text) { true } else { false }
    }

    private func plainValue(of cell: String) -> JSON {
        if !type.isCollection, type.value.isText { return cell.isEmpty && type.isOptional ? .null : .string(cell) }
        let text = cell.trimmed
        if text.isEmpty { return .null }
        guard type.isCollection || type.value == .any || text.hasPrefix("{") else { return .string(cell) }
        switch try? JSONReader.value(in: text) {
        case nil, .string?: return .string(cell)
        // Where any type will do, `007` and `Nan` are text.
        case .number? where !NumberText.isJSON(text): return .string(cell)
        case let json?: return json
        }
    }
}
