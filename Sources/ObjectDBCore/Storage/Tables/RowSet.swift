/// A set of rows of any tables, kept as a mask for each chunk so that a million neighbours take little room.
package struct RowSet: Sendable {
    private struct Place: Hashable {
        let table: SchemaID
        let chunk: Chunk.Number

        init(_ row: RowID) {
            table = row.table
            chunk = Chunk.number(of: row.key)
        }
    }

    private var masks: [Place: SlotMask] = [:]

    package init() {}

    package func contains(_ row: RowID) -> Bool {
        masks[Place(row)]?[Chunk.slot(of: row.key)] == true
    }

    /// - Returns: Whether the row is new to the set.
    @discardableResult
    package mutating func insert(_ row: RowID) -> Bool {
        func set(_ bit: inout Bool) -> Bool {
            defer { bit = true }
            return !bit
        }
        return set(&masks[Place(row), default: SlotMask()][Chunk.slot(of: row.key)])
    }

    /// The rows chunk by chunk, by table and then in creation order.
    package var chunks: [(table: SchemaID, number: Chunk.Number, slots: SlotMask)] {
        masks.map { ($0.key.table, $0.key.chunk, $0.value) }.sorted { ($0.0, $0.1) < ($1.0, $1.1) }
    }
}
