/// A way from an object, through links and backlinks, to a property. Each member along it counts as being read.
package struct MemberPath: Hashable {
    package let members: [Table.Member]
    /// For each member, the change to a row that alters what the member reads as there.
    let topics: [ChangeSet.Topic]

    init(_ members: [Table.Member]) {
        self.members = members
        topics = members.map { member in
            switch member {
            case .column(let column): .changed(column: column.id)
            case .backlinks(let column): .relinked(column: column.id)
            }
        }
    }

    /// Checks a path of property names, such as `"owner.name"`.
    /// - Parameter start: The class of the objects that it starts from, or nil if they are not objects.
    @_optimize(size)
    package init(dotted path: String, from start: StoredClass?) throws(DatabaseError) {
        var current = start
        var members: [Table.Member] = []
        for name in path.split(separator: ".", omittingEmptySubsequences: false).map(String.init) {
            guard let member = current?.member(named: name) else {
                if let subclass = current?.table.storedClass(inPath: name) {
                    current = subclass
                    continue
                }
                let cause =
                    current.map { "'\($0.name)' has no property '\(name)'" }
                    ?? "what comes before '\(name)' is not an object"
                throw DatabaseError(.invalidQuery, "Cannot observe the key path '\(path)': \(cause).")
            }
            members.append(member)
            switch member {
            case .column(let column): current = column.targetClass
            case .backlinks(let column): current = column.declaringClass
            }
        }
        guard !members.isEmpty else {
            throw DatabaseError(.invalidQuery, "Cannot observe the key path '\(path)': it names no property.")
        }
        self.init(members)
    }

    package static func == (left: MemberPath, right: MemberPath) -> Bool { left.topics == right.topics }

    package func hash(into hasher: inout Hasher) { hasher.combine(topics) }
}
