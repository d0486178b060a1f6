/// The deletions, insertions and fewest moves that turn one layout into another.
struct LayoutDifference {
    /// Ascending positions in the old layout.
    private(set) var deleted: [Position] = []
    /// Ascending positions in the new layout.
    private(set) var inserted: [Position] = []
    /// In order of destination.
    private(set) var moved: [(from: Position, to: Position)] = []

    /// - Parameters:
    ///   - old: The layout before.
    ///   - new: The layout after.
    ///   - oldSlots: For each new slot, the old slot of the same identifier.
    ///   - oldGroups: For each new group, its index in the old layout.
    init(from old: Layout, to new: Layout, oldSlots: [Int?], oldGroups: [Int?]) {
        var survives = Array(repeating: false, count: old.positions.count)
        for (group, slots) in new.groups.enumerated() {
            let origins: [Position?] = slots.map { slot in
                guard let oldSlot = oldSlots[slot] else { return nil }
                survives[oldSlot] = true
                return old.positions[oldSlot]
            }
            // What came from another group must move. Of the rest, the most that are still in order can stay.
            let oldGroup = oldGroups[group]
            let stays = longestAscendingRun(in: origins.map { $0?.group == oldGroup ? $0?.offset : nil })
            for offset in slots.indices where !stays[offset] {
                let position = Position(group: group, offset: offset)
                if let origin = origins[offset] {
                    moved.append((origin, position))
                } else {
                    inserted.append(position)
                }
            }
        }
        for slot in old.groups.joined() where !survives[slot] { deleted.append(old.positions[slot]) }
    }
}
