/// A place in a ``Layout``.
@usableFromInline
struct Position: Comparable, Sendable {
    var group: Int
    var offset: Int

    var next: Position { Position(group: group, offset: offset + 1) }

    var indexPath: IndexPath { IndexPath(item: offset, section: group) }

    @usableFromInline
    static func < (left: Position, right: Position) -> Bool { (left.group, left.offset) < (right.group, right.offset) }
}

/// Slots, which are small integers that stand for identifiers, in ordered groups.
///
/// Keeping the order in integers means that shifting and diffing hash nothing, and run as non-generic code.
@usableFromInline
struct Layout: Sendable {
    private(set) var groups: [[Int]] = []
    /// Indexed by slot. The entry of a slot that is in no group is stale.
    private(set) var positions: [Position] = []

    /// Places slots that are in no group: ones that were removed, or the lowest that were never used.
    @usableFromInline
    mutating func insert(_ slots: [Int], at position: Position) {
        for slot in slots where slot >= positions.count { positions.append(position) }
        groups[position.group].insert(contentsOf: slots, at: position.offset)
        renumber(from: position)
    }

    mutating func remove(_ slots: [Int]) {
        var firstOffsets: [Int: Int] = [:]
        for slot in slots {
            let position = positions[slot]
            firstOffsets[position.group] = min(position.offset, firstOffsets[position.group] ?? .max)
            groups[position.group][position.offset] = -1
        }
        for (group, offset) in firstOffsets {
            let survivors = groups[group][offset...].filter { $0 >= 0 }
            groups[group].replaceSubrange(offset..., with: survivors)
            renumber(from: Position(group: group, offset: offset))
        }
    }

    /// Lets `edit` add, drop and reorder the groups from `first` on.
    mutating func editGroups(from first: Int, _ edit: (inout [[Int]]) -> Void) {
        edit(&groups)
        for group in first..<groups.count { renumber(from: Position(group: group, offset: 0)) }
    }

    func end(ofGroup group: Int) -> Position { Position(group: group, offset: groups[group].count) }

    func slot(at position: Position) -> Int? {
        guard groups.indices.contains(position.group), groups[position.group].indices.contains(position.offset)
        else { return nil }
        return groups[position.group][position.offset]
    }

    private mutating func renumber(from start: Position) {
        let slots = groups[start.group]
        for offset in start.offset..<slots.count {
            positions[slots[offset]] = Position(group: start.group, offset: offset)
        }
    }
}
