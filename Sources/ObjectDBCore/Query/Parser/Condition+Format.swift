extension Condition {
    /// A predicate string that has been parsed, with its arguments written in the place of its placeholders.
    ///
    /// Objects, dates, data and dictionaries have no literals, and are only described.
    package static func text(of format: String, arguments: [Operand]) throws(DatabaseError) -> String {
        var lexer = Lexer(format)
        var arguments = arguments[...]
        var text = ""
        var copied = 0
        while case let token = try lexer.next(), token.kind != .end {
            guard case .placeholder(let letter) = token.kind, let argument = arguments.popFirst() else { continue }
            text += lexer.text(in: copied..<token.range.lowerBound)
            copied = token.range.upperBound
            switch argument {
            case .value(.string(let path)) where letter == "K": text += path
            case .value(let value): text += value.literal
            case .list(let values): text += "{\(values.map(\.literal).joined(separator: ", "))}"
            case .nested(.object(let className, _)): text += "<\(className)>"
            case .region: text += "<a region>"
            default: text += "<a collection>"
            }
        }
        return text + lexer.text(in: copied..<Int.max)
    }
}

extension Value {
    fileprivate var literal: String {
        switch self {
        case .string(let string):
            var text = String.UnicodeScalarView()
            for scalar in string.unicodeScalars {
                if scalar == "\"" || scalar == "\\" { text.append("\\") }
                text.append(scalar)
            }
            return "\"\(String(text))\""
        case .uuid, .objectId: return "\"\(self)\""
        case .date(let date): return "<date \(date.timeIntervalSinceReferenceDate)>"
        case .data, .link: return "<\(self)>"
        case .null, .bool, .int, .float, .double, .decimal: return description
        }
    }
}
