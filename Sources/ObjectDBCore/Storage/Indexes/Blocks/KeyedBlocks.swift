/// Blocks whose LMDB keys are the index's id and their last entries.
final class KeyedBlocks: IndexBlocks {
    private let id: SchemaID
    private let store: Store
    private var storageKey: ByteBuffer = ByteBuffer()

    init(id: SchemaID, store: Store) {
        self.id = id
        self.store = store
    }

    func block(atOrAfter entry: Bytes) -> Stored? {
        ownBlock(store.entry(atOrAfter: key(for: entry), in: .indexes))
    }

    func block(after entry: Bytes) -> Stored? {
        _ = key(for: entry)
        storageKey.append(byte: 0)
        return ownBlock(store.entry(atOrAfter: storageKey.bytes, in: .indexes))
    }

    func block(before entry: Bytes?) -> Stored? {
        guard let entry else { return ownBlock(StorageKey(id + 1).withBytes { store.entry(before: $0, in: .indexes) }) }
        return ownBlock(store.entry(before: key(for: entry), in: .indexes))
    }

    func update(deleting deleted: [[UInt8]], storing blocks: [IndexBlockBuilder.Block]) {
        for entry in deleted { store.delete(entry.withUnsafeBytes(key(for:)), in: .indexes) }
        for (entry, contents) in blocks {
            contents.withUnsafeBytes { store.put($0, at: entry.withUnsafeBytes(key(for:)), in: .indexes) }
        }
    }

    private func ownBlock(_ found: Transaction.Entry?) -> Stored? {
        guard let found, found.key.count > StorageKey.idSize, StorageKey.id(of: found.key) == id else { return nil }
        return (found.key.after(StorageKey.idSize), found.value)
    }

    /// The LMDB key of a block that ends with `entry`, valid until the next call.
    private func key(for entry: Bytes) -> Bytes {
        storageKey.truncate()
        storageKey.append(raw: id.bigEndian)
        storageKey.append(entry)
        return storageKey.bytes
    }
}
