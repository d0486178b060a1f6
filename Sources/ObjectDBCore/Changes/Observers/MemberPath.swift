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
    /// - Parameter start: The table of the objects that it starts from, or nil if they are not objects.
    package init(dotted path: String, from start: Table?) throws(DatabaseError) {
        var table = start
        var members: [Table.Member] = []
        for name in path.split(separator: ".", omittingEmptySubsequences: false).map(String.init) {
            guard let member = table?.member(named: name) else {
                let cause =
                    table.map { "'\($0.name)' has no property '\(name)'" }
                    ?? "what comes before '\(name)' is not an object"
                throw DatabaseError(.invalidQuery, "Cannot observe the key path '\(path)': \(cause).")
            }
            members.append(member)
            switch member {
            case .column(let column): table = column.target
            case .backlinks(let column): table = column.table
            }
        }
        self.init(members)
    }

    package static func == (left: MemberPath, right: MemberPath) -> Bool { left.topics == right.topics }

    package func hash(into hasher: inout Hasher) { hasher.combine(topics) }
}
