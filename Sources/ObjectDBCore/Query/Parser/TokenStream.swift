/// The tokens of a predicate string with one of lookahead, and the arguments that its placeholders stand for.
struct TokenStream {
    private var lexer: Lexer
    private var arguments: ArraySlice<Operand>
    private(set) var current: Token
    /// The keyword or sign that the current token could be.
    private(set) var spelling: String?
    /// How many subqueries lie around the current token.
    var subqueryDepth: Int = 0

    init(_ text: String, arguments: [Operand] = []) throws(DatabaseError) {
        lexer = Lexer(text)
        self.arguments = arguments[...]
        current = try lexer.next()
        spelling = current.spelling
    }

    /// The keyword or sign that the token after the current one could be.
    var nextSpelling: String? {
        var ahead = lexer
        return try? ahead.next().spelling
    }

    @inline(never)
    mutating func advance() throws(DatabaseError) {
        current = try lexer.next()
        spelling = current.spelling
    }

    /// Steps over the current token if it is this keyword or sign.
    mutating func take(_ wanted: String) throws(DatabaseError) -> Bool {
        guard spelling == wanted else { return false }
        try advance()
        return true
    }

    /// Steps over the current token if it is one of these keywords or signs, and gives its meaning.
    mutating func take<Meaning>(from meanings: [String: Meaning]) throws(DatabaseError) -> Meaning? {
        guard let spelling, let meaning = meanings[spelling] else { return nil }
        try advance()
        return meaning
    }

    mutating func expect(_ wanted: String) throws(DatabaseError) {
        guard try take(wanted) else { throw expected("'\(wanted)'") }
    }

    /// The argument for the current token, which is a placeholder. It does not advance, so errors point at it.
    mutating func nextArgument() throws(DatabaseError) -> Operand {
        guard let argument = arguments.popFirst() else {
            throw error("no argument is left for \(lexer.text(in: current.range))")
        }
        return argument
    }

    func error(_ cause: String) -> DatabaseError {
        lexer.error(cause, at: current.range.lowerBound)
    }

    func expected(_ what: String) -> DatabaseError {
        let found = current.kind == .end ? "the end" : "'\(lexer.text(in: current.range.prefix(40)))'"
        return error("expected \(what), but found \(found)")
    }
}
