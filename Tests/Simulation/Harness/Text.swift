import TestSupport

/// A string that may be long, in a form that is short to print.
struct Text: CustomStringConvertible {
    let number: Int
    let padding: Int

    /// Texts that lie in their chunk, that have a key of their own, and that an undo log does not copy.
    static func random(using random: inout SeededRandom) -> Text {
        Text(number: random.int(below: 1_000_000), padding: random.pick([0, 0, 20, 700, 5000, 20000]))
    }

    /// Words that many texts share.
    static let kinds: [String] = ["oak", "elm", "ash"]

    /// What a new item starts with.
    static func first(of serial: Int) -> String { kinds[serial % kinds.count] }

    var string: String { "\(number) \(Self.kinds[number % Self.kinds.count])" + String(repeating: ".", count: padding) }

    var description: String { "\(number)+\(padding)" }
}
