/// Remembers where a column's chunks are, so that a read finds its chunk without asking LMDB.
///
/// It is direct-mapped by chunk number. Entries carry the store's generation, so forgetting them all costs nothing.
final class ChunkCache {
    struct Entry {
        var number: Chunk.Number = 0
        var generation: UInt64 = 0
        var chunk: Chunk = Chunk()
        /// The changed chunk that `chunk` views, if any. Its owner keeps it for as long as the generation lasts.
        var buffer: Unmanaged<ChunkBuffer>?
    }

    /// The sum of the sizes of the decrypted chunks that several caches keep.
    final class Total {
        fileprivate(set) var size: Int = 0
    }

    /// Enough for 16 million rows, in 3 MB.
    private static let capacityLimit: Int = 1 << 15

    private var entries: UnsafeMutablePointer<Entry> = ChunkCache.allocate(1)
    private var capacity: Int = 1
    private var evictions: Int = 0
    /// The chunk that the table's patch applies to, with the patch applied. It owns its bytes, so it outlasts a generation.
    var patched: (buffer: ChunkBuffer, number: Chunk.Number)?

    /// In an encrypted file, the owners of the long value that was read last, and of the chunks' bytes.
    var longValue: Plaintext?
    private var plaintexts: [Chunk.Number: Plaintext] = [:]
    private let total: Total

    init(countingIn total: Total) {
        self.total = total
    }

    deinit {
        dropPlaintexts()
        entries.deallocate()
    }

    @inline(__always)
    func find(_ number: Chunk.Number, generation: UInt64) -> UnsafeMutablePointer<Entry>? {
        let entry = place(for: number)
        return entry.pointee.number == number && entry.pointee.generation == generation ? entry : nil
    }

    /// The entry stays where it is until the next insertion.
    func insert(_ entry: Entry) -> UnsafeMutablePointer<Entry> {
        // Growing with use keeps a small query on a big table cheap.
        if place(for: entry.number).pointee.generation == entry.generation { evictions += 1 }
        if evictions > capacity / 8, capacity < Self.capacityLimit { grow() }
        let place = place(for: entry.number)
        place.pointee = entry
        return place
    }

    /// Keeps the bytes of a chunk. If the total is over `limit`, it first lets go of its others.
    ///
    /// It never makes another column do so, since someone may be reading that column's chunk.
    func keep(_ plaintext: Plaintext, asChunk number: Chunk.Number, limit: Int) {
        if total.size + plaintext.size > limit { dropPlaintexts() }
        total.size += plaintext.size - (plaintexts.updateValue(plaintext, forKey: number)?.size ?? 0)
    }

    private func dropPlaintexts() {
        for (number, plaintext) in exchange(&plaintexts, with: [:]) {
            if place(for: number).pointee.number == number { place(for: number).pointee.generation = 0 }
            total.size -= plaintext.size
        }
    }

    @inline(__always)
    private func place(for number: Chunk.Number) -> UnsafeMutablePointer<Entry> {
        entries + (Int(truncatingIfNeeded: number) & (capacity &- 1))
    }

    private func grow() {
        let old = UnsafeMutableBufferPointer(start: entries, count: capacity)
        capacity *= 2
        entries = Self.allocate(capacity)
        evictions = 0
        for entry in old where entry.generation != 0 { place(for: entry.number).pointee = entry }
        old.deallocate()
    }

    private static func allocate(_ capacity: Int) -> UnsafeMutablePointer<Entry> {
        let entries: UnsafeMutablePointer<Entry> = .allocate(capacity: capacity)
        entries.initialize(repeating: Entry(), count: capacity)
        return entries
    }
}
