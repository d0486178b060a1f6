/// The decoded collections of one column: those that the write has changed, and those read lately.
final class CollectionCache {
    /// Past this much memory the unchanged collections are dropped, so that reading a big table keeps the heap flat.
    private static let weightLimit: Int = 48 << 20

    let id: SchemaID
    let store: Store
    private let cells: Cells
    private var trees: [RowKey: CollectionTree] = [:]
    private var changedRows: [RowKey] = []
    private var weight: Int = 0
    /// Whether more has been read than fits, so that a leaf is unlikely to be kept until it is next needed.
    private(set) var hasOverflowed: Bool = false

    init(id: SchemaID, cells: Cells, store: Store) {
        self.id = id
        self.cells = cells
        self.store = store
    }

    /// Use the tree at once: asking for another may drop it.
    func tree(of row: RowKey) -> CollectionTree {
        if weight > Self.weightLimit { makeRoom() }
        if let tree = trees[row] { return tree }
        let tree = trappingOnDamage { () throws(DatabaseError) in
            try CollectionTree(cell: cells.bytes(at: row), row: row, cache: self)
        }
        trees[row] = tree
        weight += 256
        return tree
    }

    func makeRoom() {
        trees = trees.filter(\.value.isChanged)
        (weight, hasOverflowed) = (0, true)
    }

    static func weight(of node: CollectionNode) -> Int {
        MemoryLayout<Value>.stride * (node.values.count + node.children.count) + node.size
    }

    func didLoad(_ node: CollectionNode) {
        weight += Self.weight(of: node)
    }

    func didChange(_ row: RowKey) {
        if changedRows.isEmpty { store.buffer.enlist(self) }
        changedRows.append(row)
    }

    /// Deletes everything stored for the row's collection. A long root shares the nodes' prefix, so it goes too.
    func deleteNodes(of row: RowKey) {
        cells.clear(row)
        store.deleteAll(under: StorageKey(id, row), in: .values)
    }

    /// Forgets the collection of a row that is being deleted, and deletes what is stored of it.
    func erase(_ row: RowKey) {
        if trees.removeValue(forKey: row) != nil || cells.isPresent(row) { deleteNodes(of: row) }
    }
}

extension CollectionCache: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .collections(id) }

    func flush() {
        var cell = ByteBuffer()
        for row in changedRows.sorted() {
            guard let tree = trees[row] else { continue }
            tree.flush(into: &cell)
            cells.set(bytes: cell.count == 0 ? nil : cell.bytes, at: row)
        }
        changedRows.removeAll()
    }

    /// Also called when the session moves to another version.
    func discard() {
        trees.removeAll()
        changedRows.removeAll()
        (weight, hasOverflowed) = (0, false)
    }
}
