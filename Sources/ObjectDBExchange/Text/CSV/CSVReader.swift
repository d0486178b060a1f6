import ObjectDBCore

/// Reads rows of cells from a stream of comma-separated text, or text with another separator.
struct CSVReader {
    static let separators: [UInt8] = Array(",;\t|".utf8)
    /// How many rows, blank ones aside, may lie above the header.
    private static let titleLimit: Int = 20

    let input: TextInput
    let separator: UInt8
    /// Whether a space follows each separator, as it does in the header, and so is not part of the cell.
    var isSpaced: Bool = false

    /// Finds the separator and the header, which is the row that names most columns, and reads up to it.
    static func opening(_ input: TextInput, column: (String) -> SchemaID?) throws -> (
        reader: CSVReader, header: [CSVCell]
    )? {
        let start = try input.preview(1 << 16)
        var best: (separator: UInt8, row: Int, names: Int) = (0, 0, 0)
        for separator in separators {
            // What cannot be read is reported by the real pass, if it turns out to matter.
            let trial = CSVReader(
                input: try TextInput(Array(String(decoding: start, as: UTF8.self).utf8)), separator: separator)
            for row in 0...titleLimit {
                guard let cells = try? trial.readVisibleRow() else { continue }
                let names = Set(cells.map(\.text).compactMap(column)).count
                if names > best.names { best = (separator, row, names) }
            }
        }
        guard best.names > 0 else { return nil }
        var reader = CSVReader(input: input, separator: best.separator)
        for _ in 0..<best.row { _ = try reader.readVisibleRow() }
        guard let header = try reader.readVisibleRow() else { return nil }
        reader.isSpaced = header.dropFirst().allSatisfy { $0.text.hasPrefix(" ") }
        return (reader, header)
    }

    /// The next row, which may be blank.
    func readRow() throws -> (cells: [CSVCell], line: Int)? {
        guard try input.peek() != nil else { return nil }
        let line = input.line
        var cells = [try readCell()]
        while let end = try input.next() {
            guard end == separator else {
                if end == .carriageReturn { _ = try input.skip("\n") }
                break
            }
            if isSpaced { _ = try input.skip(" ") }
            cells.append(try readCell())
        }
        return (cells, line)
    }

    private func readVisibleRow() throws -> [CSVCell]? {
        while let cells = try readRow()?.cells {
            if !cells.allSatisfy(\.text.trimmed.isEmpty) { return cells }
        }
        return nil
    }

    private func readCell() throws -> CSVCell {
        var bytes: [UInt8] = []
        while try input.skip(" ") { bytes.append(32) }
        let isQuoted = try input.skip("\"")
        if isQuoted { bytes = try readQuoted() }
        while let byte = try input.peek(), byte != separator, byte != .lineFeed, byte != .carriageReturn {
            guard !isQuoted || byte == 32 else {
                throw input.fault("a cell goes on after its closing quote. Double each quote inside a quoted cell")
            }
            if !isQuoted { bytes.append(byte) }
            _ = try input.next()
        }
        return CSVCell(text: try input.string(from: bytes), isQuoted: isQuoted)
    }

    private func readQuoted() throws -> [UInt8] {
        let line = input.line
        var bytes: [UInt8] = []
        while let byte = try input.next() {
            if byte == UInt8(ascii: "\""), try !input.skip("\"") { return bytes }
            bytes.append(byte)
        }
        throw DatabaseError.input(line: line, "a cell has no closing quote")
    }
}
