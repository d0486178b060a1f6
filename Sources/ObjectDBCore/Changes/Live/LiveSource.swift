/// Tells apart the elements of a live query's source, equal ones included, for as long as they are in it.
package typealias MemberID = UInt64

/// An element of a live query's source.
struct Member {
    var value: Value
    /// Its key, if the source is a map.
    var key: Value = .null
    /// What gives its place in the source, where its id does not.
    var label: Int64?
}

/// What a live query starts from, as it was when the query was last brought up to date.
protocol LiveSource: AnyObject {
    var count: Int { get }
    /// In any order.
    var allIDs: [MemberID] { get }
    /// The tables that elements can be rows of.
    var elementTables: [Table] { get }
    /// The members that the last update put another value in.
    var replaced: [MemberID] { get }

    func contains(_ id: MemberID) -> Bool
    /// It also answers for those that the last update removed.
    func member(_ id: MemberID) -> Member
    /// Where a member is in its list, set or map.
    func position(of id: MemberID) -> Int?
    /// The members that are among `rows`, and perhaps ids that are not members.
    func ids(of rows: RowSet) -> [MemberID]

    /// Catches up with the session.
    /// - Parameter impact: Nil if what changed is not known.
    /// - Returns: The members that came, went, moved or were replaced, or nil if any of them may have.
    func update(for impact: Impact?) -> [MemberID]?
}

extension LiveSource {
    var replaced: [MemberID] { [] }

    func position(of id: MemberID) -> Int? { nil }
}

/// A table's rows. Their keys serve as ids, so nothing has to be remembered.
final class TableSource: LiveSource {
    let table: Table

    init(_ table: Table) {
        self.table = table
    }

    var count: Int { table.count }

    var allIDs: [MemberID] { Array(table.rows) }

    var elementTables: [Table] { [table] }

    func contains(_ id: MemberID) -> Bool { table.contains(id) }

    func member(_ id: MemberID) -> Member { Member(value: .link(RowID(table: table.id, key: id))) }

    func ids(of rows: RowSet) -> [MemberID] {
        var ids: [MemberID] = []
        rows.forEachRow { if $0.table == table.id { ids.append($0.key) } }
        return ids
    }

    func update(for impact: Impact?) -> [MemberID]? {
        impact.map { ids(of: $0.rowsInsertedOrDeleted(in: table)) }
    }
}

/// The members of a source that has to remember them, with a way from a row to the members that link to it.
struct MemberTable {
    private var members: [MemberID: Member] = [:]
    private var departed: [MemberID: Member] = [:]
    private var idsByTarget: [RowID: Set<MemberID>] = [:]
    private var nextID: MemberID = 0

    var count: Int { members.count }

    var allIDs: [MemberID] { Array(members.keys) }

    func contains(_ id: MemberID) -> Bool { members[id] != nil }

    subscript(id: MemberID) -> Member {
        get { members[id] ?? departed[id] ?? Member(value: .null) }
        set {
            let old: RowID? = members.updateValue(newValue, forKey: id)?.value.target
            guard old != newValue.value.target else { return }
            unlink(id, from: old)
            if let target: RowID = newValue.value.target { idsByTarget[target, default: []].insert(id) }
        }
    }

    func ids(of row: RowID) -> Set<MemberID> { idsByTarget[row] ?? [] }

    func ids(of rows: RowSet) -> [MemberID] {
        guard rows.count <= idsByTarget.count else {
            return idsByTarget.flatMap { rows.contains($0.key) ? $0.value : [] }
        }
        var ids: [MemberID] = []
        rows.forEachRow { ids += self.ids(of: $0) }
        return ids
    }

    mutating func add(_ member: Member) -> MemberID {
        nextID += 1
        self[nextID] = member
        return nextID
    }

    mutating func remove(_ id: MemberID) {
        departed[id] = members.removeValue(forKey: id)
        unlink(id, from: departed[id]?.value.target)
    }

    mutating func forgetDeparted() {
        departed = [:]
    }

    private mutating func unlink(_ id: MemberID, from target: RowID?) {
        guard let target else { return }
        idsByTarget[target]?.remove(id)
        if idsByTarget[target]?.isEmpty == true { idsByTarget[target] = nil }
    }
}

/// A source that keeps its members in a ``MemberTable``.
protocol RememberingSource: LiveSource {
    var members: MemberTable { get }
}

extension RememberingSource {
    var count: Int { members.count }

    var allIDs: [MemberID] { members.allIDs }

    func contains(_ id: MemberID) -> Bool { members.contains(id) }

    func member(_ id: MemberID) -> Member { members[id] }

    func ids(of rows: RowSet) -> [MemberID] { members.ids(of: rows) }
}
