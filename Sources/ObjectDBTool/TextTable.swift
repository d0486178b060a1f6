/// Lines up cells in columns.
enum TextTable {
    static func lines(_ rows: [[String]]) -> [String] {
        let rows = rows.map { $0.map(\.harmless) }
        let widths = (rows.first ?? []).indices.map { column in rows.map { width(of: $0[column]) }.max() ?? 0 }
        return rows.map { row in
            var line = zip(row, widths).map { $0 + String(repeating: " ", count: $1 + 2 - width(of: $0)) }
                .joined()
            while line.last == " " { line.removeLast() }
            return line
        }
    }

    static func print(_ rows: [[String]]) throws {
        for line in lines(rows) { try Console.print(line) }
    }

    /// Ideographs, kana, hangul and emoji take two cells.
    private static func width(of text: String) -> Int {
        text.count + text.count { $0.unicodeScalars.contains(where: isWide) }
    }

    private static func isWide(_ scalar: Unicode.Scalar) -> Bool {
        (0x2e80...0xd7a3).contains(scalar.value) || (0xff01...0xff60).contains(scalar.value)
            || (!scalar.isASCII && scalar.properties.isEmojiPresentation)
    }
}
