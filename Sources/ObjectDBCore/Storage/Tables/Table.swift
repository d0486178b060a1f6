/// The rows of a class and its subclasses, in one session. The catalog owns it, and must outlive every use of it.
package final class Table {
    /// What a name in a query or a key path can mean.
    package enum Member {
        case column(Column)
        /// The rows that link to this table through a column of another.
        case backlinks(Column)
    }

    package let id: SchemaID
    package unowned(unsafe) let catalog: Catalog
    package private(set) var schema: TableSchema
    /// The name that the program uses, which may differ from the one in the file.
    package private(set) var name: String
    package private(set) var columns: [Column] = []
    package private(set) var indexes: [Index] = []
    package private(set) var primaryIndex: Index?
    /// The columns by the names that the program uses.
    private var columnsByName: [String: Column] = [:]
    /// What the program expects of the table, if it has a model for it.
    package private(set) var entity: Entity?
    /// Nil unless the table has subclasses.
    private(set) var hierarchy: Hierarchy?
    /// The place of the primary key in `columns`.
    private var keyPosition: Int?
    /// The columns that can hold links.
    private(set) var linkColumns: [Column] = []
    /// A row lives if its slot here is not null.
    let liveRows: Cells
    let chunks: TableChunks
    let counters: RowCounters
    /// The store's `changeStamp` just after rows last came or went.
    private(set) var changeStamp: UInt64 = 0
    private let store: Store
    private let insertedRows: RowRecorder
    private let deletedRows: RowRecorder

    init(_ entry: SchemaLayout.Entry, in catalog: Catalog) {
        id = entry.schema.id
        self.catalog = catalog
        schema = entry.schema
        name = entry.name
        store = catalog.store
        counters = RowCounters(table: id, store: store, file: catalog.file)
        chunks = TableChunks(table: id, store: store, counters: counters)
        liveRows = Cells(id: id, holdsWords: true, store: store, owner: chunks, liveRows: nil)
        insertedRows = RowRecorder(.inserted, store: store)
        deletedRows = RowRecorder(.deleted, store: store)
        update(entry)
    }

    package var isEmbedded: Bool { schema.isEmbedded }

    package var isNestedCollection: Bool { schema.isNestedCollection }

    package var primaryKey: Column? { primaryIndex?.columns[0] }

    /// The column that has `name` in the file.
    package func column(storedAs name: String) -> Column? {
        columns.first { $0.schema.name == name }
    }

    /// What `name` means in a query or a key path.
    package func member(named name: String) -> Member? {
        if let column = columnsByName[name] { return .column(column) }
        guard let backlinks = entity?.backlinks.first(where: { $0.name == name }) else { return nil }
        return catalog.storedClass(storedAs: backlinks.table)?.column(storedAs: backlinks.column).map(Member.backlinks)
    }

    /// The columns, of any table, that can link to this one.
    package var incomingColumns: [Column] { catalog.columns(linkingTo: id) }

    /// Follows a change of schema. Columns and indexes that stay keep their objects, since others hold on to them.
    func update(_ entry: SchemaLayout.Entry) {
        schema = entry.schema
        entity = entry.entity
        name = entry.name
        columns = schema.columns.map { schema in
            let column = columns.first { $0.id == schema.id } ?? Column(schema: schema, table: self, store: store)
            column.update(
                schema, name: entity?[property: schema.name]?.modelName ?? schema.name,
                target: schema.type.target.flatMap(catalog.layout.id(ofTable:)))
            return column
        }
        columnsByName = Dictionary(columns.map { ($0.name, $0) }) { _, last in last }
        hierarchy = Hierarchy(of: self)
        if let classColumn { columnsByName[classColumn.name] = nil }
        indexes = schema.indexes.map { index in
            indexes.first { $0.schema == index }
                ?? Index(
                    schema: index, columns: index.columns.flatMap { id in columns.filter { $0.id == id } }, store: store
                )
        }
        chunks.members = [liveRows] + columns.map(\.cells).sorted { $0.id < $1.id }
        primaryIndex = indexes.first { $0.schema.kind == .primaryKey }
        keyPosition = columns.firstIndex { $0 === primaryKey }
        linkColumns = columns.filter { $0.backlinks != nil }
        for column in columns {
            column.indexes = indexes.filter { $0.schema.columns.contains(column.id) }.map(Unmanaged.passUnretained)
        }
    }

    // MARK: Reading

    /// The number of rows, in constant time.
    package var count: Int { counters.rowCount }

    package func contains(_ row: RowKey) -> Bool { liveRows.isPresent(row) }

    /// Whether `row` lives and is the row that it was when the store's `rollbackCount` was `epoch`.
    ///
    /// Another process may issue a key again that this one rolled back.
    package func contains(_ row: RowKey, since epoch: Int) -> Bool {
        (epoch == store.rollbackCount || epoch >= store.firstValidEpoch && !wasRolledBack(row, since: epoch))
            && liveRows.isPresent(row)
    }

    /// Whether the write that added `row` was rolled back. Unlike everything else here, any thread may ask.
    package func wasRolledBack(_ row: RowKey, since epoch: Int) -> Bool { counters.wasRolledBack(row, since: epoch) }

    /// The row whose primary key is `key`, which must be of the key's own type or null.
    package func row(withPrimaryKey key: Value) -> RowKey? {
        primaryIndex?.firstRow(with: key)
    }

    package func liveSlots(inChunk number: Chunk.Number) -> SlotMask { liveRows.chunk(number).present }

    /// The first chunk from `start` on that has live rows. Gaps left by deleted rows cost one seek each.
    package func nextChunk(from start: Chunk.Number) -> (number: Chunk.Number, live: SlotMask)? {
        var number = start
        while Chunk.row(number, slot: 0) < counters.nextKey {
            let live = liveSlots(inChunk: number)
            if !live.isEmpty { return (number, live) }
            let firstBuffered = Chunk.number(of: counters.firstBufferedKey ?? counters.nextKey)
            number = max(number + 1, min(liveRows.storedChunk(atOrAfter: number + 1) ?? .max, firstBuffered))
        }
        return nil
    }

    /// The rows in creation order, read a chunk at a time. Rows may be changed or deleted along the way.
    package var rows: some Sequence<RowKey> {
        sequence(state: 0 as Chunk.Number) { start -> (number: Chunk.Number, live: SlotMask)? in
            let chunk = self.nextChunk(from: start)
            start = (chunk?.number ?? start) + 1
            return chunk
        }
        .lazy.flatMap { chunk in chunk.live.lazy.map { Chunk.row(chunk.number, slot: $0) } }
    }

    // MARK: Writing

    /// Adds a row, or throws and adds nothing.
    /// - Parameter values: One for each of `columns`. A collection starts empty, and its value here is ignored. So
    ///   are those of the columns that the row's class lacks.
    package func insert(_ values: [Value]) throws(DatabaseError) -> RowKey {
        try insert(values.span)
    }

    package func insert(_ values: Span<Value>) throws(DatabaseError) -> RowKey {
        guard let hierarchy else { return try add(values) }
        let fitted = try hierarchy.fitted(values)
        return try add(fitted.span)
    }

    private func add(_ values: Span<Value>) throws(DatabaseError) -> RowKey {
        precondition(values.count == columns.count)
        let checksKey = store.write?.defersPrimaryKeys != true
        var arePlain = true
        columns.borrowEach { column, position in
            if !column.isCollection, !column.plainlyHolds(values[position]) { arePlain = false }
        }
        if !arePlain {
            for (position, column) in columns.enumerated() where !column.isCollection {
                // Swift 6.3's optimizer crashes on a span in the autoclosure of `||`.
                let value = values[position]
                if hierarchy == nil || !value.isNull { try column.check(value) }
            }
        }
        if checksKey, let keyPosition, let primaryIndex, primaryIndex.firstRow(with: values[keyPosition]) != nil {
            throw primaryIndex.duplicateError([values[keyPosition]])
        }
        let row = counters.issueKey()
        liveRows.set(word: 0, at: row)
        columns.borrowEach { column, position in
            guard !column.isCollection else { return }
            column.write(values[position], at: row)
            column.backlinks?.add(values[position], from: row)
        }
        indexes.borrowEach { index, _ in index.add(row, isKnownUnique: checksKey && index.schema.kind == .primaryKey) }
        insertedRows.record(row, of: id)
        changeStamp = store.didChange()
        return row
    }

    /// Removes a row and its outgoing links. Only the catalog's delete path may call it.
    func erase(_ row: RowKey) {
        indexes.borrowEach { index, _ in index.remove(row) }
        columns.borrowEach { column, _ in
            if let backlinks = column.backlinks {
                for value in column.values(at: row) { backlinks.remove(value, from: row) }
            }
            if column.isCollection { column.collections.erase(row) } else { column.cells.clear(row) }
        }
        liveRows.clear(row)
        counters.didDeleteRow()
        deletedRows.record(row, of: id)
        changeStamp = store.didChange()
    }
}
