/// Additions to an index and removals from it that are not in its blocks yet.
///
/// Each is an entry with a change of plus or minus one. Changes add up, so the order they came in does not matter.
final class PendingEntries {
    private struct Record: BitwiseCopyable {
        /// The entry's first sixteen bytes, padded with zeros. Only a longer entry is in the heap.
        let head: UInt64
        let neck: UInt64
        let start: UInt32
        let length: UInt16
        let change: Int16
    }

    private typealias Records = UnsafeMutableBufferPointer<Record>

    /// Random, so that no one can choose keys that collide.
    private static let hashSeed: UInt64 = .random(in: 0 ... .max)

    /// The greatest stored entry, once it is known. It spares a seek for keys that keep rising.
    var lastStoredEntry: [UInt8]?

    private var heap: ByteBuffer = ByteBuffer()
    private var storage: ByteBuffer = ByteBuffer()
    private(set) var isSorted: Bool = true
    /// An open-addressed table from a key to its latest record. It is brought up to date only when it is needed.
    private var latest: [Int32] = []
    /// For each record in the table, the one before it with the same key, or -1.
    private var earlier: [Int32] = []

    private static var inlineSize: Int { 16 }

    var count: Int { records.count }

    var size: Int { storage.count + heap.count }

    /// The memory that one more entry with this key takes.
    static func size(of key: Bytes) -> Int {
        let length = key.count + IndexEntry.rowSize
        return MemoryLayout<Record>.stride + (length > inlineSize ? length : 0)
    }

    subscript(index: Int) -> IndexEntry {
        let record = records[index]
        let bytes =
            record.length > Self.inlineSize
            ? Self.longBytes(of: record, in: heap.bytes)
            : Bytes(start: records.baseAddress?.advanced(by: index), count: Int(record.length))
        return IndexEntry(bytes: bytes, count: Int(record.change))
    }

    func append(key: Bytes, row: RowKey, change: Int16) {
        let start = heap.count
        let length = key.count + IndexEntry.rowSize
        heap.append(key)
        heap.append(bigEndian: row, length: IndexEntry.rowSize)
        heap.append(raw: UInt128(0))
        let record = Record(
            head: heap.bytes.loadUnaligned(fromByteOffset: start, as: UInt64.self),
            neck: heap.bytes.loadUnaligned(fromByteOffset: start + 8, as: UInt64.self),
            start: UInt32(start), length: UInt16(length), change: change)
        heap.truncate(to: length > Self.inlineSize ? start + length : start)
        if isSorted, let last = records.last { isSorted = !Self.precedes(record, last, in: heap.bytes) }
        storage.append(raw: record)
    }

    /// Puts the entries in order for merging. Keys cannot be looked up afterwards.
    func sort() {
        if !isSorted { Self.sort(Records(mutating: records), in: heap.bytes) }
    }

    /// Passes `visit` the changes under `key`, latest first, for as long as it returns true.
    func visitChanges(under key: Bytes, _ visit: (RowKey, _ change: Int) -> Bool) {
        // Keys that arrive in order, as counters and timestamps do, never need the table.
        guard count > 0, !isSorted || key.compare(self[count - 1].key) <= 0 else { return }
        updateTable()
        var index = Int(latest[place(for: key)])
        while index >= 0, visit(self[index].row, self[index].count) { index = Int(earlier[index]) }
    }

    private func updateTable() {
        if 2 * count > latest.count {
            latest = [Int32](repeating: -1, count: 1 << (Int.bitWidth - (4 * count).leadingZeroBitCount))
            earlier.removeAll(keepingCapacity: true)
        }
        for index in earlier.count..<count {
            let place = place(for: self[index].key)
            earlier.append(latest[place])
            latest[place] = Int32(index)
        }
    }

    private func place(for key: Bytes) -> Int {
        var place = Int(truncatingIfNeeded: key.digest(seed: Self.hashSeed)) & (latest.count - 1)
        while latest[place] >= 0, self[Int(latest[place])].key.compare(key) != 0 {
            place = (place + 1) & (latest.count - 1)
        }
        return place
    }

    private var records: UnsafeBufferPointer<Record> { storage.bytes.assumingMemoryBound(to: Record.self) }

    private static func longBytes(of record: Record, in heap: Bytes) -> Bytes {
        heap[range: Int(record.start)..<Int(record.start) + Int(record.length)]
    }

    /// Splits the records in place by the highest eight bits in which their heads differ, until few are left.
    /// - Parameter byNecks: Whether their heads are all the same, so that it goes by the next eight bytes.
    private static func sort(_ records: Records, in heap: Bytes, byNecks: Bool = false) {
        @inline(__always) func word(_ record: Record) -> UInt64 { (byNecks ? record.neck : record.head).bigEndian }
        var lowest: UInt64 = .max
        var highest: UInt64 = .min
        for record in records {
            (lowest, highest) = (min(lowest, word(record)), max(highest, word(record)))
        }
        if lowest == highest, !byNecks { return sort(records, in: heap, byNecks: true) }
        guard records.count > 48, lowest < highest else {
            var records = records
            return records.sort { precedes($0, $1, in: heap) }
        }
        let shift = max(0, 56 - (highest - lowest).leadingZeroBitCount)
        func digit(_ record: Record) -> Int { Int(truncatingIfNeeded: (word(record) &- lowest) &>> shift) }
        var ends = Array(repeating: 0, count: 256)
        for record in records { ends[digit(record)] &+= 1 }
        for bucket in 1..<256 { ends[bucket] += ends[bucket - 1] }
        var next = [0] + ends.dropLast()
        var start = 0
        for bucket in 0..<256 {
            while next[bucket] < ends[bucket] {
                let home = digit(records[next[bucket]])
                records.swapAt(next[bucket], next[home])
                next[home] &+= 1
            }
            if ends[bucket] - start > 1 {
                sort(Records(rebasing: records[start..<ends[bucket]]), in: heap, byNecks: byNecks)
            }
            start = ends[bucket]
        }
    }

    @inline(__always)
    private static func precedes(_ left: Record, _ right: Record, in heap: Bytes) -> Bool {
        if left.head != right.head { return left.head.bigEndian < right.head.bigEndian }
        if left.neck != right.neck { return left.neck.bigEndian < right.neck.bigEndian }
        guard left.length > inlineSize, right.length > inlineSize else { return left.length < right.length }
        return longBytes(of: left, in: heap).compare(longBytes(of: right, in: heap)) < 0
    }
}
