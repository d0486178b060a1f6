/// The paths of a sort or a distinct, checked against a schema.
struct Ordering {
    struct Key {
        let route: Route
        let isAscending: Bool
        let collation: SortKey.Collation
        let chainsOptionals: Bool
        /// What gives the scores, if the collation is by relevance.
        let search: ColumnSearch?

        /// What a live element is ordered by, or nil if that is to come after every value.
        func value(of element: Value) -> Value? {
            if let score = score(of: element) { return .double(score) }
            return Self.ranking(
                route.value(in: Scope(element: element)), collation: collation, chainsOptionals: chainsOptionals)
        }

        /// Nil unless the collation is by relevance.
        func score(of element: Value) -> Double? {
            search.map { search in route.owner(from: element).map(search.score) ?? 0 }
        }

        /// - Parameter value: What a key's path leads to, or nil if it crosses a nil link.
        static func ranking(_ value: Value?, collation: SortKey.Collation, chainsOptionals: Bool) -> Value? {
            guard let value else { return chainsOptionals ? .null : nil }
            return switch collation {
            case .bytes, .relevance: value
            case .caseless: value.withText { .data(.init(TextFolder(options: .caseInsensitive).folded($0))) } ?? value
            case .natural: value.withText { .data(.init(NaturalOrder.key(of: $0))) } ?? value
            }
        }
    }

    /// The leading key first.
    private(set) var keys: [Key] = []

    /// - Parameter verb: What is being done, for errors.
    init(_ keys: [SortKey], over element: ElementType, in catalog: Catalog, verb: String) throws(DatabaseError) {
        for key in keys {
            if let variable = key.path.variable { throw .unknownVariable(variable) }
            let route = try Route(key.path, from: element, in: catalog)
            guard !route.isToMany, route.type.value != .link || route.steps.isEmpty, route.origin == .element
            else {
                let cause = route.isToMany ? "leads through a collection" : "is of type \(route.type.name)"
                throw DatabaseError(.invalidQuery, "Cannot \(verb) '\(element.name)' by '\(key.path)', which \(cause).")
            }
            guard key.collation == .bytes || route.type.value == .string else {
                throw DatabaseError(
                    .invalidQuery,
                    "Cannot \(verb) '\(element.name)' by '\(key.path)' as a string, since it is of type \(route.type.name)."
                )
            }
            var search: ColumnSearch?
            if case .relevance(let text) = key.collation {
                guard case .column(let column)? = route.steps.last else {
                    throw DatabaseError(
                        .invalidQuery, "Cannot rank '\(element.name)' by '\(key.path)', which is not a property.")
                }
                search = ColumnSearch(column, for: SearchQuery(text))
            }
            self.keys.append(
                Key(
                    route: route, isAscending: key.ascending, collation: key.collation,
                    chainsOptionals: key.chainsOptionals, search: search))
        }
    }

    /// This ordering, with its ties broken by `other`.
    func then(_ other: Ordering) -> Ordering {
        var combined = self
        combined.keys += other.keys
        return combined
    }

    /// What one live element is ordered by: a value for each path, or nil where the path crosses a nil link.
    func key(of element: Value) -> [Value?] {
        keys.map { $0.value(of: element) }
    }

    /// Negative, zero or positive as an element with the key `left` comes before, ties with or follows `right`.
    func compare(_ left: [Value?], _ right: [Value?]) -> Int {
        for (position, key) in keys.enumerated() {
            let order = Self.compare(left[position], right[position])
            if order != 0 { return key.isAscending ? order : -order }
        }
        return 0
    }

    /// A nil link sorts after every value.
    static func compare(_ left: Value?, _ right: Value?) -> Int {
        guard let left, let right else { return (left == nil ? 1 : 0) - (right == nil ? 1 : 0) }
        return left.compare(right)
    }

    var footprint: Footprint {
        var footprint = Footprint()
        for key in keys { footprint.add(key.route) }
        return footprint
    }
}
