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
    static var hasCountsFlag: UInt16 { 0x8000 }

    package let count: Int
    private let ends: Bytes
    private let counts: Bytes
    private let heap: Bytes

    package init(decoding bytes: Bytes) throws(DatabaseError) {
        var reader = ByteReader(bytes)
        let header = try reader.read(raw: UInt16.self)
        count = Int(header & ~Self.hasCountsFlag)
        ends = try reader.read(2 * count)
        counts = try reader.read(header & Self.hasCountsFlag == 0 ? 0 : 4 * count)
        heap = reader.rest
    }

    @inline(__always)
    package func entry(at index: Int) throws(DatabaseError) -> IndexEntry {
        let start = index == 0 ? 0 : Int(ends.loadUnaligned(fromByteOffset: 2 * index - 2, as: UInt16.self))
        let end = Int(ends.loadUnaligned(fromByteOffset: 2 * index, as: UInt16.self))
        guard start + IndexEntry.rowSize < end, end <= heap.count else { throw .damaged("an index block is malformed") }
        let count = counts.count == 0 ? 1 : counts.loadUnaligned(fromByteOffset: 4 * index, as: UInt32.self)
        return IndexEntry(bytes: heap[range: start..<end], count: Int(count))
    }

    @inline(__always)
    subscript(index: Int) -> IndexEntry {
        trappingOnDamage { () throws(DatabaseError) in try entry(at: index) }
    }

    /// The sum of the multiplicities of the entries in `range`.
    func total(in range: Range<Int>) -> Int {
        counts.count == 0 ? range.count : range.reduce(0) { $0 + self[$1].count }
    }

    /// The row at `offset` among those in `range`, with each entry repeated by its multiplicity.
    func row(at offset: Int, in range: Range<Int>) -> RowKey? {
        guard counts.count > 0 else { return offset < range.count ? self[range.lowerBound + offset].row : nil }
        var rest = offset
        for position in range {
            rest -= self[position].count
            if rest < 0 { return self[position].row }
        }
        return nil
    }

    /// The position of the first entry that is not less than `bound`.
    func position(of bound: Bytes) -> Int {
        (0..<count).partitionPoint { self[$0].bytes.compare(bound) < 0 }
    }
}
