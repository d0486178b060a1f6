import Foundation

/// A regular expression that is run by following all its alternatives at once, so that it never backtracks.
struct Automaton {
    /// Offsets are relative, so that a part can be repeated by copying it.
    enum Instruction {
        case literal(Unicode.Scalar)
        case anyScalar
        case member(ScalarClass)
        /// Goes on both at the next instruction and at the offset.
        case fork(Int)
        case jump(Int)
        case atStart, atEnd
    }

    /// The most instructions, and the most characters in a pattern.
    static let sizeLimit: Int = 4096

    private let program: [Instruction]

    /// Nil if the pattern, which must be valid, is too large or needs more than an automaton.
    init?(_ source: String, options: NSRegularExpression.Options) {
        var compiler = AutomatonCompiler(source, options: options)
        guard let program = compiler.compile() else { return nil }
        self.program = program
    }

    /// The number of instructions.
    var size: Int { program.count }

    /// Whether the whole text fits. At worst it costs the product of its length and the program's.
    func matches(_ text: String) -> Bool {
        var scalars = text.unicodeScalars.makeIterator()
        var lastVisits = [Int](repeating: -1, count: program.count + 1)
        var current = [0]
        var next: [Int] = []
        var offset = 0
        while !current.isEmpty {
            let scalar = scalars.next()
            while let position = current.popLast() {
                guard lastVisits[position] != offset else { continue }
                lastVisits[position] = offset
                guard position < program.count else {
                    if scalar == nil { return true }
                    continue
                }
                switch program[position] {
                case .literal(let wanted): if scalar == wanted { next.append(position + 1) }
                case .anyScalar: if scalar != nil { next.append(position + 1) }
                case .member(let members): if scalar.map(members.contains) == true { next.append(position + 1) }
                case .fork(let distance):
                    current.append(position + 1)
                    current.append(position + distance)
                case .jump(let distance): current.append(position + distance)
                case .atStart: if offset == 0 { current.append(position + 1) }
                case .atEnd:
                    // `$` also holds before a last line break.
                    var rest = scalars
                    if scalar == nil || scalar == "\n" && rest.next() == nil { current.append(position + 1) }
                }
            }
            swap(&current, &next)
            offset += 1
        }
        return false
    }
}

/// A part of a pattern that stands for one character. Foundation says what it means, once for each character met.
final class ScalarClass {
    private let expression: NSRegularExpression
    private var known: [Unicode.Scalar: Bool] = [:]

    init?(_ source: String, options: NSRegularExpression.Options) {
        guard let expression = try? NSRegularExpression(pattern: "\\A\(source)\\z", options: options) else {
            return nil
        }
        self.expression = expression
    }

    func contains(_ scalar: Unicode.Scalar) -> Bool {
        if let isMember = known[scalar] { return isMember }
        let range = NSRange(location: 0, length: scalar.utf16.count)
        let isMember = expression.firstMatch(in: String(scalar), range: range) != nil
        known[scalar] = isMember
        return isMember
    }
}
