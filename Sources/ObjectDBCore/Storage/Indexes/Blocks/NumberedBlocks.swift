/// Blocks whose LMDB keys are the index's id and a number, so that an encrypted file shows nothing of their entries.
final class NumberedBlocks: IndexBlocks {
    private let id: SchemaID
    private let store: Store
    /// Held by the store's caches, and kept true through a write's changes.
    private var cached: BlockDirectory?
    /// The owners of the bytes that were returned last.
    private var lastEntry: ByteBuffer = ByteBuffer()
    private var contents: Plaintext?

    init(id: SchemaID, store: Store) {
        self.id = id
        self.store = store
    }

    func block(atOrAfter entry: Bytes) -> Stored? { directory.first(from: entry).flatMap(block(at:)) }

    func block(after entry: Bytes) -> Stored? { directory.first(from: entry, skippingEqual: true).flatMap(block(at:)) }

    func block(before entry: Bytes?) -> Stored? { directory.last(before: entry).flatMap(block(at:)) }

    func update(deleting deleted: [[UInt8]], storing blocks: [IndexBlockBuilder.Block]) {
        let directory = directory
        var spare: [UInt64] = []
        for entry in deleted.reversed() {
            guard let number = directory.number(endingWith: entry) else { continue }
            directory.remove(endingWith: entry)
            spare.append(number)
        }
        for (entry, contents) in blocks {
            let known = directory.number(endingWith: entry)
            let number = known ?? spare.popLast() ?? directory.issueNumber()
            if known == nil { directory.insert(number, endingWith: entry) }
            contents.withUnsafeBytes { change(number, to: $0) }
        }
        for number in spare { change(number, to: nil) }
        directory.drainChanges(change)
    }

    /// A write that has failed reads the version that it began on, which lacks the changes that the cached one followed.
    private var directory: BlockDirectory {
        if let cached, store.failure == nil { return cached }
        let directory = BlockDirectory { [unowned self] in value($0) }
        if store.failure == nil { store.caches.hold(directory, in: self, at: \.cached) }
        return directory
    }

    private func block(at place: BlockDirectory.Place) -> Stored? {
        guard let bytes = value(place.leaf.children[place.index].number) else { return nil }
        contents = store.lastPlaintext
        lastEntry.truncate()
        place.leaf.lastEntry(place.index).withUnsafeBytes { lastEntry.append($0) }
        return (lastEntry.bytes, bytes)
    }

    private func value(_ number: UInt64) -> Bytes? {
        let bytes = store.get(StorageKey(id, number), in: .indexes)
        if bytes == nil, number > 0, store.failure == nil { store.didMiss("part of an index") }
        return bytes
    }

    @inline(never)
    private func change(_ number: UInt64, to value: Bytes?) {
        guard let value else { return store.delete(StorageKey(id, number), in: .indexes) }
        store.put(value, at: StorageKey(id, number), in: .indexes)
    }
}
