/// Changes to a list that holds each target once, kept apart from it so that making one does not read the others.
///
/// They can be applied to a list that others have changed meanwhile. What those added then comes last, and what they
/// removed stays out.
package struct ListEdit {
    /// How a list ended, which is enough to notice that others have added to it.
    package struct End: Equatable {
        package static let empty: End = End(count: 0, last: nil)

        let count: Int
        let last: RowKey?
    }

    /// The end of the list that was edited.
    package private(set) var base: End
    /// True for the targets that were added, and false for those that were removed.
    package private(set) var members: [RowKey: Bool] = [:]
    /// Whether the edit gives the order of the whole list, and not only that of its additions.
    package private(set) var isReordering: Bool = false
    /// The targets that were given places. Of several mentions the last counts, and that of a removed target does not.
    private var sequence: [RowKey] = []

    package init(of base: End) {
        self.base = base
    }

    package mutating func append(_ target: RowKey) {
        members[target] = true
        sequence.append(target)
    }

    /// Call ``arrange(_:over:)`` first, so that `next` has a place.
    /// - Complexity: O(n)
    package mutating func insert(_ target: RowKey, before next: RowKey) {
        members[target] = true
        sequence.removeAll { $0 == target }
        sequence.insert(target, at: sequence.lastIndex(of: next) ?? sequence.count)
    }

    package mutating func remove(_ target: RowKey) {
        members[target] = false
    }

    /// Gives the order of all that the list now holds.
    package mutating func arrange(_ targets: [RowKey], over base: End) {
        (sequence, isReordering, self.base) = (targets, true, base)
    }

    /// The same edit under other keys, without the targets that have none. Where two become one, an addition wins.
    package func translated(_ translate: (RowKey) -> RowKey?) -> ListEdit {
        var edit = ListEdit(of: base)
        edit.isReordering = isReordering
        edit.members.reserveCapacity(members.count)
        for (target, isMember) in members {
            guard let key = translate(target) else { continue }
            if edit.members.updateValue(isMember, forKey: key) == true { edit.members[key] = true }
        }
        edit.sequence = sequence.compactMap { members[$0] == false ? nil : translate($0) }
        return edit
    }

    /// The edit without its additions and its order.
    package var removals: ListEdit {
        var edit = ListEdit(of: base)
        edit.members = members.filter { !$0.value }
        return edit
    }

    /// The list after the edit.
    /// - Complexity: O(n)
    package func applied(to stored: [RowKey]) -> [RowKey] {
        let present = isReordering ? Set(stored) : []
        let placed = placed { members[$0] ?? present.contains($0) }
        let moved = isReordering ? Set(placed) : []
        func stays(_ target: RowKey) -> Bool { members[target] == nil && !moved.contains(target) }
        let split = position(inListOf: stored.count) { stored[$0] }
        return stored[..<split].filter(stays) + placed + stored[split...].filter(stays)
    }

    /// The targets that have places, in order.
    func placed(where isMember: (RowKey) -> Bool) -> [RowKey] {
        let targets = sequence.filter(isMember)
        guard isReordering || sequence.count > members.values.count(where: \.self) else { return targets }
        var seen: Set<RowKey> = []
        return targets.reversed().filter { seen.insert($0).inserted }.reversed()
    }

    /// Where those go in the list as it is stored.
    func position(inListOf count: Int, element: (Int) -> RowKey?) -> Int {
        guard !isReordering, base.count > 0 else { return 0 }
        return base.count <= count && element(base.count - 1) == base.last ? base.count : count
    }
}
