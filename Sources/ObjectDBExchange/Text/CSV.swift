import ObjectDBCore

/// Writes cells that a spreadsheet takes as they are.
package enum CSV {
    package static func row(_ cells: [JSON]) -> String {
        let row = cells.map(cell).joined(separator: ",")
        return row.isEmpty ? "\"\"" : row
    }

    /// Takes away the apostrophe that ``row(_:)`` puts before text that looks like a formula.
    static func unguarded(_ cell: String) -> String {
        cell.utf8.first == UInt8(ascii: "'") && looksLikeFormula(cell) ? String(cell.unicodeScalars.dropFirst()) : cell
    }

    private static func cell(_ value: JSON) -> String {
        if case .null = value { return "" }
        if case .number(let number) = value { return number }
        let plain = value.plainText
        // To a spreadsheet `-5` is a number, but `-inf` is a formula.
        let isFormula = looksLikeFormula(plain) && DecimalValue(plain)?.isFinite != true
        let text = isFormula ? "'" + plain : plain
        // A spreadsheet may split at any of the separators, which would start a cell in the middle of this one.
        guard text.utf8.contains(where: { $0 <= 32 || $0 == 0x22 || CSVReader.separators.contains($0) }) else {
            return text
        }
        return "\"" + String(decoding: text.utf8.flatMap { $0 == 0x22 ? [$0, $0] : [$0] }, as: UTF8.self) + "\""
    }

    private static func looksLikeFormula(_ text: String) -> Bool {
        let first = text.unicodeScalars.first { $0 != "'" && $0.value > 32 }
        return first.map("=+-@＝＋－＠".unicodeScalars.contains) ?? false
    }
}
