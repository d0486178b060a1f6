/// Something outside any table that a condition can be evaluated on.
package enum Subject {
    case value(Value)
    case list([Subject])
    case dictionary([String: Subject])
    /// Anything with properties. The closure gives one by name, or nil if there is no such property. `identity` is
    /// what the object equals in a comparison: a link, or the members of a custom value.
    case object(identity: NestedValue, property: (String) -> Subject?)
    /// A value of type `any`. It is one value even if it holds a collection. A step that does not suit it gives nil.
    indirect case any(Subject)

    /// What lies at the end of `steps`, as a ``Route`` would find it. A path through a list leads to a list.
    func following(_ steps: [PropertyPath.Step]) throws(DatabaseError) -> Subject {
        var reached = [self]
        var isToMany = false
        // It is taken at the end, over all that the path leads to.
        var aggregate: Aggregate?
        for (position, step) in steps.enumerated() {
            if case .aggregate(let kind) = step {
                if !isToMany { reached = reached.map(\.content) }
                if position == steps.count - 1, !reached.isEmpty, reached.allSatisfy(\.isCollection) {
                    reached = reached.map { $0.aggregated(by: kind) }
                } else {
                    aggregate = kind
                    reached = reached.flatMap(\.elements)
                }
                continue
            }
            if case .property(let name) = step, reached.contains(where: { $0.standsForElements(before: name) }) {
                reached = reached.flatMap { $0.isCollection ? $0.elements : [$0] }
                isToMany = true
            }
            // In `items.name.@count`, the values reached so far are the collection.
            if isToMany, step == .count, !reached.isEmpty, !reached.contains(where: { $0.isCollection || $0.isNull }) {
                (reached, isToMany) = ([.list(reached)], false)
            }
            reached = try reached.map { subject throws(DatabaseError) in try subject.following(step) }
            if step.fansOut { (reached, isToMany) = (reached.flatMap(\.elements), true) }
        }
        guard isToMany || aggregate != nil else { return reached[0] }
        let all = Subject.list(reached.flatMap { $0.isCollection ? $0.elements : [$0] })
        return aggregate.map(all.aggregated) ?? all
    }

    private func aggregated(by kind: Aggregate) -> Subject {
        var accumulator = Accumulator(kind, of: .any)
        var identities: [NestedValue: Value] = [:]
        for value in values(identities: &identities) { accumulator.add(value) }
        return .value(accumulator.result)
    }

    @_optimize(size)
    private func following(_ step: PropertyPath.Step) throws(DatabaseError) -> Subject {
        switch (self, step) {
        case (.value(.null), _): return step == .count ? .value(.int(0)) : self
        case (.any(let content), _):
            // Unlike a list that is a property, a nested one does not stand for its elements.
            if case (.list, .property) = (content, step) { return .value(.null) }
            return content.isNull ? content : (try? content.following(step)) ?? .value(.null)
        case (.list(let elements), .property):
            return .list(try elements.map { element throws(DatabaseError) in try element.following(step) })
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
        case (.value(.string(let string)), .property("length")): return .value(.int(Int64(string.utf16.count)))
        default: break
        }
        throw DatabaseError(.invalidQuery, "The value being evaluated has no '\(step)'.")
    }

    /// What a value of type `any` holds. Anything else is its own content.
    var content: Subject {
        if case .any(let content) = self { content } else { self }
    }

    /// Whether it, or an element of it, is a value of type `any`.
    var isUntyped: Bool {
        elements.contains { if case .any = $0 { true } else { false } }
    }

    var isNull: Bool {
        if case .value(.null) = self { true } else { false }
    }

    /// Whether a step to `name` is one from each element. In a dictionary, a key of that name comes first.
    private func standsForElements(before name: String) -> Bool {
        switch self {
        case .list: true
        case .dictionary(let entries): entries[name] == nil && entries.values.contains { $0.hasProperty(name) }
        case .value, .object, .any: false
        }
    }

    /// Whether it is an object with a property called `name`.
    func hasProperty(_ name: String) -> Bool {
        if case .object(_, let property) = self { property(name) != nil } else { false }
    }

    var isCollection: Bool {
        switch self {
        case .list, .dictionary: true
        case .value, .object, .any: false
        }
    }

    /// A collection's elements. Nil has none, and anything else is its own only element.
    var elements: [Subject] {
        switch self {
        case .list(let elements): elements
        case .dictionary(let entries): Array(entries.values)
        case .value(.null): []
        case .value, .object, .any: [self]
        }
    }

    /// The subject's value, or those of a collection's elements.
    /// - Parameter identities: The values that stand for custom values and nested collections, which both sides of a
    ///   comparison must share.
    func values(identities: inout [NestedValue: Value]) -> [Value] {
        (isCollection ? elements : [self]).map { element in
            let contents = element.identity
            if case .value(let value) = contents { return value }
            let identity = identities[contents] ?? .link(RowID(table: .max, key: RowKey(identities.count)))
            identities[contents] = identity
            return identity
        }
    }

    /// What the subject equals as a whole.
    private var identity: NestedValue {
        switch self {
        case .value(let value): .value(value)
        case .list(let elements): .list(elements.map(\.identity))
        case .dictionary(let entries):
            .dictionary(Dictionary(uniqueKeysWithValues: entries.map { (.string($0), $1.identity) }))
        case .object(let identity, _): identity
        case .any(let content): content.identity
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
