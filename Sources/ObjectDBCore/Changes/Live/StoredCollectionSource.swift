/// A list, a set or a map, followed by replaying the journal's edits.
///
/// Labels rise with position but leave gaps, so that an insertion does not change what its neighbours are sorted by.
final class StoredCollectionSource: RememberingSource {
    private static let gap: Int64 = 1 << 24

    private(set) var members: MemberTable = MemberTable()
    private(set) var replaced: [MemberID] = []
    private let collection: StoredCollection
    private var order: RankedList = RankedList()
    private var touched: Set<MemberID> = []

    init(_ collection: StoredCollection) {
        self.collection = collection
    }

    var elementTables: [Table] { collection.column.possibleTargets }

    func brokenInvariant() -> String? { order.brokenInvariant() }

    func position(of id: MemberID) -> Int? {
        let wanted = label(of: id)
        return contains(id) ? order.partitionPoint { label(of: $0) < wanted } : nil
    }

    func update(for impact: Impact?) -> [MemberID]? {
        members.forgetDeparted()
        replaced = []
        guard let changes = impact?.changes, collection.isValid || count == 0 else { return reload() }
        let column = collection.column
        let owner = RowID(table: column.table.id, key: collection.owner)
        guard collection.isValid, changes[.changed(column: column.id)].contains(owner) else { return [] }
        defer { touched = [] }
        let id = ChangeSet.CollectionID(column: column.id, owner: owner.key)
        guard let edits = changes.edits?[id], fit(edits) else { return reload() }
        for edit in edits { replay(edit) }
        for id in touched {
            guard let position = position(of: id) else { continue }
            members[id] = Member(
                value: collection[position], key: isMap ? collection.key(at: position) : .null, label: label(of: id))
        }
        return Array(touched)
    }

    private var isMap: Bool { collection.column.type.shape == .map }

    private func label(of id: MemberID) -> Int64 { members[id].label ?? 0 }

    /// Whether the edits lead from what is remembered to what is stored, as they do unless the journal is damaged.
    private func fit(_ edits: [CollectionEdit]) -> Bool {
        var count = count
        return edits.allSatisfy { edit in
            switch edit {
            case .insert(let range):
                count += range.count
                return range.upperBound <= count
            case .remove(let range):
                count -= range.count
                return range.lowerBound <= count
            case .replace(let position): return position < count
            case .move(let source, let destination): return max(source, destination) < count
            }
        } && count == collection.count
    }

    private func replay(_ edit: CollectionEdit) {
        switch edit {
        case .insert(let range):
            for position in range { order.insert(members.add(Member(value: .null)), at: position) }
            relabel(range)
        case .remove(let range):
            for position in range.reversed() {
                let id = order.remove(at: position)
                members.remove(id)
                touched.insert(id)
            }
        case .replace(let position):
            replaced.append(order[position])
            touched.insert(order[position])
        case .move(let source, let destination):
            order.insert(order.remove(at: source), at: destination)
            relabel(destination..<destination + 1)
        }
    }

    /// Labels the members at `positions`, and as many around them as it takes to leave room between all.
    private func relabel(_ positions: Range<Int>) {
        guard !positions.isEmpty else { return }
        let before = positions.lowerBound > 0 ? label(of: order[positions.lowerBound - 1]) : nil
        let after = positions.upperBound < order.count ? label(of: order[positions.upperBound]) : nil
        let width = Int64(positions.count)
        let low = before ?? (after ?? 0) - (width + 1) * Self.gap
        let step = after.map { ($0 - low) / (width + 1) } ?? Self.gap
        guard step >= min(width, Self.gap) else {
            let wider = positions.lowerBound - positions.count..<positions.upperBound + positions.count
            return relabel(wider.clamped(to: 0..<order.count))
        }
        for (offset, position) in positions.enumerated() {
            members[order[position]].label = low + step * Int64(offset + 1)
            touched.insert(order[position])
        }
    }

    /// Reads the whole collection. An element keeps the id of one that had its value, or in a map its key.
    private func reload() -> [MemberID]? {
        let values = collection.isValid ? collection.elements : []
        let keys = collection.isValid && isMap ? collection.keys : []
        var unclaimed: [Value: [MemberID]] = [:]
        for id in order.all.reversed() {
            unclaimed[isMap ? members[id].key : members[id].value, default: []].append(id)
        }
        order = RankedList(
            values.enumerated().map { position, value in
                let member = Member(
                    value: value, key: isMap ? keys[position] : .null, label: Int64(position) * Self.gap)
                guard let id = unclaimed[isMap ? member.key : value]?.popLast() else { return members.add(member) }
                if !members[id].value.isIdentical(to: value) { replaced.append(id) }
                members[id] = member
                return id
            })
        for id in unclaimed.values.joined() { members.remove(id) }
        return nil
    }
}
