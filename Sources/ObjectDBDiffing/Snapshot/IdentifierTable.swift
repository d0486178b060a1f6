/// Unique identifiers in ordered groups. A snapshot has one for its items, and one of a single group for its sections.
///
/// The two loops that hash every identifier are inlinable: specialized for its type, they are several times faster.
@usableFromInline
struct IdentifierTable<Identifier: Hashable> {
    @usableFromInline var layout: Layout = Layout()
    private(set) var reloaded: Set<Identifier> = []
    private(set) var reconfigured: Set<Identifier> = []
    @usableFromInline var slots: [Identifier: Int] = [:]
    /// Indexed by slot, and nil where the slot is free.
    @usableFromInline var identifiers: [Identifier?] = []
    @usableFromInline var freeSlots: [Int] = []
    /// What traps call an identifier.
    private let noun: String

    init(noun: String, groupCount: Int) {
        self.noun = noun
        insertGroups(count: groupCount, at: 0)
    }

    // MARK: Reading

    var count: Int { slots.count }

    var all: [Identifier] { layout.groups.joined().compactMap { identifiers[$0] } }

    func members(ofGroup group: Int) -> [Identifier] { layout.groups[group].compactMap { identifiers[$0] } }

    func identifier(at position: Position) -> Identifier? { layout.slot(at: position).flatMap { identifiers[$0] } }

    func position(of identifier: Identifier) -> Position? { slots[identifier].map { layout.positions[$0] } }

    func requiredPosition(of identifier: Identifier) -> Position { layout.positions[requiredSlot(of: identifier)] }

    func inOrder(_ members: Set<Identifier>) -> [Identifier] {
        members.compactMap(position).sorted().compactMap(identifier)
    }

    /// For each slot of this table, the slot of the same identifier in `other`.
    @inlinable
    func matchingSlots(in other: IdentifierTable) -> [Int?] {
        identifiers.map { identifier in identifier.flatMap { other.slots[$0] } }
    }

    // MARK: Editing

    @inlinable
    mutating func insert(_ newcomers: [Identifier], at position: Position) {
        if slots.isEmpty { slots.reserveCapacity(newcomers.count) }
        let taken = newcomers.map { identifier in
            let slot = freeSlots.popLast() ?? identifiers.count
            guard slots.updateValue(slot, forKey: identifier) == nil else { refuse(duplicate: identifier) }
            if slot == identifiers.count { identifiers.append(identifier) } else { identifiers[slot] = identifier }
            return slot
        }
        layout.insert(taken, at: position)
    }

    @usableFromInline
    func refuse(duplicate identifier: Identifier) -> Never {
        trap(
            "DiffableSnapshot already has the \(noun) '\(identifier)'. Identifiers must be unique: "
                + "remove the duplicate, or move the \(noun) instead of adding it again.")
    }

    /// Skips identifiers that are not in the table.
    mutating func remove(_ leavers: [Identifier]) {
        var freed: [Int] = []
        for identifier in leavers {
            guard let slot = slots.removeValue(forKey: identifier) else { continue }
            identifiers[slot] = nil
            reloaded.remove(identifier)
            reconfigured.remove(identifier)
            freed.append(slot)
        }
        layout.remove(freed)
        freeSlots += freed
    }

    mutating func move(_ identifier: Identifier, nextTo anchor: Identifier, after: Bool) {
        let slot = requiredSlot(of: identifier)
        let anchorSlot = requiredSlot(of: anchor)
        guard slot != anchorSlot else { return }
        layout.remove([slot])
        let position = layout.positions[anchorSlot]
        layout.insert([slot], at: after ? position.next : position)
    }

    mutating func insertGroups(count: Int, at index: Int) {
        layout.editGroups(from: index) { $0.insert(contentsOf: repeatElement([], count: count), at: index) }
    }

    mutating func removeGroups(_ leaving: Set<Int>) {
        guard let first = leaving.min() else { return }
        remove(leaving.flatMap(members))
        layout.editGroups(from: first) { groups in
            groups.replaceSubrange(
                first..., with: (first..<groups.count).compactMap { leaving.contains($0) ? nil : groups[$0] })
        }
    }

    mutating func moveGroup(from source: Int, to destination: Int) {
        layout.editGroups(from: min(source, destination)) { $0.insert($0.remove(at: source), at: destination) }
    }

    // MARK: Marks

    mutating func reload(_ members: [Identifier]) { reloaded.formUnion(requiring(members)) }

    mutating func reconfigure(_ members: [Identifier]) { reconfigured.formUnion(requiring(members)) }

    mutating func clearMarks() { (reloaded, reconfigured) = ([], []) }

    private func requiring(_ members: [Identifier]) -> [Identifier] {
        for identifier in members { _ = requiredSlot(of: identifier) }
        return members
    }

    private func requiredSlot(of identifier: Identifier) -> Int {
        guard let slot = slots[identifier] else {
            trap("DiffableSnapshot has no \(noun) '\(identifier)'. Add the \(noun) before you refer to it.")
        }
        return slot
    }
}

extension IdentifierTable: Sendable where Identifier: Sendable {}
