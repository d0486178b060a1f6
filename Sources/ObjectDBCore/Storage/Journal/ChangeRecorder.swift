/// Gathers what one write changes, for the journal.
final class ChangeRecorder {
    private var changes: ChangeSet = ChangeSet()
    private var recorders: [RowRecorder] = []
    private var editCount: Int = 0
    private var isDescribable: Bool = true
    private(set) var hasChanges: Bool = false

    /// - Parameter keepsData: False for a migration, which changes data in ways that are not recorded.
    func noteSchemaChange(keepsData: Bool) {
        hasChanges = true
        if !keepsData { isDescribable = false }
    }

    func record(_ edit: CollectionEdit, of collection: ChangeSet.CollectionID) {
        guard changes.edits != nil else { return }
        if Self.append(edit, to: &changes.edits![collection, default: []]) { editCount += 1 }
        if editCount > ChangeSet.editLimit { changes.edits = nil }
    }

    /// What has been changed, or nil if that cannot be told.
    var result: ChangeSet? {
        gather()
        return isDescribable ? changes : nil
    }

    /// Takes in what the tables have recorded. They then record for whichever write is the innermost.
    func gather() {
        for recorder in recorders { changes.rows[recorder.topic, default: RowSet()].formUnion(recorder.takeRows()) }
        recorders.removeAll()
    }

    /// Adds the record of a write that was nested in this one.
    func absorb(_ inner: ChangeRecorder) {
        inner.gather()
        for (topic, rows) in inner.changes.rows { changes.rows[topic, default: RowSet()].formUnion(rows) }
        if inner.changes.edits == nil { changes.edits = nil }
        for (collection, edits) in inner.changes.edits ?? [:] {
            for edit in edits { record(edit, of: collection) }
        }
        isDescribable = isDescribable && inner.isDescribable
        hasChanges = hasChanges || inner.hasChanges
    }

    fileprivate func enlist(_ recorder: RowRecorder) {
        recorders.append(recorder)
        hasChanges = true
    }

    /// - Returns: Whether the list grew. A run of appends is one edit.
    private static func append(_ edit: CollectionEdit, to edits: inout [CollectionEdit]) -> Bool {
        if case (.insert(let earlier)?, .insert(let later)) = (edits.last, edit),
            (earlier.lowerBound...earlier.upperBound).contains(later.lowerBound)
        {
            edits[edits.count - 1] = .insert(earlier.lowerBound..<earlier.upperBound + later.count)
            return false
        }
        edits.append(edit)
        return true
    }
}

/// Gathers the rows of one topic. While they come from one chunk, each costs the setting of a bit.
final class RowRecorder {
    private static let noChunk: Chunk.Number = .max

    fileprivate let topic: ChangeSet.Topic
    private let store: Store
    private var rows: RowSet = RowSet()
    private var table: SchemaID = 0
    private var chunk: Chunk.Number = RowRecorder.noChunk
    private var slots: SlotMask = SlotMask()

    init(_ topic: ChangeSet.Topic, store: Store) {
        self.topic = topic
        self.store = store
    }

    @inline(__always)
    func record(_ row: RowKey, of table: SchemaID) {
        if Chunk.number(of: row) != chunk || table != self.table { move(to: Chunk.number(of: row), of: table) }
        slots[Chunk.slot(of: row)] = true
    }

    fileprivate func takeRows() -> RowSet {
        move(to: Self.noChunk, of: 0)
        defer { rows = RowSet() }
        return rows
    }

    @inline(never)
    private func move(to next: Chunk.Number, of nextTable: SchemaID) {
        if chunk == Self.noChunk {
            store.openWrite.level.changes.enlist(self)
        } else {
            rows.insert(slots, inChunk: chunk, of: table)
        }
        (table, chunk, slots) = (nextTable, next, SlotMask())
    }
}
