/// One test of text or data against constants, prepared once and run on UTF-8 bytes.
struct TextMatcher {
    enum Pattern {
        case equal([UInt8])
        case oneOf(Set<[UInt8]>)
        case range(from: [UInt8], before: [UInt8]?)
        case prefix([UInt8])
        case suffix([UInt8])
        case substring([UInt8])
        case wildcards([UInt8])
        case expression(RegularExpression)
        case words(SearchQuery)
    }

    /// Already folded.
    let pattern: Pattern
    let folder: TextFolder

    init(_ pattern: Pattern) {
        self.pattern = pattern
        folder = TextFolder(options: [])
    }

    /// Nil when nothing can match, as with an empty prefix, suffix or substring.
    init?(_ relation: Comparison.Operator, _ operand: [UInt8], options: TextOptions) throws(DatabaseError) {
        if relation == .search {
            let query = SearchQuery(String(decoding: operand, as: UTF8.self))
            guard !query.isEmpty else { return nil }
            // It always folds, and does so itself.
            (pattern, folder) = (.words(query), TextFolder(options: []))
            return
        }
        if relation == .matches {
            // Folding the case of a pattern would turn `\D` into `\d`, so the expression does that itself.
            folder = TextFolder(options: options.subtracting(.caseInsensitive))
            let source = String(decoding: operand, as: UTF8.self)
            pattern = .expression(
                try RegularExpression(
                    options.isEmpty ? source : folder.normalized(source),
                    ignoresCase: options.contains(.caseInsensitive)))
            return
        }
        folder = TextFolder(options: options)
        let bytes = operand.withUnsafeBytes(folder.folded)
        switch relation {
        case .equal, .notEqual: pattern = .equal(bytes)
        case .like: pattern = .wildcards(bytes)
        case _ where bytes.isEmpty: return nil
        case .beginsWith: pattern = .prefix(bytes)
        case .endsWith: pattern = .suffix(bytes)
        default: pattern = .substring(bytes)
        }
    }

    /// Matches what equals any of the strings and data among `values`.
    init(oneOf values: [Value], options: TextOptions) {
        let folder = TextFolder(options: options)
        self.folder = folder
        pattern = .oneOf(Set(values.compactMap { $0.withText(folder.folded) }))
    }

    /// Bytes, never none, that the folded form of every match contains.
    var requiredBytes: [UInt8]? {
        switch pattern {
        case .equal(let bytes), .prefix(let bytes), .suffix(let bytes), .substring(let bytes):
            bytes.isEmpty ? nil : bytes
        case .wildcards(let bytes):
            bytes.split { $0 == UInt8(ascii: "*") || $0 == UInt8(ascii: "?") }.max { $0.count < $1.count }
                .map(Array.init)
        case .oneOf, .range, .expression, .words: nil
        }
    }

    func matches(_ text: Bytes) -> Bool {
        if case .expression(let expression) = pattern { return matches(text, expression) }
        return folder.withFolded(text) { text in
            switch pattern {
            case .equal(let bytes): bytes.count == text.count && bytes.withUnsafeBytes { text.compare($0) == 0 }
            case .oneOf(let choices): choices.contains(Array(text))
            case .range(let lower, let upper):
                lower.withUnsafeBytes(text.compare) >= 0 && upper?.withUnsafeBytes(text.compare) ?? -1 < 0
            case .prefix(let bytes): bytes.withUnsafeBytes(text.hasPrefix)
            case .suffix(let bytes): bytes.withUnsafeBytes(text.hasSuffix)
            case .substring(let bytes): bytes.withUnsafeBytes { text.firstOffset(of: $0) != nil }
            case .wildcards(let bytes): bytes.withUnsafeBytes(text.isLike)
            case .words(let query): query.matches(text)
            case .expression: false
            }
        }
    }

    private func matches(_ text: Bytes, _ expression: RegularExpression) -> Bool {
        let string = String(decoding: text, as: UTF8.self)
        let needsFolding = !text.isASCII && (!folder.options.isEmpty || expression.ignoresCase)
        return expression.matches(needsFolding ? folder.normalized(string) : string)
    }
}
