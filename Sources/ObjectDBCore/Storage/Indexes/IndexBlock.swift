/// An entry of an index: a key, then the row's key in six big-endian bytes.
package struct IndexEntry {
    static var rowSize: Int { 6 }

    package let bytes: Bytes
    /// How many times the entry is there. Only a collection that links to one object twice makes it more than one.
    package let count: Int

    package var key: Bytes { bytes[range: 0..<bytes.count - Self.rowSize] }

    package var row: RowKey { bytes[range: bytes.count - Self.rowSize..<bytes.count].bigEndianNumber }
}

/// A view of a sorted run of entries that is stored as one value. One value for each entry would double the size.
///
/// The stored form is a 16-bit count whose top bit says that multiplicities follow; a 16-bit end offset for each
/// entry; perhaps a 32-bit multiplicity for each; then the entries.
package struct IndexBlock {
    /// Four blocks of this size share a page.
    static var sizeLimit: Int { 960 }
    fileprivate static var hasCountsFlag: UInt16 { 0x8000 }

    package let count: Int
    private let ends: Bytes
    private let counts: Bytes
    private let heap: Bytes

    package init(decoding bytes: Bytes) throws(DatabaseError) {
        var reader: ByteReader = ByteReader(bytes)
        let header: UInt16 = try reader.read(raw: UInt16.self)
        count = Int(header & ~Self.hasCountsFlag)
        ends = try reader.read(2 * count)
        counts = try reader.read(header & Self.hasCountsFlag == 0 ? 0 : 4 * count)
        heap = reader.rest
    }

    @inline(__always)
    package func entry(at index: Int) throws(DatabaseError) -> IndexEntry {
        let start: Int = index == 0 ? 0 : Int(ends.loadUnaligned(fromByteOffset: 2 * index - 2, as: UInt16.self))
        let end: Int = Int(ends.loadUnaligned(fromByteOffset: 2 * index, as: UInt16.self))
        guard start + IndexEntry.rowSize < end, end <= heap.count else { throw .damaged("an index block is malformed") }
        let count: UInt32 = counts.count == 0 ? 1 : counts.loadUnaligned(fromByteOffset: 4 * index, as: UInt32.self)
        return IndexEntry(bytes: heap[range: start..<end], count: Int(count))
    }

    @inline(__always)
    subscript(index: Int) -> IndexEntry {
        trappingOnDamage { () throws(DatabaseError) in try entry(at: index) }
    }

    /// The position of the first entry that is not less than `bound`.
    func position(of bound: Bytes) -> Int {
        var low: Int = 0
        var high: Int = count
        while low < high {
            let middle: Int = (low + high) / 2
            if self[middle].bytes.compare(bound) < 0 { low = middle + 1 } else { high = middle }
        }
        return low
    }
}

/// Collects entries in order and cuts them into blocks.
struct IndexBlockBuilder: ~Copyable {
    private var heap: ByteBuffer = ByteBuffer()
    /// Where each entry starts, and then where the last one ends.
    private var offsets: [Int] = [0]
    private var counts: [UInt32] = []

    var size: Int { size(of: counts.indices) }

    /// Adds an entry, unless `count` says that it is gone.
    mutating func append(_ entry: Bytes, count: Int) {
        guard count > 0 else { return }
        heap.append(entry)
        offsets.append(heap.count)
        counts.append(UInt32(count))
    }

    /// Passes `emit` each block with its last entry, and starts afresh.
    /// - Parameter filling: Whether to fill blocks, which suits entries that arrive in order. Otherwise the blocks
    ///   are of equal size, so that each has room to grow.
    mutating func drain(filling: Bool, _ emit: (_ block: Bytes, _ lastEntry: Bytes) -> Void) {
        let blockCount: Int = size / IndexBlock.sizeLimit + 1
        let target: Int = filling ? IndexBlock.sizeLimit : size / blockCount + 1
        var block: ByteBuffer = ByteBuffer()
        var start: Int = 0
        while start < counts.count {
            var end: Int = start + 1
            while end < counts.count, size(of: start..<end) < target { end += 1 }
            encode(start..<end, into: &block)
            emit(block.bytes, heap.bytes[range: offsets[end - 1]..<offsets[end]])
            start = end
        }
        heap.truncate()
        offsets.removeLast(counts.count)
        counts.removeAll(keepingCapacity: true)
    }

    private func size(of range: Range<Int>) -> Int {
        offsets[range.upperBound] - offsets[range.lowerBound] + 2 * range.count
    }

    private func encode(_ range: Range<Int>, into block: inout ByteBuffer) {
        let hasCounts: Bool = counts[range].contains { $0 != 1 }
        block.truncate()
        block.append(raw: UInt16(range.count) | (hasCounts ? IndexBlock.hasCountsFlag : 0))
        for index in range { block.append(raw: UInt16(offsets[index + 1] - offsets[range.lowerBound])) }
        for index in range where hasCounts { block.append(raw: counts[index]) }
        block.append(heap.bytes[range: offsets[range.lowerBound]..<offsets[range.upperBound]])
    }
}
