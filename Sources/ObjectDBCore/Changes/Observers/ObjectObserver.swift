/// Gathers the changes to one row until they are taken.
package final class ObjectObserver: ChangeObserver {
    package enum Event {
        case changed([Change])
        case deleted
    }

    package struct Change {
        package let member: Table.Member
        /// Nil for a collection, and if this session made the change.
        package let oldValue: Value?
    }

    /// A property of the row, and the paths that start with it.
    private struct Watch {
        let member: Table.Member
        let paths: [MemberPath]
        var value: Value?
        var pending: Change?
    }

    /// The state of the data that changes have been gathered up to. Nil if it is not known.
    var moment: Moment?
    private let table: Table
    private let row: RowID
    private var watches: [Watch]
    private var isDeleted: Bool
    private var hasNews: Bool

    /// - Parameter keyPaths: The only properties that count, such as `"owner.name"`. Nil for all of the row's own.
    package init(_ row: RowKey, of storedClass: StoredClass, keyPaths: [String]? = nil) throws(DatabaseError) {
        let table = storedClass.table
        let paths =
            try keyPaths?.map { path throws(DatabaseError) in try MemberPath(dotted: path, from: storedClass) }
            ?? storedClass.columns.map { MemberPath([.column($0)]) }
        var seen: Set<ChangeSet.Topic> = []
        watches = paths.filter { seen.insert($0.topics[0]).inserted }.map { first in
            let member = first.members[0]
            return Watch(
                member: member, paths: paths.filter { $0.topics[0] == first.topics[0] }, value: member.value(at: row))
        }
        self.table = table
        self.row = RowID(table: table.id, key: row)
        moment = .version(table.catalog.store.version)
        isDeleted = !table.contains(row)
        hasNews = isDeleted
    }

    /// What has happened since the last call, as of the tracker's last update. Nothing follows `deleted`.
    package func takeEvent() -> Event? {
        guard hasNews else { return nil }
        let changes = watches.compactMap(\.pending)
        hasNews = false
        for position in watches.indices { watches[position].pending = nil }
        return isDeleted ? .deleted : .changed(changes)
    }

    /// - Parameter impact: Nil if what changed is not known.
    /// - Parameter isOwn: Whether this session made any of the changes.
    /// - Parameter isHidden: Whether to take in the changes without reporting them.
    func absorb(_ impact: Impact?, isOwn: Bool, isHidden: Bool) {
        guard !isDeleted else { return }
        guard table.contains(row.key) else {
            (isDeleted, hasNews) = (true, !isHidden)
            return
        }
        for (position, watch) in watches.enumerated() where isChanged(watch, by: impact) {
            watches[position].value = watch.member.value(at: row.key)
            guard !isHidden else { continue }
            let oldValue = isOwn ? nil : watch.pending.map(\.oldValue) ?? watch.value
            watches[position].pending = Change(member: watch.member, oldValue: oldValue)
            hasNews = true
        }
    }

    private func isChanged(_ watch: Watch, by impact: Impact?) -> Bool {
        if let impact { return watch.paths.contains { impact.rows(affectedAlong: $0).contains(row) } }
        // A plain value can be compared. Anything else may have changed.
        guard let old = watch.value, let new = watch.member.value(at: row.key), old.isIdentical(to: new)
        else { return true }
        guard let target = new.target else { return false }
        return watch.paths.contains { $0.members.count > 1 }
            || table.catalog.table(target.table)?.isNestedCollection == true
    }
}

extension Table.Member {
    /// Nil for a collection.
    fileprivate func value(at row: RowKey) -> Value? {
        if case .column(let column) = self, !column.type.isCollection { column.value(at: row) } else { nil }
    }
}
