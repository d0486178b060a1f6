import ObjectDBCore

/// Reads JSON values one after another from a stream.
struct JSONReader {
    static let depthLimit: Int = 100

    let input: TextInput

    /// Reads text that holds exactly one value.
    static func value(in text: String) throws -> JSON {
        let reader = JSONReader(input: try TextInput(Array(text.utf8)))
        let value = try reader.readValue()
        guard try reader.peek() == nil else { throw reader.unexpected(instead: "the end") }
        return value
    }

    /// Passes `visit` the elements of an array, or each value of JSON Lines, with the line that it starts on.
    func forEachRecord(_ visit: (JSON, _ line: Int) throws -> Void) throws {
        func visitNext() throws {
            _ = try peek()
            let line = input.line
            try visit(readValue(), line)
        }
        while try peek() != nil {
            if try skip("[") { try readItems(until: "]", visitNext) } else { try visitNext() }
        }
    }

    private func readValue(depth: Int = 1) throws -> JSON {
        if try skip("\"") { return .string(try readString()) }
        let isArray = try skip("[")
        guard try isArray || skip("{") else { return try readWord() }
        guard depth <= Self.depthLimit else {
            throw input.fault("the JSON is nested more than \(Self.depthLimit) deep")
        }
        if isArray {
            var elements: [JSON] = []
            try readItems(until: "]") { elements.append(try readValue(depth: depth + 1)) }
            return .array(elements)
        }
        var members: [JSON.Member] = []
        try readItems(until: "}") {
            guard try skip("\"") else { throw unexpected(instead: "a name in double quotes") }
            let name = try readString()
            guard try skip(":") else { throw unexpected(instead: "':'") }
            members.append((name, try readValue(depth: depth + 1)))
        }
        return .object(members)
    }

    /// A comma after the last item can mean only one thing, so it is let through.
    private func readItems(until end: Unicode.Scalar, _ readItem: () throws -> Void) throws {
        while try !skip(end) {
            try readItem()
            if try skip(end) { return }
            guard try skip(",") else { throw unexpected(instead: "',' or '\(end)'") }
        }
    }

    private func readWord() throws -> JSON {
        var bytes: [UInt8] = []
        while let byte = try input.peek(), Self.isInWord(byte) {
            bytes.append(byte)
            _ = try input.next()
        }
        let word = String(decoding: bytes, as: UTF8.self)
        switch word {
        case "": throw unexpected(instead: "a value")
        case "null": return .null
        case "true", "false": return .bool(word == "true")
        default:
            guard NumberText.isPlain(word) else { throw input.fault("\(word.quotedExcerpt) is not a JSON value") }
            return .number(word)
        }
    }

    private static func isInWord(_ byte: UInt8) -> Bool {
        switch Unicode.Scalar(byte) {
        case "0"..."9", "a"..."z", "A"..."Z", "+", "-", ".": true
        default: false
        }
    }

    private func readString() throws -> String {
        var bytes: [UInt8] = []
        while let byte = try input.peek(), byte != .lineFeed {
            _ = try input.next()
            switch Unicode.Scalar(byte) {
            case "\"": return try input.string(from: bytes)
            case "\\": bytes += try readEscape().utf8
            default: bytes.append(byte)
            }
        }
        throw input.fault("a string has no closing quote")
    }

    private func readEscape() throws -> Unicode.Scalar {
        let letter = Unicode.Scalar(try input.next() ?? 0)
        switch letter {
        case "\"", "\\", "/": return letter
        case "n": return "\n"
        case "r": return "\r"
        case "t": return "\t"
        case "b": return "\u{8}"
        case "f": return "\u{c}"
        case "u":
            var units = [try readUnit()]
            if UTF16.isLeadSurrogate(units[0]), try input.skip("\\"), try input.skip("u") {
                units.append(try readUnit())
            }
            if let scalar = String(validating: units, as: UTF16.self)?.unicodeScalars.first { return scalar }
            throw input.fault("a string has half of a surrogate pair")
        default: throw input.fault("a string has an unknown escape after a backslash")
        }
    }

    private func readUnit() throws -> UInt16 {
        try (0..<4).reduce(0) { unit, _ in
            guard let digit = Character(Unicode.Scalar(try input.next() ?? 0)).hexDigitValue else {
                throw input.fault("\\u needs four hexadecimal digits")
            }
            return unit << 4 | UInt16(digit)
        }
    }

    /// The next byte that is not white space.
    private func peek() throws -> UInt8? {
        while let byte = try input.peek() {
            guard byte == 32 || byte == 9 || byte == .lineFeed || byte == .carriageReturn else { return byte }
            _ = try input.next()
        }
        return nil
    }

    private func skip(_ character: Unicode.Scalar) throws -> Bool {
        try peek() != nil && input.skip(character)
    }

    private func unexpected(instead expected: String) -> DatabaseError {
        let next = Array(((try? input.preview(20)) ?? []).prefix { $0 >= 32 })
        let found = next.isEmpty ? "nothing" : String(decoding: next, as: UTF8.self).quotedExcerpt
        return input.fault("the JSON has \(found) where \(expected) should be")
    }
}
