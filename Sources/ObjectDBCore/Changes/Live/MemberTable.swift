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
            let old = members.updateValue(newValue, forKey: id)?.value.target
            guard old != newValue.value.target else { return }
            unlink(id, from: old)
            if let target = newValue.value.target { idsByTarget[target, default: []].insert(id) }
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
