import Synchronization

/// One property of a table's rows, in one session. Changing a value here keeps indexes, backlinks and owners right.
package final class Column {
    package let id: SchemaID
    package unowned(unsafe) let table: Table
    package let cells: Cells
    /// The reverse index, if the column can hold links.
    package let backlinks: Backlinks?
    package private(set) var schema: ColumnSchema
    /// The name that the program uses, which may differ from the one in the file.
    package private(set) var name: String
    /// The indexes that this column is part of. The table owns them.
    var indexes: [Unmanaged<Index>] = []
    let collections: CollectionCache
    /// The store's `changeStamp` just after a value here was last changed.
    private(set) var changeStamp: UInt64 = 0
    private let changedRows: RowRecorder

    // What every read needs, at hand.
    let isCollection: Bool
    let valueType: ValueType
    private let holdsWords: Bool
    private let hasFill: Bool
    private let store: Store
    private let liveRows: Cells
    /// The id of the table that links point into, or zero.
    private var targetID: SchemaID = 0
    /// That table, once it has been asked for. The catalog keeps it alive.
    private let knownTarget: Atomic<Unmanaged<Table>?> = Atomic(nil)

    init(schema: ColumnSchema, table: Table, store: Store) {
        id = schema.id
        self.table = table
        self.schema = schema
        name = schema.name
        isCollection = schema.type.isCollection
        valueType = schema.type.value
        hasFill = !schema.fill.isNull
        self.store = store
        liveRows = table.liveRows
        holdsWords = schema.type.value.isStoredAsWord && !schema.type.isCollection
        cells = Cells(
            id: id, holdsWords: holdsWords, store: store, owner: table.chunks, liveRows: table.liveRows,
            fill: Self.filler(for: schema))
        backlinks = schema.type.canHoldLinks ? Backlinks(column: id, store: store) : nil
        collections = CollectionCache(id: id, cells: cells, store: store)
        changedRows = RowRecorder(.changed(column: id), store: store)
    }

    package var type: ColumnType { schema.type }

    /// `Class.property`, for messages.
    package var qualifiedName: String { schema.owner == nil ? "\(table.name).\(name)" : name }

    /// The table that links point into.
    package var target: Table? {
        guard targetID != 0 else { return nil }
        if let known = knownTarget.load(ordering: .acquiring) { return known.takeUnretainedValue() }
        let target = table.catalog.table(targetID)
        knownTarget.store(target.map(Unmanaged.passUnretained), ordering: .releasing)
        return target
    }

    /// Takes on a new name, optionality or delete rule. A column's value type, shape and fill never change.
    func update(_ schema: ColumnSchema, name: String, target: SchemaID?) {
        self.schema = schema
        self.name = name
        targetID = target ?? 0
        knownTarget.store(nil, ordering: .relaxed)
    }

    // MARK: Reading

    /// The value of a live row, in a column that is not a collection.
    @inline(__always)
    package func value(at row: RowKey) -> Value {
        if holdsWords {
            guard let word = cells.word(at: row) else { return .null }
            return Value(word: word, type: valueType, target: targetID)
        }
        guard let bytes = cells.bytes(at: row) else { return .null }
        return trappingOnDamage { () throws(DatabaseError) in try Value(bytes: bytes, type: valueType) }
    }

    /// The row's value, or nil unless the row lives and nothing was rolled back since `epoch`.
    package func value(at row: RowKey, ifLiveSince epoch: Int) -> Value? {
        store.reading { epoch == store.undisturbedEpoch && liveRows.isPresent(row) ? value(at: row) : nil }
    }

    /// The row's word, or nil unless it has one, the row lives and nothing was rolled back since `epoch`.
    package func word(at row: RowKey, ifLiveSince epoch: Int) -> Int64? {
        store.reading { isNullUnlessLive(row, since: epoch) ? cells.word(at: row) : nil }
    }

    package func string(at row: RowKey, ifLiveSince epoch: Int) -> String? {
        store.reading {
            guard isNullUnlessLive(row, since: epoch), let bytes = cells.bytes(at: row) else { return nil }
            return String(decoding: bytes, as: UTF8.self)
        }
    }

    /// A row's value, for a caller that may not be in ``Store/reading(_:)``.
    package func readValue(at row: RowKey) -> Value {
        if store.hold.isReading { return anyValue(at: row) }
        store.beginReading()
        defer { store.endReading() }
        // Every accessor reads its key, which is usually a number.
        guard valueType == .int, let word = cells.word(at: row) else { return anyValue(at: row) }
        return .int(word)
    }

    /// Reads as ``value(at:)`` does, but by a call, for code where a copy of that would not pay for its size.
    @inline(never)
    func anyValue(at row: RowKey) -> Value {
        value(at: row)
    }

    /// Deleting a row clears its cells, so only a fill value can be read where no row lives.
    @inline(__always)
    private func isNullUnlessLive(_ row: RowKey, since epoch: Int) -> Bool {
        epoch == store.undisturbedEpoch && (!hasFill || liveRows.isPresent(row))
    }

    package func collection(at row: RowKey) -> StoredCollection {
        StoredCollection(column: self, owner: row)
    }

    /// The row's value, or the elements of its collection.
    package func values(at row: RowKey) -> [Value] {
        isCollection ? collection(at: row).elements : [value(at: row)]
    }

    // MARK: Writing

    /// Sets the value of a live row. An embedded object that it replaces is deleted.
    ///
    /// A link to an embedded object must be the only one: the caller inserts the object just for this.
    package func set(_ value: Value, at row: RowKey) throws(DatabaseError) {
        try check(value)
        if backlinks == nil, indexes.isEmpty {
            write(value, at: row)
            return didChange(row)
        }
        let old = self.value(at: row)
        if old.target != nil, old == value { return }
        replace(old, with: value, at: row)
        deleteOwnedTargets(of: [old])
    }

    /// Sets the row's value. False unless a write is open, the row lives, nothing was rolled back since `epoch`,
    /// and the value fits.
    package func set(_ value: Value, at row: RowKey, ifLiveSince epoch: Int) -> Bool {
        isWritable(row, since: epoch) && (try? set(value, at: row)) != nil
    }

    /// Sets a word of the column's type, which must not be a link. False where `set(_:at:ifLiveSince:)` would be, and
    /// if there is an index to keep.
    package func set(word: Int64, at row: RowKey, ifLiveSince epoch: Int) -> Bool {
        guard indexes.isEmpty, isWritable(row, since: epoch) else { return false }
        cells.set(word: word, at: row)
        didChange(row)
        return true
    }

    @inline(__always)
    private func isWritable(_ row: RowKey, since epoch: Int) -> Bool {
        store.isWriting && epoch == store.undisturbedEpoch && liveRows.isPresent(row)
    }

    /// Throws unless the column, or an element of its collections, can hold `value`.
    @inline(__always)
    package func check(_ value: Value) throws(DatabaseError) {
        if !plainlyHolds(value) { try checkInFull(value) }
    }

    /// True for most values that the column can hold, and for no other.
    @inline(__always)
    func plainlyHolds(_ value: Value) -> Bool {
        guard let type = value.type else { return schema.type.isOptional }
        return type == valueType && type != .link && value.variableSize <= Value.sizeLimit
    }

    private func checkInFull(_ value: Value) throws(DatabaseError) {
        guard let type = value.type else { throw refusal(of: "nil") }
        guard type == valueType || valueType == .any else { throw refusal(of: "\(value), of type \(type)") }
        if let row = value.target, store.write?.allowsForwardLinks != true { try checkLink(to: row) }
        try checkSize(of: value)
    }

    func checkSize(of value: Value) throws(DatabaseError) {
        guard value.variableSize > Value.sizeLimit else { return }
        throw refusal(of: "\(value.variableSize) bytes; the limit is \(Value.sizeLimit)")
    }

    package func refusal(of what: String) -> DatabaseError {
        DatabaseError(.invalidValue, "'\(qualifiedName)' is of type \(type), and cannot hold \(what).")
    }

    /// Changes a value with its indexes and backlinks, and applies no delete rule.
    func replace(_ old: Value, with value: Value, at row: RowKey) {
        let movesInIndexes = !indexes.isEmpty && old != value
        if movesInIndexes { for index in indexes { index.takeUnretainedValue().remove(row) } }
        write(value, at: row)
        if movesInIndexes { for index in indexes { index.takeUnretainedValue().add(row) } }
        backlinks?.remove(old, from: row)
        backlinks?.add(value, from: row)
        didChange(row)
    }

    /// Stores a value and nothing else.
    @inline(__always)
    func write(_ value: Value, at row: RowKey) {
        if holdsWords {
            cells.set(word: value.word, at: row)
        } else {
            Self.withCell(for: value, type: valueType) { cells.set(bytes: $0, at: row) }
        }
    }

    /// Call when a change to the row's value or collection is complete.
    @inline(__always)
    func didChange(_ row: RowKey) {
        changedRows.record(row, of: table.id)
        changeStamp = store.didChange()
    }

    /// Deletes the embedded objects among values that this column no longer holds.
    package func deleteOwnedTargets(of values: [Value]) {
        guard backlinks != nil, target?.isEmbedded != false else { return }
        let catalog = table.catalog
        let owned = values.compactMap(\.target).filter { catalog.table($0.table)?.isEmbedded == true }
        if !owned.isEmpty { catalog.disown(owned, from: self) }
    }

    private func checkLink(to row: RowID) throws(DatabaseError) {
        guard let table = row.table == targetID ? target : table.catalog.table(row.table),
            table.contains(row.key)
        else { throw refusal(of: "a deleted object") }
        let isOfTable = valueType == .any ? !table.isEmbedded || table.isNestedCollection : row.table == targetID
        guard isOfTable, table.hierarchy == nil || admitsClass(of: row.key) else {
            throw refusal(of: "an object of class '\(table.storedClass(at: row.key).name)'")
        }
    }

    @inline(__always)
    private static func withCell(for value: Value, type: ValueType, _ body: (Bytes?) -> Void) {
        if value.isNull { return body(nil) }
        guard type == .any else { return value.withBytes(body) }
        var tagged = ByteBuffer()
        tagged.append(tagged: value)
        body(tagged.bytes)
        _ = consume tagged
    }

    private static func filler(for schema: ColumnSchema) -> ((ChunkBuffer, Int) -> Void)? {
        guard !schema.fill.isNull else { return nil }
        guard !schema.type.value.isStoredAsWord else { return { $0.set(schema.fill.word, at: $1) } }
        return { buffer, slot in
            withCell(for: schema.fill, type: schema.type.value) {
                buffer.set($0.map(Chunk.Cell.inline) ?? .null, at: slot)
            }
        }
    }
}
