import Foundation
import ObjectDBCore

/// Standard output, and messages on standard error.
enum Console {
    static func print(_ line: String) throws {
        var line: String = line + "\n"
        guard line.withUTF8({ fwrite($0.baseAddress, 1, $0.count, output) == $0.count }) else { throw failure }
    }

    static func flush() throws {
        guard fflush(output) == 0 else { throw failure }
    }

    static func complain(_ message: String) {
        let lines: [String] = message.split(separator: "\n").map { String($0).harmless }
        writeToStandardError("objectdb: " + lines.joined(separator: "\n") + "\n")
    }

    /// Runs `work`, with a bar on standard error if that is a terminal and the work takes a while.
    static func withProgress<Result>(_ title: String, _ work: (ProgressHandler?) throws -> Result) rethrows -> Result {
        guard isatty(STDERR_FILENO) == 1 else { return try work(nil) }
        var nextDrawing: ContinuousClock.Instant = .now + .milliseconds(300)
        var width: Int = 0
        defer { if width > 0 { writeToStandardError("\r" + String(repeating: " ", count: width) + "\r") } }
        return try work { fraction in
            guard .now >= nextDrawing else { return }
            nextDrawing = .now + .milliseconds(100)
            let filled: Int = Int(30 * fraction)
            let bar: String = String(repeating: "#", count: filled) + String(repeating: ".", count: 30 - filled)
            let line: String = "\(title) [\(bar)] \(Int(100 * fraction))%"
            width = line.count
            writeToStandardError("\r" + line)
        }
    }

    // The tool has one thread, and C's streams lock themselves.
    private nonisolated(unsafe) static let output: UnsafeMutablePointer<FILE>? = fdopen(STDOUT_FILENO, "w")

    private static var failure: DatabaseError {
        DatabaseError(.fileAccess, "Cannot write the output: \(String(cString: strerror(errno))).")
    }

    private static func writeToStandardError(_ text: String) {
        _ = write(STDERR_FILENO, text, text.utf8.count)
    }
}

extension String {
    /// The text with whatever a terminal would obey, or would reorder the line by, spelled out.
    var harmless: String {
        var text: String = ""
        for scalar in unicodeScalars {
            let isActive: Bool = scalar.properties.generalCategory == .control || scalar.properties.isBidiControl
            if isActive { text += scalar.escaped(asASCII: true) } else { text.unicodeScalars.append(scalar) }
        }
        return text
    }
}

/// Lines up cells in columns.
enum TextTable {
    static func lines(_ rows: [[String]]) -> [String] {
        let rows: [[String]] = rows.map { $0.map(\.harmless) }
        let widths: [Int] = (rows.first ?? []).indices.map { column in rows.map { width(of: $0[column]) }.max() ?? 0 }
        return rows.map { row in
            var line: String = zip(row, widths).map { $0 + String(repeating: " ", count: $1 + 2 - width(of: $0)) }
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
        text.count
            + text.unicodeScalars.count { scalar in
                (0x2e80...0xd7a3).contains(scalar.value) || (0xff01...0xff60).contains(scalar.value)
                    || (!scalar.isASCII && scalar.properties.isEmojiPresentation)
            }
    }
}
