/// One link in the chain that keeps a query's answer: it filters its input, keeps that in order, and passes some on.
///
/// A step remembers what each member was sorted by, so it can find one again after the data has changed.
final class LiveStep {
    enum Output {
        case all
        case window(Range<Int>)
        /// The first member of each run that ties on the leading keys, of which there are this many.
        case firstOfEachGroup(keyCount: Int)
    }

    /// The values that a member is sorted by, and last its label if it has one.
    private typealias Key = [Value?]

    /// Where a member was and is. Nil stands for outside the step.
    struct Displacement {
        let id: MemberID
        let old: Int?
        var new: Int?
    }

    /// How many members past a window are held, to take the place of those that leave it.
    private static let reserve: Int = 512

    private(set) var order: RankedList = RankedList()
    private let source: any LiveSource
    /// Nil if the input is the source.
    private let input: LiveStep?
    private let filters: [Filter]
    private let ordering: Ordering?
    private let output: Output
    /// Empty keys are left out, so rows in creation order cost only their ids.
    private var keys: [MemberID: Key] = [:]
    /// Whether members that sort after the last one held were left out.
    private var isTruncated: Bool = false

    init(source: any LiveSource, input: LiveStep?, filters: [Filter], ordering: Ordering?, output: Output) {
        self.source = source
        self.input = input
        self.filters = filters
        self.ordering = ordering
        self.output = output
    }

    /// Whether so many members have left that the window can no longer be filled without running the query.
    var isExhausted: Bool {
        if case .window(let window) = output { isTruncated && order.count < window.upperBound } else { false }
    }

    func index(of id: MemberID) -> Int? {
        let index = place(for: id, key: keys[id] ?? [])
        return index < order.count && order[index] == id ? index : nil
    }

    // MARK: Loading

    /// Starts afresh from the input.
    func load() {
        var capacity: Int = .max
        if case .window(let window) = output { capacity = min(window.upperBound, .max / 2) + Self.reserve }
        var ids: [MemberID] = []
        keys = [:]
        if input == nil, let table = (source as? TableSource)?.table {
            ids = matchingRows(of: table, limit: capacity)
            if ordering != nil {
                keys.reserveCapacity(ids.count)
                ids.removeAll { id in
                    keys[id] = key(of: source.member(id))
                    return keys[id] == nil
                }
            }
        } else {
            var entries: [(id: MemberID, key: Key)] = (input?.outputIDs ?? source.allIDs).compactMap { id in
                keyIfPassing(id).map { (id, $0) }
            }
            entries.sort { precedes($0, $1) }
            for (id, key) in entries.prefix(capacity) {
                ids.append(id)
                if !key.isEmpty { keys[id] = key }
            }
        }
        isTruncated = ids.count == capacity
        order = RankedList(ids)
    }

    /// Uses the engine's scans, indexes and sorter.
    private func matchingRows(of table: Table, limit: Int) -> [RowKey] {
        let rows = TableRows(table, filters: filters)
        var answer: any Answer = ordering.map { SortedRows(rows, by: $0) } ?? rows
        if limit < table.count { answer = Window(0..<limit, of: answer) }
        return IteratorSequence(answer.snapshot()).compactMap { $0.target?.key }
    }

    private var outputIDs: [MemberID] {
        order.all.enumerated().compactMap { passesOn(at: $0.offset) ? $0.element : nil }
    }

    // MARK: Updating

    /// Tests the candidates again, and puts them in their places.
    /// - Returns: Those that came, went or are sorted by something new.
    func update(_ candidates: Set<MemberID>) -> [Displacement] {
        var displaced: [Displacement] = []
        var arriving: [(id: MemberID, key: Key)] = []
        for id in candidates {
            let isInInput = input.map { $0.index(of: id).map($0.passesOn(at:)) ?? false } ?? source.contains(id)
            let key = isInInput ? keyIfPassing(id) : nil
            let old = index(of: id)
            guard key != (old == nil ? nil : keys[id] ?? []) else { continue }
            displaced.append(Displacement(id: id, old: old))
            if let key { arriving.append((id, key)) }
        }
        for index in displaced.compactMap(\.old).sorted(by: >) { keys[order.remove(at: index)] = nil }
        for (id, key) in arriving {
            let index = place(for: id, key: key)
            if isTruncated, index == order.count { continue }
            order.insert(id, at: index)
            if !key.isEmpty { keys[id] = key }
        }
        for position in displaced.indices { displaced[position].new = index(of: displaced[position].id) }
        return displaced
    }

    /// The members that may have begun or ceased to be passed on, because others were displaced.
    func bystanders(of displaced: [Displacement]) -> [MemberID] {
        var indices: [Int] = []
        switch output {
        case .all: break
        case .window(let window):
            // No one else has shifted by more places than there are displaced members.
            for edge in [window.lowerBound, window.upperBound] where edge > 0 && edge - displaced.count < order.count {
                indices += max(0, edge - displaced.count)..<edge + displaced.count
            }
        case .firstOfEachGroup:
            // Only a member that has a new predecessor can have gained or lost the lead of its group.
            let arrivals = displaced.compactMap(\.new).sorted()
            let departures = displaced.compactMap(\.old).sorted()
            let followers = departures.enumerated().map { $0.element - $0.offset }
            indices = arrivals.map { $0 + 1 } + followers.shifted(across: [], and: arrivals)
        }
        return indices.filter { $0 < order.count }.map { order[$0] }
    }

    private func passesOn(at index: Int) -> Bool {
        switch output {
        case .all: true
        case .window(let window): window.contains(index)
        case .firstOfEachGroup(let keyCount):
            index == 0 || keys[order[index - 1]]?.prefix(keyCount) != keys[order[index]]?.prefix(keyCount)
        }
    }

    // MARK: Order

    private func keyIfPassing(_ id: MemberID) -> Key? {
        let member = source.member(id)
        return filters.allSatisfy { $0.matches(member.value, key: member.key) } ? key(of: member) : nil
    }

    /// Nil for a member that belongs to no group, because a path to what it is grouped by crosses a nil link.
    private func key(of member: Member) -> Key? {
        var key = ordering?.key(of: member.value) ?? []
        if case .firstOfEachGroup(let keyCount) = output, key.prefix(keyCount).contains(nil) { return nil }
        if let label = member.label { key.append(.int(label)) }
        return key
    }

    private func place(for id: MemberID, key: Key) -> Int {
        // Where members have keys, one without is not here.
        if key.isEmpty, !keys.isEmpty { return order.count }
        return order.partitionPoint { precedes(($0, keys[$0] ?? []), (id, key)) }
    }

    private func precedes(_ left: (id: MemberID, key: Key), _ right: (id: MemberID, key: Key)) -> Bool {
        var order = ordering?.compare(left.key, right.key) ?? 0
        if order == 0, !left.key.isEmpty { order = Ordering.compare(left.key.last ?? nil, right.key.last ?? nil) }
        return order == 0 ? left.id < right.id : order < 0
    }
}
