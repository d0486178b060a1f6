import Foundation
import ObjectDBCore

/// Standard output, and messages on standard error.
enum Console {
    static let printsToTerminal: Bool = isatty(STDOUT_FILENO) == 1
    static let showsErrorsOnTerminal: Bool = isatty(STDERR_FILENO) == 1

    static func print(_ line: String) throws {
        var line = line + "\n"
        guard let output, line.withUTF8({ fwrite($0.baseAddress, 1, $0.count, output) == $0.count }) else {
            throw failure
        }
    }

    static func flush() throws {
        guard output == nil || fflush(output) == 0 else { throw failure }
    }

    static func complain(_ message: String) {
        writeToStandardError(complaint(message))
    }

    static func complaint(_ message: String) -> String {
        "objectdb: " + message.split(separator: "\n").map { String($0).harmless + "\n" }.joined()
    }

    static func writeToStandardError(_ text: String) {
        _ = write(STDERR_FILENO, text, text.utf8.count)
    }

    // The tool has one thread, and C's streams lock themselves. It is nil if standard output is closed.
    private nonisolated(unsafe) static let output: UnsafeMutablePointer<FILE>? = fdopen(STDOUT_FILENO, "w")

    private static var failure: DatabaseError {
        DatabaseError(.fileAccess, "Cannot write the output: \(String(cString: strerror(errno))).")
    }
}

extension String {
    /// The text with whatever a terminal would obey, or would reorder the line by, spelled out.
    var harmless: String {
        var text = ""
        for scalar in unicodeScalars {
            let isActive = scalar.properties.generalCategory == .control || scalar.properties.isBidiControl
            if isActive { text += scalar.escaped(asASCII: true) } else { text.unicodeScalars.append(scalar) }
        }
        return text
    }
}
