extension Condition {
    /// What one node of some other tree of conditions is.
    package enum Shape<Node> {
        case leaf(Condition)
        case and([Node])
        case or([Node])
        case not(Node)
    }

    /// A node whose parts are being converted.
    private struct Group<Node> {
        enum Kind { case and, or, not }

        let kind: Kind
        /// Last first.
        var waiting: [Node]
        var converted: [Condition] = []

        var condition: Condition {
            if kind == .not { return .not(converted[0]) }
            return converted.count == 1 ? converted[0] : kind == .and ? .and(converted) : .or(converted)
        }
    }

    /// Converts a tree without recursion, and makes its chains flat however they were bracketed.
    package init<Node>(flattening root: Node, _ shape: (Node) throws(DatabaseError) -> Shape<Node>)
        throws(DatabaseError)
    {
        var enclosing: [Group<Node>] = []
        var group = Group(kind: .and, waiting: [root])
        func enter(_ kind: Group<Node>.Kind, _ parts: [Node]) throws(DatabaseError) {
            if kind == group.kind, kind != .not {
                group.waiting += parts.reversed()
                return
            }
            // A filter applies the exact limit, under which one level can hold a NOT, an OR and an AND.
            guard enclosing.count <= 3 * (Self.depthLimit + 1) else { throw .nestedTooDeeply }
            enclosing.append(group)
            group = Group(kind: kind, waiting: parts.reversed())
        }
        while !group.waiting.isEmpty || !enclosing.isEmpty {
            switch try group.waiting.popLast().map(shape) {
            case .leaf(let condition): group.converted.append(condition)
            case .and(let parts): try enter(.and, parts)
            case .or(let parts): try enter(.or, parts)
            case .not(let part): try enter(.not, [part])
            case nil:
                let finished = group.condition
                group = enclosing.removeLast()
                group.converted.append(finished)
            }
        }
        self = group.condition
    }
}
