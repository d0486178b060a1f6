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
        guard !test.test.isInverted else {
            // Nil has the first key, so it and the text up to a bound are one run.
            guard case .range(let rest?, nil) = test.test.kind else { return nil }
            self = .between(Edge(key: [], isPast: false), Edge(key: Self.key(rest.value), isPast: !rest.isInclusive))
            return
        }
        let scale = test.column.type.value.isStoredAsWord ? WordScale(test.column) : nil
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
            var key = IndexKey()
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
        guard let words = scale.words(equalTo: value).first else { return nil }
        return key(value.isNaN ? .double(.nan) : scale.value(of: words.lowerBound))
    }

    static func key(_ value: Value) -> [UInt8] {
        var key = IndexKey()
        key.append(value)
        return Array(key.bytes)
    }
}
