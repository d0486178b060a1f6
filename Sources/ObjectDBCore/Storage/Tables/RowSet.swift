/// A set of rows of any tables, kept as a mask for each chunk so that a million neighbours take little room.
package struct RowSet: Sendable {
    private struct Place: Hashable {
        let table: SchemaID
        let chunk: Chunk.Number

        static func of(_ row: RowID) -> Place { Place(table: row.table, chunk: Chunk.number(of: row.key)) }
    }

    private var masks: [Place: SlotMask] = [:]

    package init() {}

    package func contains(_ row: RowID) -> Bool {
        masks[.of(row)]?[Chunk.slot(of: row.key)] == true
    }

    /// - Returns: Whether the row is new to the set.
    @discardableResult
    package mutating func insert(_ row: RowID) -> Bool {
        func set(_ bit: inout Bool) -> Bool {
            defer { bit = true }
            return !bit
        }
        return set(&masks[.of(row), default: SlotMask()][Chunk.slot(of: row.key)])
    }

    package var isEmpty: Bool { masks.isEmpty }

    var count: Int { masks.values.reduce(0) { $0 + $1.count } }

    mutating func insert(_ slots: SlotMask, inChunk number: Chunk.Number, of table: SchemaID) {
        if !slots.isEmpty { masks[Place(table: table, chunk: number), default: SlotMask()].words |= slots.words }
    }

    package mutating func remove(_ row: RowID) {
        masks[.of(row)]?[Chunk.slot(of: row.key)] = false
        if masks[.of(row)]?.isEmpty == true { masks[.of(row)] = nil }
    }

    package mutating func formUnion(_ other: RowSet) {
        if isEmpty { self = other } else { masks.merge(other.masks, uniquingKeysWith: |) }
    }

    func rows(of table: SchemaID) -> RowSet {
        guard masks.keys.contains(where: { $0.table != table }) else { return self }
        var rows = RowSet()
        rows.masks = masks.filter { $0.key.table == table }
        return rows
    }

    /// Visits the rows in no particular order.
    func forEachRow(_ body: (RowID) -> Void) {
        for (place, slots) in masks {
            for slot in slots { body(RowID(table: place.table, key: Chunk.row(place.chunk, slot: slot))) }
        }
    }

    /// The rows by table, and then in creation order.
    package var members: some Sequence<RowID> {
        chunks.lazy.flatMap { chunk in
            chunk.slots.lazy.map { RowID(table: chunk.table, key: Chunk.row(chunk.number, slot: $0)) }
        }
    }

    /// The rows chunk by chunk, by table and then in creation order.
    package var chunks: [(table: SchemaID, number: Chunk.Number, slots: SlotMask)] {
        masks.map { ($0.key.table, $0.key.chunk, $0.value) }.sorted { ($0.0, $0.1) < ($1.0, $1.1) }
    }
}
