// Sorts and distincts for what is outside any table, by the rules that an `Ordering` has for rows.
extension [Subject] {
    /// The positions of the subjects, in the order of `keys`. Ties keep the order that they have.
    package func positions(sortedBy keys: [SortKey]) throws(DatabaseError) -> [Int] {
        let values = try keys.map(rankings)
        return indices.sorted { left, right in
            for (place, key) in keys.enumerated() {
                let order = Ordering.compare(values[place][left], values[place][right])
                if order != 0 { return (order < 0) == key.ascending }
            }
            return left < right
        }
    }

    /// The position of the first subject with each combination of values. Those with a nil link on a path are left out.
    package func positions(distinctBy paths: [PropertyPath]) throws(DatabaseError) -> [Int] {
        let values = try values(at: paths)
        var seen: Set<[Value?]> = []
        return indices.filter { paths.isEmpty || !values[$0].contains(nil) && seen.insert(values[$0]).inserted }
    }

    /// What each subject is ordered by for one key.
    private func rankings(by key: SortKey) throws(DatabaseError) -> [Value?] {
        let values = try map { subject throws(DatabaseError) in try subject.orderedValue(at: key.path) }
        if case .relevance(let search) = key.collation { return Scores.of(values, for: search).map(Value.double) }
        return values.map { Ordering.Key.ranking($0, collation: key.collation, chainsOptionals: key.chainsOptionals) }
    }

    private func values(at paths: [PropertyPath]) throws(DatabaseError) -> [[Value?]] {
        try map { subject throws(DatabaseError) in try paths.map(subject.orderedValue) }
    }
}

extension Subject {
    /// Nil where the path crosses a nil link.
    fileprivate func orderedValue(at path: PropertyPath) throws(DatabaseError) -> Value? {
        let isAggregate = path.steps.contains { if case .aggregate = $0 { true } else { $0 == .count } }
        if isAggregate, case .value(let value) = try following(path.steps) { return value }
        let owner = try following(path.steps.dropLast())
        if owner.isNull, !path.steps.isEmpty { return nil }
        switch try owner.following(path.steps.suffix(1)) {
        case .value(let value), .any(.value(let value)), .any(.object(.value(let value), _)): return value
        case .object(.value(let identity), _) where path.steps.isEmpty: return identity
        // A nested collection ranks among the objects.
        case .any: return .link(RowID(table: .max, key: 0))
        default: throw DatabaseError(.invalidQuery, "'\(path)' leads to an object or a collection, which has no order.")
        }
    }
}
