import Foundation

/// Reads the groups, alternatives and repetitions of a pattern. Every method gives nil for what an automaton cannot do.
struct AutomatonCompiler {
    private typealias Program = [Automaton.Instruction]

    /// The whole pattern, or a part of it whose closing parenthesis is still ahead.
    private struct Group {
        var alternatives: Program?
        var sequence: Program = []

        var program: Program {
            guard let first = alternatives else { return sequence }
            return [.fork(first.count + 2)] + first + [.jump(sequence.count + 1)] + sequence
        }
    }

    private var rest: ArraySlice<Unicode.Scalar>
    private let options: NSRegularExpression.Options

    init(_ source: String, options: NSRegularExpression.Options) {
        rest = ArraySlice(source.unicodeScalars)
        self.options = options
    }

    mutating func compile() -> [Automaton.Instruction]? {
        guard rest.count <= Automaton.sizeLimit else { return nil }
        var enclosing: [Group] = []
        var group = Group()
        while !rest.isEmpty {
            if take("|") {
                group = Group(alternatives: group.program)
            } else if take("(?:") || take("(") {
                enclosing.append(group)
                group = Group()
            } else {
                var part: Program?
                if take(")"), let outer = enclosing.popLast() {
                    (part, group) = (group.program, outer)
                } else {
                    part = readAtom().map { [$0] }
                }
                guard let repeated = part.flatMap({ readRepetition(of: $0) }) else { return nil }
                group.sequence += repeated
            }
            guard group.sequence.count + (group.alternatives?.count ?? 0) <= Automaton.sizeLimit else { return nil }
        }
        return enclosing.isEmpty ? group.program : nil
    }

    private mutating func readAtom() -> Automaton.Instruction? {
        let start = rest
        switch rest.popFirst() {
        // A sign of repetition here belongs to a look-around, a flag or a possessive repetition.
        case nil, "?", "*", "+", "{": return nil
        case "^": return .atStart
        case "$": return .atEnd
        case ".": return .anyScalar
        case "[": guard skipClass() else { return nil }
        case "\\": guard skipEscape() else { return nil }
        case let scalar?: if !options.contains(.caseInsensitive) { return .literal(scalar) }
        }
        let source = String(String.UnicodeScalarView(start[..<rest.startIndex]))
        return ScalarClass(source, options: options).map(Automaton.Instruction.member)
    }

    private mutating func skipClass() -> Bool {
        var depth = 1
        _ = take("^]") || take("]")
        while depth > 0 {
            switch rest.popFirst() {
            case nil: return false
            case "\\": guard skipEscape() else { return false }
            case "[":
                depth += 1
                _ = take("^]") || take("]")
            case "]": depth -= 1
            default: break
            }
        }
        return true
    }

    private mutating func skipEscape() -> Bool {
        guard let letter = rest.popFirst() else { return false }
        if "pPNx".unicodeScalars.contains(letter), take("{") {
            rest = rest.drop { $0 != "}" }
            return take("}")
        }
        if let length = ["x": 2, "u": 4, "U": 8][letter] {
            let digits = rest.prefix(length).prefix(while: \.properties.isASCIIHexDigit)
            rest = rest.dropFirst(digits.count)
            // Two escapes in a row may be the halves of one character.
            return UInt32(String(String.UnicodeScalarView(digits)), radix: 16).flatMap(Unicode.Scalar.init) != nil
        }
        return "dDsSwWhHvVtnrfae".unicodeScalars.contains(letter)
            || !letter.properties.isAlphabetic && !("0"..."9").contains(letter)
    }

    private mutating func readRepetition(of part: Program) -> Program? {
        var bounds: (least: Int, most: Int?)
        if take("*") {
            bounds = (0, nil)
        } else if take("+") {
            bounds = (1, nil)
        } else if take("?") {
            bounds = (0, 1)
        } else if take("{") {
            guard let least = readNumber() else { return nil }
            bounds = (least, take(",") ? readNumber() : least)
            guard take("}") else { return nil }
        } else {
            return part
        }
        // Whether a repetition is lazy changes which match is found, but not whether there is one.
        _ = take("?")
        let copies = bounds.most ?? bounds.least
        guard (bounds.least...Int.max).contains(copies), copies <= Automaton.sizeLimit / max(part.count, 1) else {
            return nil
        }
        let required = Array(repeatElement(part, count: bounds.least).joined())
        guard bounds.most != nil else { return required + [.fork(part.count + 2)] + part + [.jump(-part.count - 1)] }
        return required + repeatElement([.fork(part.count + 1)] + part, count: copies - bounds.least).joined()
    }

    private mutating func readNumber() -> Int? {
        let digits = rest.prefix { ("0"..."9").contains($0) }
        rest = rest.dropFirst(digits.count)
        return digits.isEmpty ? nil : Int(String(String.UnicodeScalarView(digits))) ?? .max
    }

    private mutating func take(_ text: String) -> Bool {
        guard rest.starts(with: text.unicodeScalars) else { return false }
        rest = rest.dropFirst(text.unicodeScalars.count)
        return true
    }
}
