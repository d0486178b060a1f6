/// Some rows of one chunk.
struct ChunkSlots {
    let number: Chunk.Number
    var slots: SlotMask
}

/// The rows of a table that pass some filters, in creation order, kept as a mask for each chunk.
final class TableRows: Answer {
    let table: Table
    let filters: [Filter]
    private(set) lazy var planner: Planner = Planner(table: table, filters: filters)
    private(set) lazy var plan: Plan? = filters.isEmpty ? nil : planner.bestPlan()

    /// The matches found so far, and for each chunk how many there are up to its end.
    private var chunks: [ChunkSlots] = []
    private var ends: [Int] = []
    /// Where the scan goes on, or nil when it is complete.
    private var nextChunk: Chunk.Number? = 0
    /// The chunk that was read last, since the next read is usually in it too.
    private var recent: Int = 0
    private var countFromIndex: Int?

    init(_ table: Table, filters: [Filter]) {
        self.table = table
        self.filters = filters
    }

    /// The number of matches, if finding it out would cost nothing more.
    var knownCount: Int? { filters.isEmpty ? table.count : nextChunk == nil ? foundCount : countFromIndex }

    var count: Int {
        if let knownCount { return knownCount }
        countFromIndex = planner.countFromIndex()
        if countFromIndex == nil { scan { false } }
        return countFromIndex ?? foundCount
    }

    var allChunks: [ChunkSlots] {
        scan { false }
        return chunks
    }

    /// Goes through the matches once, and keeps none of them if they come from a scan.
    func forEachChunk(_ body: (ChunkSlots) -> Void) {
        guard plan == nil else { return allChunks.forEach(body) }
        var start: Chunk.Number = 0
        while let (number, live) = table.nextChunk(from: start) {
            let chunk = narrowed(ChunkSlots(number: number, slots: live), by: filters)
            if !chunk.slots.isEmpty { body(chunk) }
            start = number + 1
        }
    }

    func element(at index: Int) -> Value? {
        if filters.isEmpty, table.count == table.counters.nextKey {
            return index < table.count ? link(to: RowKey(index)) : nil
        }
        scan { foundCount > index }
        guard index < foundCount else { return nil }
        if index < start(of: recent) || index >= ends[recent] {
            recent = chunks.indices.partitionPoint { ends[$0] <= index }
        }
        return link(
            to: Chunk.row(chunks[recent].number, slot: chunks[recent].slots.slot(atRank: index - start(of: recent))))
    }

    func index(of value: Value) -> Int? {
        guard let row = value.target, row.table == table.id, table.contains(row.key), passes(row.key) else {
            return nil
        }
        let number = Chunk.number(of: row.key)
        scan { nextChunk ?? .max > number }
        let place = chunks.indices.partitionPoint { chunks[$0].number < number }
        return start(of: place) + (chunks[place].slots & SlotMask(first: Chunk.slot(of: row.key))).count
    }

    func snapshot() -> Matches.Iterator { Matches.Iterator(chunks: allChunks, table: table.id) }

    func link(to row: RowKey) -> Value { .link(RowID(table: table.id, key: row)) }

    func passes(_ row: RowKey) -> Bool { filters.allSatisfy { $0.matches(link(to: row)) } }

    // MARK: Finding the rows

    private var foundCount: Int { ends.last ?? 0 }

    private func start(of place: Int) -> Int { place == 0 ? 0 : ends[place - 1] }

    private func scan(until isEnough: () -> Bool) {
        guard nextChunk != nil else { return }
        if let plan { return fetch(plan) }
        while let start = nextChunk, !isEnough() {
            let chunk = table.nextChunk(from: start)
            nextChunk = chunk.map { $0.number + 1 }
            if let chunk { add(narrowed(ChunkSlots(number: chunk.number, slots: chunk.live), by: filters)) }
        }
    }

    private func fetch(_ plan: Plan) {
        let rows = plan.rows()
        let remaining = planner.isWholeAnswer(plan) ? [] : filters
        var next = 0
        while next < rows.count {
            var chunk = ChunkSlots(number: Chunk.number(of: rows[next]), slots: SlotMask())
            while next < rows.count, Chunk.number(of: rows[next]) == chunk.number {
                chunk.slots[Chunk.slot(of: rows[next])] = true
                next += 1
            }
            add(narrowed(chunk, by: remaining))
        }
        nextChunk = nil
    }

    private func narrowed(_ chunk: consuming ChunkSlots, by filters: [Filter]) -> ChunkSlots {
        for filter in filters {
            chunk.slots = filter.matchingSlots(among: chunk.slots, inChunk: chunk.number, of: table.id)
        }
        return chunk
    }

    private func add(_ chunk: ChunkSlots) {
        guard !chunk.slots.isEmpty else { return }
        ends.append(foundCount + chunk.slots.count)
        chunks.append(chunk)
    }
}
