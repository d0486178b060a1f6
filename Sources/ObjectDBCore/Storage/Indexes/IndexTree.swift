/// An ordered multiset of entries under one id, as the current write has left it. Indexes and backlinks are made of it.
///
/// Each block is stored under its last entry, so one seek finds the block that a key belongs in.
package final class IndexTree {
    private typealias StoredBlock = (lastEntry: Bytes, contents: Bytes)

    /// So few entries that listing them costs less than rewriting their block.
    private static let fewEntries: Int = 32

    /// How many blocks have been looked for, by which tests measure the work of a read.
    private(set) var seekCount: Int = 0
    private let id: SchemaID
    private let store: Store
    /// Held by the write buffer.
    private var pending: PendingEntries?
    private var storageKey: ByteBuffer = ByteBuffer()

    init(id: SchemaID, store: Store) {
        self.id = id
        self.store = store
    }

    // MARK: Reading

    /// Passes `visit` the entries from `lower` up to but not including `upper`, for as long as it returns true.
    ///
    /// Bounds are compared with whole entries, so a key is a lower bound for its own rows. `visit` may read anything
    /// and must change nothing.
    package func scan(from lower: Bytes, to upper: Bytes?, reversed: Bool = false, _ visit: (IndexEntry) -> Bool) {
        scanBlocks(from: lower, to: upper, reversed: reversed) { block, range in
            reversed ? range.reversed().allSatisfy { visit(block[$0]) } : range.allSatisfy { visit(block[$0]) }
        }
    }

    /// How many entries `scan` would visit, or some number of at least `limit`. It costs a seek for each block.
    package func count(from lower: Bytes, to upper: Bytes?, limit: Int = .max) -> Int {
        var count = 0
        scanBlocks(from: lower, to: upper, reversed: false) { _, range in
            count += range.count
            return count < limit
        }
        return count
    }

    /// Passes `visit` each row under exactly `key`, with its multiplicity, in ascending order and while it
    /// returns true.
    ///
    /// Unlike a scan it leaves pending changes where they are, so that a bulk insert can check each key cheaply.
    /// `visit` must not use any index.
    package func visitRows(under key: Bytes, _ visit: (RowKey, _ count: Int) -> Bool) {
        var counts: [RowKey: Int] = [:]
        pending?.visitChanges(under: key) { change in
            counts[change.row, default: 0] += change.count
            return true
        }
        guard !counts.isEmpty else { return visitStored(under: key) { visit($0.row, $0.count) } }
        visitStored(under: key) { entry in
            counts[entry.row, default: 0] += entry.count
            return true
        }
        _ = counts.sorted { $0.key < $1.key }.allSatisfy { $0.value <= 0 || visit($0.key, $0.value) }
    }

    /// Passes `visit` the entries under exactly `key`, from `row` on, a block at a time and while it returns true.
    ///
    /// `visit` must not use any index.
    /// - Returns: False, having visited nothing, if the blocks lack changes under the key. Use `visitRows` then: the
    ///   entries are few, unless the write has failed.
    func visitBlocks(under key: Bytes, from row: RowKey, _ visit: (IndexBlock, Range<Int>) -> Bool) -> Bool {
        guard mergePending(under: key) else { return false }
        var bounds = ByteBuffer()
        for bound in [row, .max] {
            bounds.append(key)
            bounds.append(bigEndian: bound, length: IndexEntry.rowSize)
        }
        let split = bounds.count / 2
        let (lower, upper) = (bounds.bytes[range: 0..<split], bounds.bytes[range: split..<bounds.count])
        scanStoredBlocks(from: lower, to: upper, reversed: false) { $1.isEmpty || visit($0, $1) }
        _ = consume bounds
        return true
    }

    /// False if there is certainly no entry under `key`. Its cost does not grow with the number of them.
    func mayContain(_ key: Bytes) -> Bool {
        var isFound = false
        let note: (IndexEntry) -> Bool = { _ in
            isFound = true
            return false
        }
        pending?.visitChanges(under: key, note)
        if !isFound { visitStored(under: key, note) }
        return isFound
    }

    private func visitStored(under key: Bytes, _ visit: (IndexEntry) -> Bool) {
        if let pending, pending.count > 0 {
            if pending.lastStoredEntry == nil {
                pending.lastStoredEntry = block(before: nil).map { Array($0.lastEntry) } ?? []
            }
            guard pending.lastStoredEntry?.withUnsafeBytes({ key.compare($0) < 0 }) == true else { return }
        }
        var next = block(atOrAfter: key)
        while let stored = next {
            let entries = Self.decode(stored.contents)
            for position in entries.position(of: key)..<entries.count {
                guard entries[position].key.compare(key) == 0, visit(entries[position]) else { return }
            }
            next = block(after: stored.lastEntry)
        }
    }

    private func scanBlocks(
        from lower: Bytes, to upper: Bytes?, reversed: Bool, _ visit: (IndexBlock, Range<Int>) -> Bool
    ) {
        mergePending()
        scanStoredBlocks(from: lower, to: upper, reversed: reversed, visit)
    }

    private func scanStoredBlocks(
        from lower: Bytes, to upper: Bytes?, reversed: Bool, _ visit: (IndexBlock, Range<Int>) -> Bool
    ) {
        var next = reversed ? upper.flatMap(block(atOrAfter:)) ?? block(before: nil) : block(atOrAfter: lower)
        var copy = ByteBuffer()
        while var stored = next {
            // In a write, `visit` may read another index, which merges its changes and so moves this block.
            if store.isWriting {
                copy.truncate()
                copy.append(stored.lastEntry)
                copy.append(stored.contents)
                let split = stored.lastEntry.count
                stored = (copy.bytes[range: 0..<split], copy.bytes[range: split..<copy.count])
            }
            let entries = Self.decode(stored.contents)
            let start = entries.position(of: lower)
            let end = upper.map(entries.position(of:)) ?? entries.count
            guard visit(entries, start..<max(start, end)), reversed ? start == 0 : end == entries.count else { break }
            next = reversed ? block(before: stored.lastEntry) : block(after: stored.lastEntry)
        }
        _ = consume copy
    }

    private func block(atOrAfter entry: Bytes) -> StoredBlock? {
        ownBlock(store.entry(atOrAfter: key(for: entry), in: .indexes))
    }

    private func block(after entry: Bytes) -> StoredBlock? {
        _ = key(for: entry)
        storageKey.append(byte: 0)
        return ownBlock(store.entry(atOrAfter: storageKey.bytes, in: .indexes))
    }

    /// With nil, the last block.
    private func block(before entry: Bytes?) -> StoredBlock? {
        guard let entry else { return ownBlock(StorageKey(id + 1).withBytes { store.entry(before: $0, in: .indexes) }) }
        return ownBlock(store.entry(before: key(for: entry), in: .indexes))
    }

    private func ownBlock(_ found: Transaction.Entry?) -> StoredBlock? {
        seekCount &+= 1
        guard let found, StorageKey(id).withBytes(found.key.hasPrefix) else { return nil }
        return (found.key[range: StorageKey.idSize..<found.key.count], found.value)
    }

    /// The LMDB key of a block that ends with `entry`, valid until the next call.
    private func key(for entry: Bytes) -> Bytes {
        storageKey.truncate()
        storageKey.append(raw: id.bigEndian)
        storageKey.append(entry)
        return storageKey.bytes
    }

    private static func decode(_ contents: Bytes) -> IndexBlock {
        trappingOnDamage { () throws(DatabaseError) in try IndexBlock(decoding: contents) }
    }

    // MARK: Writing

    func change(_ key: Bytes, row: RowKey, by change: Int16) {
        if pending == nil { store.openWrite.buffer.hold(PendingEntries(), in: self, at: \.pending) }
        store.didBuffer(PendingEntries.size(of: key))
        pending?.append(key: key, row: row, change: change)
    }

    /// Merges the pending changes if some are under `key`, and it has more than a few entries.
    /// - Returns: Whether the blocks now have all its entries.
    private func mergePending(under key: Bytes) -> Bool {
        var count = 0
        let note: (IndexEntry) -> Bool = { _ in
            count += 1
            return count <= Self.fewEntries
        }
        pending?.visitChanges(under: key, note)
        guard count > 0 else { return true }
        visitStored(under: key, note)
        guard count > Self.fewEntries else { return false }
        mergePending()
        return store.failure == nil
    }

    /// Rewrites each block that has pending changes once, however many they are.
    private func mergePending() {
        guard let pending, pending.count > 0, store.failure == nil else { return }
        pending.sort()
        var builder = IndexBlockBuilder()
        var next = 0
        while next < pending.count {
            var stored = block(atOrAfter: pending[next].bytes)
            let isPastTheEnd = stored == nil
            if isPastTheEnd { stored = block(before: nil) }
            var replaced: [[UInt8]] = []
            while let old = stored {
                replaced.append(Array(old.lastEntry))
                merge(Self.decode(old.contents), with: pending, from: &next, into: &builder)
                // A block that has shrunk takes in its neighbour, so that deleting gives space back.
                stored = builder.size < IndexBlock.sizeLimit / 4 ? block(after: old.lastEntry) : nil
            }
            while isPastTheEnd, next < pending.count {
                mergeChanges(of: pending, from: &next, storedCount: 0, into: &builder)
            }

            for entry in replaced { entry.withUnsafeBytes { store.delete(key(for: $0), in: .indexes) } }
            builder.drain(filling: isPastTheEnd) { store.put($0, at: key(for: $1), in: .indexes) }
        }
        self.pending = PendingEntries()
    }

    /// Merges the block with the pending changes up to its last entry.
    private func merge(
        _ block: IndexBlock, with pending: PendingEntries, from next: inout Int, into builder: inout IndexBlockBuilder
    ) {
        var position = 0
        while position < block.count {
            let entry = block[position]
            let order = next < pending.count ? pending[next].bytes.compare(entry.bytes) : 1
            if order > 0 {
                builder.append(entry.bytes, count: entry.count)
            } else {
                mergeChanges(of: pending, from: &next, storedCount: order == 0 ? entry.count : 0, into: &builder)
            }
            if order >= 0 { position += 1 }
        }
    }

    /// Adds up the run of changes to one entry.
    private func mergeChanges(
        of pending: PendingEntries, from next: inout Int, storedCount: Int, into builder: inout IndexBlockBuilder
    ) {
        let entry = pending[next].bytes
        var count = storedCount
        repeat {
            count += pending[next].count
            next += 1
        } while next < pending.count && pending[next].bytes.compare(entry) == 0
        builder.append(entry, count: count)
    }
}

extension IndexTree: BufferedChanges {
    var flushOrder: WriteBuffer.Order { .index(id) }

    /// Merging scattered entries rewrites most of the index, however many they are.
    var deferrableSize: Int { pending.map { $0.isSorted ? 0 : $0.size } ?? 0 }

    func flush() {
        mergePending()
    }
}

// MARK: Invariants

extension IndexTree {
    /// What is wrong with the stored blocks, if anything is, as the end of a sentence about the tree.
    /// - Complexity: O(n).
    func brokenInvariant() -> String? {
        var previous = Bytes(start: nil, count: 0)
        var next = block(atOrAfter: previous)
        while let stored = next {
            let entries = Self.decode(stored.contents)
            guard entries.count > 0 else { return "has an empty block" }
            for position in 0..<entries.count {
                let entry = entries[position]
                guard previous.compare(entry.bytes) < 0 else { return "is out of order" }
                guard entry.count > 0 else { return "keeps an entry that is gone" }
                previous = entry.bytes
            }
            guard previous.compare(stored.lastEntry) == 0 else { return "has a block that is not under its last entry" }
            next = block(after: stored.lastEntry)
        }
        return nil
    }
}
