/// Gathers the changes to a live query's answer until they are taken.
package final class CollectionObserver: ChangeObserver {
    package enum Event {
        /// The answer is ready, and later changes are relative to it as it is now.
        case initial
        case update(CollectionChanges)

        package var changes: CollectionChanges? {
            if case .update(let changes) = self { changes } else { nil }
        }
    }

    /// Without key paths, an element counts as modified by changes this many links away.
    private static let usualDepth: Int = 3

    package let query: LiveSelection
    private let keyPaths: [MemberPath]?
    private var isStarted: Bool = false
    private var pending: CollectionChanges = CollectionChanges()

    /// - Parameter keyPaths: The only properties whose changes modify an element, such as `"owner.name"`.
    package init(_ query: LiveSelection, keyPaths: [String]? = nil) throws(DatabaseError) {
        self.query = query
        let start = query.selection.elementClass
        self.keyPaths = try keyPaths?.map { path throws(DatabaseError) in try MemberPath(dotted: path, from: start) }
    }

    /// What has happened since the last call, as of the tracker's last update.
    package func takeEvent() -> Event? {
        guard query.moment != nil else { return nil }
        defer { (isStarted, pending) = (true, CollectionChanges()) }
        return !isStarted ? .initial : pending.isEmpty ? nil : .update(pending)
    }

    /// Adds the query's latest changes, and the modifications that this observer cares for.
    func absorb(_ changes: CollectionChanges, impact: Impact?) {
        guard isStarted else { return }
        var changes = changes
        let modified = modifiedMembers(impact)
        if modified?.isEmpty != true { changes.setEdited(query.entries(for: modified)) }
        pending.append(changes)
    }

    /// Nil if any of them may have been.
    private func modifiedMembers(_ impact: Impact?) -> Set<MemberID>? {
        let source = query.source
        guard keyPaths?.isEmpty != true else { return [] }
        let tables = source.elementTables
        guard let impact else { return tables.isEmpty ? Set(source.replaced) : nil }
        var rows = RowSet()
        for path in keyPaths ?? [] { rows.formUnion(impact.rows(affectedAlong: path)) }
        for table in keyPaths == nil ? tables : [] {
            rows.formUnion(impact.rows(of: table, changedWithin: Self.usualDepth))
        }
        return Set(source.replaced + source.ids(of: rows))
    }
}
