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
        var survives: [Bool] = Array(repeating: false, count: old.positions.count)
        for (group, slots): (Int, [Int]) in new.groups.enumerated() {
            let origins: [Position?] = slots.map { slot in
                guard let oldSlot: Int = oldSlots[slot] else { return nil }
                survives[oldSlot] = true
                return old.positions[oldSlot]
            }
            // What came from another group must move. Of the rest, the most that are still in order can stay.
            let oldGroup: Int? = oldGroups[group]
            let stays: [Bool] = Self.longestAscendingRun(in: origins.map { $0?.group == oldGroup ? $0?.offset : nil })
            for offset: Int in slots.indices where !stays[offset] {
                let position: Position = Position(group: group, offset: offset)
                if let origin: Position = origins[offset] {
                    moved.append((origin, position))
                } else {
                    inserted.append(position)
                }
            }
        }
        for slot: Int in old.groups.joined() where !survives[slot] { deleted.append(old.positions[slot]) }
    }

    /// Flags the members of a longest increasing subsequence, skipping nils, in O(*n* log *n*).
    private static func longestAscendingRun(in values: [Int?]) -> [Bool] {
        // For each length, the lowest value in which a run of that length ends, and the index of that value.
        var lastValues: [Int] = []
        var lastIndices: [Int] = []
        var predecessors: [Int] = Array(repeating: -1, count: values.count)
        for case (let index, let value?) in values.enumerated() {
            let length: Int = countOfValues(below: value, in: lastValues)
            if length > 0 { predecessors[index] = lastIndices[length - 1] }
            if length == lastValues.count {
                lastValues.append(value)
                lastIndices.append(index)
            } else {
                (lastValues[length], lastIndices[length]) = (value, index)
            }
        }

        var isMember: [Bool] = Array(repeating: false, count: values.count)
        var index: Int = lastIndices.last ?? -1
        while index >= 0 {
            isMember[index] = true
            index = predecessors[index]
        }
        return isMember
    }

    private static func countOfValues(below limit: Int, in ascending: [Int]) -> Int {
        // Most changes leave most things in order.
        guard let last: Int = ascending.last, last >= limit else { return ascending.count }
        var (low, high): (Int, Int) = (0, ascending.count - 1)
        while low < high {
            let middle: Int = (low + high) / 2
            if ascending[middle] < limit { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
