/// One word, literal or sign of a predicate string.
struct Token {
    enum Kind: Equatable {
        /// A name or a keyword: which one depends on where it stands.
        case word(String)
        /// `#name`, which is never a keyword.
        case escapedWord(String)
        /// `$name`
        case variable(String)
        /// `@name`
        case function(String)
        case literal(Value)
        /// `%@` and its kin, by their last letter.
        case placeholder(Unicode.Scalar)
        case sign(String)
        case end
    }

    let kind: Kind
    /// Where it stands in the text, in Unicode scalars.
    let range: Range<Int>

    /// The keyword or sign that the token could be, in capitals.
    var spelling: String? {
        switch kind {
        case .word(let word): word.utf8.allSatisfy { $0 < 0x80 } ? word.uppercased() : nil
        case .sign(let sign): sign
        default: nil
        }
    }
}
