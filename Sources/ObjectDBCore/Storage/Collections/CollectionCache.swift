/// The decoded collections of one column: those that the write has changed, and those read lately.
final class CollectionCache {
    private struct Decoded {
        var trees: [RowKey: CollectionTree] = [:]
        var weight: Int = 0
        var hasOverflowed: Bool = false
    }

    /// Past this much memory the unchanged collections are dropped, so that reading a big table keeps the heap flat.
    private static let weightLimit: Int = 48 << 20

    let id: SchemaID
    let store: Store
    private let cells: Cells
    /// Held by the store's caches.
    private var decoded: Decoded?
    /// Held by the write buffer.
    private var changedRows: [RowKey]?

    init(id: SchemaID, cells: Cells, store: Store) {
        self.id = id
        self.cells = cells
        self.store = store
    }

    /// Whether more has been read than fits, so that a leaf is unlikely to be kept until it is next needed.
    var hasOverflowed: Bool { decoded?.hasOverflowed == true }

    /// Use the tree at once: asking for another may drop it.
    func tree(of row: RowKey) -> CollectionTree {
        if decoded?.weight ?? 0 > Self.weightLimit { makeRoom() }
        if let tree = decoded?.trees[row] { return tree }
        if decoded == nil { store.caches.hold(Decoded(), in: self, at: \.decoded) }
        let tree = trappingOnDamage { () throws(DatabaseError) in
            try CollectionTree(cell: cells.bytes(at: row), row: row, cache: self)
        }
        decoded?.trees[row] = tree
        decoded?.weight += 256
        return tree
    }

    func makeRoom() {
        decoded = decoded.map { Decoded(trees: $0.trees.filter(\.value.isChanged), hasOverflowed: true) }
    }

    static func weight(of node: CollectionNode) -> Int {
        MemoryLayout<Value>.stride * (node.values.count + node.children.count) + node.size
    }

    func didLoad(_ node: CollectionNode) {
        decoded?.weight += Self.weight(of: node)
    }

    func didChange(_ row: RowKey) {
        if changedRows == nil { store.openWrite.buffer.hold([], in: self, at: \.changedRows) }
        changedRows?.append(row)
    }

    /// Deletes everything stored for the row's collection. A long root shares the nodes' prefix, so it goes too.
    func deleteNodes(of row: RowKey) {
        cells.clear(row)
        store.deleteAll(under: StorageKey(id, row), in: .values)
    }

    /// Forgets the collection of a row that is being deleted, and deletes what is stored of it.
    func erase(_ row: RowKey) {
        if decoded?.trees.removeValue(forKey: row) != nil || cells.isPresent(row) { deleteNodes(of: row) }
    }
}

extension CollectionCache: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .collections(id) }

    func flush() {
        var cell = ByteBuffer()
        for row in changedRows?.sorted() ?? [] {
            guard let tree = decoded?.trees[row] else { continue }
            tree.flush(into: &cell)
            cells.set(bytes: cell.count == 0 ? nil : cell.bytes, at: row)
        }
    }
}
