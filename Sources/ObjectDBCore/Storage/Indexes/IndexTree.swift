/// An ordered multiset of entries under one id, as the current write has left it. Indexes and backlinks are made of it.
package final class IndexTree {
    /// So few entries that listing them costs less than rewriting their block.
    private static let fewEntries: Int = 32

    /// How many blocks have been looked for, by which tests measure the work of a read.
    private(set) var seekCount: Int = 0
    private let id: SchemaID
    private let store: Store
    /// Held by the write buffer.
    private var pending: PendingEntries?
    private let blocks: any IndexBlocks
    /// How many entries the last merge had to rewrite, and so about how many the next will.
    private(set) var rewrittenCount: Int = 0

    init(id: SchemaID, store: Store) {
        self.id = id
        self.store = store
        blocks = store.encoding.cipher == nil ? KeyedBlocks(id: id, store: store) : NumberedBlocks(id: id, store: store)
    }

    // MARK: Reading

    /// Passes `visit` the entries from `lower` up to but not including `upper`, for as long as it returns true.
    ///
    /// Bounds are compared with whole entries, so a key is a lower bound for its own rows. `visit` may read anything
    /// and must change nothing.
    package func scan(from lower: Bytes, to upper: Bytes?, reversed: Bool = false, _ visit: (IndexEntry) -> Bool) {
        var entry = ByteBuffer()
        scanBlocks(from: lower, to: upper, reversed: reversed) { block, range in
            range.allSatisfy { position in
                visit(
                    block.entry(
                        at: reversed ? range.lowerBound + range.upperBound - 1 - position : position, in: &entry))
            }
        }
        entry.truncate()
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
    @inline(never)
    package func visitRows(under key: Bytes, _ visit: (RowKey, _ count: Int) -> Bool) {
        guard let pending else { return visitStored(under: key, visit) }
        var counts: [RowKey: Int] = [:]
        func add(row: RowKey, count: Int) -> Bool {
            counts[row, default: 0] += count
            return true
        }
        pending.visitChanges(under: key, add)
        guard !counts.isEmpty else { return visitStored(under: key, visit) }
        visitStored(under: key, add)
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
        let note: (RowKey, Int) -> Bool = { _, _ in
            isFound = true
            return false
        }
        pending?.visitChanges(under: key, note)
        if !isFound { visitStored(under: key, note) }
        return isFound
    }

    private func visitStored(under key: Bytes, _ visit: (RowKey, _ count: Int) -> Bool) {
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
                guard entries.hasKey(key, at: position),
                    visit(entries.row(at: position), entries.multiplicity(at: position))
                else { return }
            }
            next = block(after: stored.lastEntry)
        }
    }

    /// Like `scan`, a block at a time.
    func scanBlocks(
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
            // In a write, `visit` may read another index, which merges its changes and so moves this block. A
            // decrypted one ends if it reads this index.
            if store.isWriting || store.encoding.cipher != nil {
                copy.truncate()
                copy.append(stored.lastEntry)
                copy.append(stored.contents)
                let split = stored.lastEntry.count
                stored = (copy.bytes[range: 0..<split], copy.bytes[range: split..<copy.count])
            }
            let entries = Self.decode(stored.contents)
            let start = entries.position(of: lower)
            let end = upper.map { entries.position(of: $0) } ?? entries.count
            guard visit(entries, start..<max(start, end)), reversed ? start == 0 : end == entries.count else { break }
            next = reversed ? block(before: stored.lastEntry) : block(after: stored.lastEntry)
        }
        _ = consume copy
    }

    private func block(atOrAfter entry: Bytes) -> IndexBlocks.Stored? { counted(blocks.block(atOrAfter: entry)) }

    private func block(after entry: Bytes) -> IndexBlocks.Stored? { counted(blocks.block(after: entry)) }

    private func block(before entry: Bytes?) -> IndexBlocks.Stored? { counted(blocks.block(before: entry)) }

    private func counted(_ found: IndexBlocks.Stored?) -> IndexBlocks.Stored? {
        seekCount &+= 1
        return found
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
        let note: (RowKey, Int) -> Bool = { _, _ in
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
        rewrittenCount = 0
        var builder = IndexBlockBuilder(format: store.encoding.format)
        var next = 0
        while next < pending.count, store.failure == nil { mergeRun(of: pending, from: &next, using: &builder) }
        self.pending = PendingEntries()
    }

    /// Rewrites neighbouring blocks together, for as long as each has changes, so that the new ones come out full.
    private func mergeRun(of pending: PendingEntries, from next: inout Int, using builder: inout IndexBlockBuilder) {
        var stored = block(atOrAfter: pending[next].bytes) ?? block(before: nil)
        var isPastTheEnd = stored == nil
        var replaced: [[UInt8]] = []
        while let old = stored.take() {
            replaced.append(Array(old.lastEntry))
            merge(old, with: pending, from: &next, into: &builder)
            // A block that has shrunk takes in its neighbour, so that deleting gives space back.
            let isSmall = builder.isSmall
            guard isSmall || next < pending.count && !builder.isFull else { break }
            stored = block(after: old.lastEntry)
            isPastTheEnd = stored == nil && next < pending.count
            if !isSmall, let following = stored, pending[next].bytes.compare(following.lastEntry) > 0 { break }
        }
        rewrittenCount += builder.count
        while isPastTheEnd, next < pending.count, !builder.isFull {
            mergeChanges(of: pending, from: &next, storedCount: 0, into: &builder)
        }
        let merged = builder.drain(filling: isPastTheEnd)
        // Most small changes leave the ends of their run where they were, and those blocks are only overwritten.
        replaced.removeAll { $0 == merged.first?.lastEntry || $0 == merged.last?.lastEntry }
        blocks.update(deleting: replaced, storing: merged)
    }

    /// Merges a block with the pending changes up to its last entry.
    private func merge(
        _ stored: IndexBlocks.Stored, with pending: PendingEntries, from next: inout Int,
        into builder: inout IndexBlockBuilder
    ) {
        let block = Self.decode(stored.contents)
        var position = 0
        while next < pending.count, case let change = pending[next], change.bytes.compare(stored.lastEntry) <= 0 {
            let place = block.position(of: change.bytes, from: position)
            builder.append(position..<place, of: block)
            let isStored =
                place < block.count && block.row(at: place) == change.row && block.hasKey(change.key, at: place)
            mergeChanges(
                of: pending, from: &next, storedCount: isStored ? block.multiplicity(at: place) : 0, into: &builder)
            position = isStored ? place + 1 : place
        }
        builder.append(position..<block.count, of: block)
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

    /// Waiting for half as many as a merge rewrites makes the index grow by half each time, so that all the merges of
    /// a write rewrite each entry only a few times.
    var wouldFlushTooEarly: Bool { pending.map { 2 * $0.count < rewrittenCount && $0.size < 1 << 30 } ?? false }

    func flush() {
        mergePending()
    }
}

// MARK: Invariants

extension IndexTree {
    /// What is wrong with the stored blocks, if anything is, as the end of a sentence about the tree.
    /// - Complexity: O(n).
    @_optimize(size)
    func brokenInvariant() -> String? {
        var previous: [UInt8] = []
        var buffer = ByteBuffer()
        var next = previous.withUnsafeBytes(block(atOrAfter:))
        while let stored = next {
            guard let entries = try? IndexBlock(decoding: stored.contents), (try? entries.checkOffsets()) != nil else {
                return "has a malformed block"
            }
            guard entries.count > 0 else { return "has an empty block" }
            for position in 0..<entries.count {
                let entry = entries.entry(at: position, in: &buffer)
                guard previous.withUnsafeBytes(entry.bytes.compare) > 0 else { return "is out of order" }
                guard entry.count > 0 else { return "keeps an entry that is gone" }
                previous.replaceSubrange(previous.indices, with: entry.bytes)
            }
            guard previous.elementsEqual(stored.lastEntry) else {
                return "has a block that is not under its last entry"
            }
            next = block(after: stored.lastEntry)
        }
        buffer.truncate()
        return nil
    }
}
