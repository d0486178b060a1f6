/// Cuts a predicate string into tokens.
struct Lexer {
    private static let longSigns: Set<String> = ["==", "!=", "<>", "<=", "=<", ">=", "=>", "&&", "||"]
    private static let shortSigns: Set<Unicode.Scalar> = Set("=<>!(){}[],.*".unicodeScalars)

    private let scalars: [Unicode.Scalar]
    private var position: Int = 0

    init(_ text: String) {
        scalars = Array(text.unicodeScalars)
    }

    @inline(never)
    mutating func next() throws(DatabaseError) -> Token {
        skip { $0.properties.isWhitespace }
        let start = position
        let kind = try readToken()
        return Token(kind: kind, range: start..<position)
    }

    func text(in range: Range<Int>) -> String {
        String(String.UnicodeScalarView(scalars[range.clamped(to: scalars.indices)]))
    }

    /// An error that gives the position, counted from 1, and the text around it.
    func error(_ cause: String, at offset: Int) -> DatabaseError {
        let shown = offset - 60..<offset + 60
        let excerpt =
            (shown.lowerBound > 0 ? "…" : "") + text(in: shown) + (shown.upperBound < scalars.count ? "…" : "")
        return DatabaseError(.invalidQuery, "Cannot parse \"\(excerpt)\" at position \(offset + 1): \(cause).")
    }

    private func peek(_ distance: Int = 0) -> Unicode.Scalar? {
        position + distance < scalars.count ? scalars[position + distance] : nil
    }

    @discardableResult
    private mutating func skip(while belongs: (Unicode.Scalar) -> Bool) -> Range<Int> {
        let start = position
        while let scalar = peek(), belongs(scalar) { position += 1 }
        return start..<position
    }

    private mutating func readToken() throws(DatabaseError) -> Token.Kind {
        guard let first = peek() else { return .end }
        switch first {
        case "'", "\"": return .literal(.string(try readString(closedBy: first)))
        case "#": return .escapedWord(try readMarkedName())
        case "$": return .variable(try readMarkedName())
        case "@": return .function(try readMarkedName())
        case "%": return .placeholder(try readPlaceholder())
        case "-", "+": return .literal(try readNumber())
        case _ where isAtNumber: return .literal(try readNumber())
        case _ where first.isNamePart: return .word(text(in: skip(while: \.isNamePart)))
        default: return .sign(try readSign(first))
        }
    }

    private mutating func readSign(_ first: Unicode.Scalar) throws(DatabaseError) -> String {
        let pair = text(in: position..<position + 2)
        if Self.longSigns.contains(pair) {
            position += 2
            return pair
        }
        guard Self.shortSigns.contains(first) else {
            throw error(first == "/" ? "arithmetic is not supported" : "'\(first)' has no meaning here", at: position)
        }
        position += 1
        return String(first)
    }

    private mutating func readMarkedName() throws(DatabaseError) -> String {
        position += 1
        let name = skip(while: \.isNamePart)
        guard !name.isEmpty else { throw error("expected a name after '\(scalars[position - 1])'", at: position) }
        return text(in: name)
    }

    private mutating func readPlaceholder() throws(DatabaseError) -> Unicode.Scalar {
        let start = position
        position += 1
        skip { "hlqLztj".unicodeScalars.contains($0) }
        guard let letter = peek(), "@KsSdDiuUxXoOcCfFeEgGaA".unicodeScalars.contains(letter) else {
            throw error("expected a placeholder such as %@, %K or %d", at: start)
        }
        position += 1
        return letter
    }

    // MARK: Numbers

    private var isAtNumber: Bool {
        peek(peek() == "." ? 1 : 0)?.isDigit == true
    }

    private mutating func readNumber() throws(DatabaseError) -> Value {
        let start = position
        let sign = peek() == "-" ? "-" : ""
        if !isAtNumber {
            position += 1
            skip { $0.properties.isWhitespace }
            guard isAtNumber else { throw error("arithmetic is not supported", at: start) }
        }
        let radixes = ["0x": 16, "0X": 16, "0o": 8, "0b": 2]
        if let radix = radixes[text(in: position..<position + 2)] {
            position += 2
            guard let number = Int64(sign + text(in: skip(while: \.isNamePart)), radix: radix) else {
                throw error("this is not a 64-bit integer in base \(radix)", at: start)
            }
            return .int(number)
        }
        let digits = sign + text(in: skipDecimalNumber())
        guard peek()?.isNamePart != true || isAtKeyword else { throw error("this is not a number", at: start) }
        if let integer = Int64(digits) { return .int(integer) }
        guard let real = Double(digits) else { throw error("this is not a number", at: start) }
        return .double(real)
    }

    /// Only these may follow a number with no space between.
    private var isAtKeyword: Bool {
        let ahead = text(in: position..<position + 3).uppercased()
        return ahead == "AND" || ahead.hasPrefix("OR") || ahead.hasPrefix("IN")
    }

    private mutating func skipDecimalNumber() -> Range<Int> {
        let start = position
        skip(while: \.isDigit)
        if peek() == "." {
            position += 1
            skip(while: \.isDigit)
        }
        if peek() == "e" || peek() == "E" {
            position += peek(1) == "-" || peek(1) == "+" ? 2 : 1
            skip(while: \.isDigit)
        }
        return start..<position
    }

    // MARK: Strings

    private mutating func readString(closedBy quote: Unicode.Scalar) throws(DatabaseError) -> String {
        let start = position
        var string = String.UnicodeScalarView()
        position += 1
        while let scalar = peek() {
            position += 1
            if scalar == quote { return String(string) }
            string.append(scalar == "\\" ? try readEscape() : scalar)
        }
        throw error("this string has no closing quote", at: start)
    }

    private mutating func readEscape() throws(DatabaseError) -> Unicode.Scalar {
        let controls: [Unicode.Scalar: Unicode.Scalar] = [
            "a": "\u{7}", "b": "\u{8}", "f": "\u{C}", "n": "\n", "r": "\r", "t": "\t", "v": "\u{B}",
        ]
        let start = position - 1
        guard let letter = peek() else { return "\\" }
        var code: UInt32?
        switch letter {
        case "0"..."7":
            let end = position + 3
            code = 0
            while position < end, let digit = readDigits(1, radix: 8) { code = code.map { $0 * 8 + digit } }
        case "x", "X":
            position += 1
            code = readDigits(2, radix: 16)
        case "u", "U":
            position += 1
            code = readDigits(4, radix: 16)
            if let high = code, (0xD800..<0xDC00).contains(high) { code = readLowSurrogate(after: high) }
        case "\\", "'", "\"":
            position += 1
            return letter
        default:
            // An unknown escape keeps its backslash, so that `\d` reaches a regular expression.
            guard let control: Unicode.Scalar = controls[letter] else { return "\\" }
            position += 1
            return control
        }
        guard let scalar = code.flatMap(Unicode.Scalar.init) else {
            throw error("this escape does not name a Unicode character", at: start)
        }
        return scalar
    }

    private mutating func readLowSurrogate(after high: UInt32) -> UInt32? {
        guard peek() == "\\", peek(1) == "u" || peek(1) == "U" else { return nil }
        position += 2
        guard let low = readDigits(4, radix: 16), (0xDC00..<0xE000).contains(low) else { return nil }
        return 0x10000 + (high - 0xD800) << 10 + (low - 0xDC00)
    }

    private mutating func readDigits(_ count: Int, radix: Int) -> UInt32? {
        let range = position..<position + count
        guard range.upperBound <= scalars.count, scalars[range].allSatisfy(\.properties.isASCIIHexDigit),
            let number = UInt32(text(in: range), radix: radix)
        else { return nil }
        position += count
        return number
    }
}

extension Unicode.Scalar {
    fileprivate var isDigit: Bool { value &- 0x30 < 10 }

    /// Swift allows nearly anything outside ASCII in a name, emoji included.
    fileprivate var isNamePart: Bool {
        isASCII ? isDigit || (value | 0x20) &- 0x61 < 26 || self == "_" : !properties.isWhitespace && !isCurlyQuote
    }

    private var isCurlyQuote: Bool { (0x2018...0x201F).contains(value) }
}
