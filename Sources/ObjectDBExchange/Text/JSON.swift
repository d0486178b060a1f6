import ObjectDBCore

/// A JSON value that keeps the order of its members and every digit of its numbers.
package enum JSON: Sendable {
    package typealias Member = (name: String, value: JSON)

    case null
    case bool(Bool)
    case number(String)
    case string(String)
    case array([JSON])
    case object([Member])

    subscript(name: String) -> JSON? {
        if case .object(let members) = self { members.first { $0.name == name }?.value } else { nil }
    }

    /// The text of a string, a number or a Boolean.
    var scalarText: String? {
        switch self {
        case .string(let text), .number(let text): text
        case .bool(let bool): "\(bool)"
        case .null, .array, .object: nil
        }
    }

    /// The value as a cell or a message shows it: a string has no quotes.
    package var plainText: String { scalarText ?? text }

    /// This value with the members of each object in the order of their names' bytes.
    var withSortedKeys: JSON {
        switch self {
        case .array(let elements): .array(elements.map(\.withSortedKeys))
        case .object(let members):
            .object(
                members.map { ($0.name, $0.value.withSortedKeys) }
                    .sorted { $0.0.utf8.lexicographicallyPrecedes($1.0.utf8) })
        case .null, .bool, .number, .string: self
        }
    }

    /// The value on one line, with every control character escaped.
    package var text: String {
        var text = ""
        write(to: &text)
        return text
    }

    private func write(to text: inout String) {
        switch self {
        case .null: text += "null"
        case .bool(let bool): text += bool ? "true" : "false"
        case .number(let number): text += number
        case .string(let string): Self.write(string, to: &text)
        case .array(let elements):
            text += "["
            for (index, element) in elements.enumerated() {
                if index > 0 { text += "," }
                element.write(to: &text)
            }
            text += "]"
        case .object(let members):
            text += "{"
            for (index, member) in members.enumerated() {
                if index > 0 { text += "," }
                Self.write(member.name, to: &text)
                text += ":"
                member.value.write(to: &text)
            }
            text += "}"
        }
    }

    private static func write(_ string: String, to text: inout String) {
        text += "\""
        if string.utf8.allSatisfy({ $0 >= 0x20 && $0 < 0x7f && $0 != 0x22 && $0 != 0x5c }) {
            text += string
        } else {
            for scalar in string.unicodeScalars {
                switch scalar {
                case "\"", "\\": text += "\\\(scalar)"
                case "\n": text += "\\n"
                case "\r": text += "\\r"
                case "\t": text += "\\t"
                case "\0"..<" ", "\u{7f}"..."\u{9f}":
                    text += "\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst()
                default: text.unicodeScalars.append(scalar)
                }
            }
        }
        text += "\""
    }
}
