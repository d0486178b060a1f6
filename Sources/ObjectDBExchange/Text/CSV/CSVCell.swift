/// The text of a cell, and whether it has quotes around it in the file.
struct CSVCell {
    let text: String
    var isQuoted: Bool

    /// Whether it is white space at most, and has no quotes to show that it is meant.
    var isBare: Bool { !isQuoted && text.allSatisfy(\.isWhitespace) }

    /// The cell as it is in the file.
    var written: String {
        guard isQuoted else { return text }
        return "\"" + String(decoding: text.utf8.flatMap { $0 == 0x22 ? [$0, $0] : [$0] }, as: UTF8.self) + "\""
    }
}

extension CSVCell {
    init(quotingIfNeeded text: String) {
        // A spreadsheet may split at any of the separators, which would start a cell in the middle of this one.
        let hasMarks = text.utf8.contains { $0 <= 32 || $0 == 0x22 || CSVReader.separators.contains($0) }
        self.init(text: text, isQuoted: hasMarks || text.allSatisfy(\.isWhitespace))
    }
}

extension [CSVCell] {
    /// Whether the row is the header once more, as in files that were joined end to end.
    ///
    /// A lone cell may well be a value, and other quotes than the header's show that the row is data.
    func repeats(_ header: [CSVCell]) -> Bool {
        count > 1 && elementsEqual(header) { $0.isQuoted == $1.isQuoted && $0.text.trimmed == $1.text.trimmed }
    }
}
