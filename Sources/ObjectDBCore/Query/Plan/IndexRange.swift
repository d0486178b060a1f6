/// What a test asks of its column, in the terms of an index: keys, or the keys between two edges.
enum KeyConstraint {
    /// The place just before all the keys that begin with `key`, or just after them.
    struct Edge {
        var key: [UInt8]
        var isPast: Bool
    }

    case keys([[UInt8]])
    case between(Edge, Edge)

    /// Nil if no index can serve the test.
    init?(_ test: ColumnTest) {
        guard !test.test.isInverted else { return nil }
        let scale: WordScale? = test.column.type.value.isStoredAsWord ? WordScale(test.column) : nil
        switch test.test.kind {
        case .equal(let value): self = .keys(Self.key(equalTo: value, scale: scale).map { [$0] } ?? [])
        case .oneOf(let values): self = .keys(values.compactMap { Self.key(equalTo: $0, scale: scale) })
        case .range(let lower, let upper):
            if let scale {
                self = scale.words(from: lower, to: upper).map { Self.between($0, scale: scale) } ?? .keys([])
            } else {
                // Nil and then NaN have the first keys, and lie in no range.
                self = .between(
                    lower.map { Edge(key: Self.key($0.value), isPast: !$0.isInclusive) }
                        ?? Edge(key: Self.key(.decimal(.nan)), isPast: true),
                    upper.map { Edge(key: Self.key($0.value), isPast: $0.isInclusive) } ?? Edge(key: [], isPast: true))
            }
        case .text(let matcher, _):
            guard case .prefix(let bytes) = matcher.pattern, matcher.folder.options.isEmpty else { return nil }
            var key: IndexKey = IndexKey()
            key.append(prefix: .data(.init(bytes)))
            self = .between(Edge(key: Array(key.bytes), isPast: false), Edge(key: Array(key.bytes), isPast: true))
        }
    }

    private static func between(_ words: ClosedRange<Int64>, scale: WordScale) -> KeyConstraint {
        .between(
            Edge(key: key(scale.value(of: words.lowerBound)), isPast: false),
            Edge(key: key(scale.value(of: words.upperBound)), isPast: true))
    }

    private static func key(equalTo value: Value, scale: WordScale?) -> [UInt8]? {
        guard let scale, !value.isNull else { return key(value) }
        guard let words: ClosedRange<Int64> = scale.words(equalTo: value).first else { return nil }
        return key(value.isNaN ? .double(.nan) : scale.value(of: words.lowerBound))
    }

    static func key(_ value: Value) -> [UInt8] {
        var key: IndexKey = IndexKey()
        key.append(value)
        return Array(key.bytes)
    }
}

/// A run of an index's entries.
struct IndexRange {
    private var lower: [UInt8]
    private var upper: [UInt8]
    /// False if a key had to be cut, so that the run may hold rows that were not asked for.
    private(set) var isExact: Bool = true

    /// All the entries whose keys begin with `prefix`.
    init(under prefix: [UInt8]) {
        isExact = prefix.count < IndexKey.lengthLimit
        lower = isExact ? prefix : Array(prefix.prefix(IndexKey.lengthLimit))
        upper = Self.successor(of: lower)
    }

    /// Keeps the entries that continue `prefix` with a key between the edges.
    mutating func narrow(after prefix: [UInt8], from start: KeyConstraint.Edge, to end: KeyConstraint.Edge) {
        let first: IndexRange = IndexRange(under: prefix.isEmpty ? start.key : prefix + start.key)
        let last: IndexRange = IndexRange(under: prefix.isEmpty ? end.key : prefix + end.key)
        let newLower: [UInt8] = start.isPast && first.isExact ? first.upper : first.lower
        let newUpper: [UInt8] = end.isPast || !last.isExact ? last.upper : last.lower
        if lower.lexicographicallyPrecedes(newLower) { lower = newLower }
        if newUpper.lexicographicallyPrecedes(upper) { upper = newUpper }
        isExact = isExact && first.isExact && last.isExact
    }

    func count(in tree: IndexTree, limit: Int) -> Int {
        lower.withUnsafeBytes { lower in upper.withUnsafeBytes { tree.count(from: lower, to: $0, limit: limit) } }
    }

    func scan(_ tree: IndexTree, reversed: Bool = false, _ visit: (IndexEntry) -> Bool) {
        lower.withUnsafeBytes { lower in
            upper.withUnsafeBytes { tree.scan(from: lower, to: $0, reversed: reversed, visit) }
        }
    }

    /// The first bytes that sort after everything beginning with `prefix`. No key begins with 0xff.
    private static func successor(of prefix: [UInt8]) -> [UInt8] {
        var bytes: [UInt8] = prefix
        while bytes.last == 0xff { bytes.removeLast() }
        guard !bytes.isEmpty else { return [0xff] }
        bytes[bytes.count - 1] += 1
        return bytes
    }
}
