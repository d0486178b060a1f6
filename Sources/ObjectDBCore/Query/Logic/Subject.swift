/// Something outside any table that a condition can be evaluated on.
package enum Subject {
    case value(Value)
    case list([Subject])
    case dictionary([String: Subject])
    /// Anything with properties. The closure gives one by name, or nil if there is no such property. `identity` is
    /// what the object equals in a comparison: a link, or the members of a custom value.
    case object(identity: NestedValue, property: (String) -> Subject?)

    /// What lies at the end of `steps`. A property of a list is the list of its elements' properties.
    func following(_ steps: [PropertyPath.Step]) throws(DatabaseError) -> Subject {
        var subject = self
        var aggregate: Aggregate?
        for step in steps {
            if case .aggregate(let kind) = step { aggregate = kind } else { subject = try subject.following(step) }
        }
        guard let aggregate else { return subject }
        var accumulator = Accumulator(aggregate, of: .any)
        var identities: [NestedValue: Value] = [:]
        for value in try subject.values(identities: &identities) { accumulator.add(value) }
        return .value(accumulator.result)
    }

    private func following(_ step: PropertyPath.Step) throws(DatabaseError) -> Subject {
        switch (self, step) {
        case (.value(.null), _): return step == .count ? .value(.int(0)) : self
        case (.object(_, let property), .property(let name)):
            if let found = property(name) { return found }
        case (.dictionary(let entries), .property(let key)), (.dictionary(let entries), .key(let key)):
            return entries[key] ?? .value(.null)
        case (.dictionary(let entries), .keys): return .list(entries.keys.map { .value(.string($0)) })
        case (.dictionary, .values), (.dictionary, .everyElement), (.list, .everyElement): return .list(elements)
        case (.dictionary, .count), (.list, .count): return .value(.int(Int64(elements.count)))
        case (.list(let elements), .index(let index)):
            let position = index < 0 ? elements.count + index : index
            return elements.indices.contains(position) ? elements[position] : .value(.null)
        case (.list(let elements), .property):
            var found: [Subject] = []
            for element in elements {
                let next = try element.following(step)
                if case .list(let inner) = next { found += inner } else { found.append(next) }
            }
            return .list(found)
        case (.value(.string(let string)), .property("length")): return .value(.int(Int64(string.utf16.count)))
        default: break
        }
        throw DatabaseError(.invalidQuery, "The value being evaluated has no '\(step)'.")
    }

    var isCollection: Bool {
        switch self {
        case .list, .dictionary: true
        case .value, .object: false
        }
    }

    /// A collection's elements. Nil has none, and anything else is its own only element.
    var elements: [Subject] {
        switch self {
        case .list(let elements): elements
        case .dictionary(let entries): Array(entries.values)
        case .value(.null): []
        case .value, .object: [self]
        }
    }

    /// - Parameter identities: The values that stand for custom values, which both sides of a comparison must share.
    func values(identities: inout [NestedValue: Value]) throws(DatabaseError) -> [Value] {
        try (isCollection ? elements : [self]).map { element throws(DatabaseError) in
            switch element {
            case .value(let value), .object(.value(let value), _): return value
            case .object(let members, _):
                let identity = identities[members] ?? .link(RowID(table: .max, key: RowKey(identities.count)))
                identities[members] = identity
                return identity
            case .list, .dictionary: throw DatabaseError(.invalidQuery, "Nested collections cannot be compared.")
            }
        }
    }
}

extension Subject {
    init(_ constant: NestedValue) {
        switch constant {
        case .value(let value): self = .value(value)
        case .list(let elements): self = .list(elements.map(Subject.init))
        case .object(_, let members): self = .object(identity: constant) { members[$0].map(Subject.init) }
        case .dictionary(let entries):
            var subjects: [String: Subject] = [:]
            for case (.string(let key), let value) in entries { subjects[key] = Subject(value) }
            self = .dictionary(subjects)
        }
    }
}
