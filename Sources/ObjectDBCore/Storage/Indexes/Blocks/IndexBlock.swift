/// A view of a sorted run of entries that is stored as one value, and searched where it lies.
///
/// What the keys begin with is stored once, and the rest of each is its *suffix*.
package struct IndexBlock {
    /// How the suffixes are stored. The raw values are part of the format.
    enum Layout: UInt8 {
        /// All have one length, of at most eight bytes, and `numbers` has them as big-endian numbers.
        case numbers
        /// They lie end to end in `heap`, and `numbers` has the offset at which each ends.
        case bytes
        /// Each is the text of a UUID and two zeros, and `heap` has its 16 bytes.
        case uppercaseUUIDs, lowercaseUUIDs
        /// Each that differs from the one before lies in `heap` after a byte with its length, which `numbers` points to.
        case sharedBytes
        /// Format 1's only layout. It is like `bytes`, but there is no prefix and each suffix ends with its row.
        case wholeEntries
    }

    /// In the first two bytes of a block of whole entries. Every other block begins with two zeros.
    static var hasCountsFlag: UInt16 { 0x8000 }
    static var uuidSuffixLength: Int { UUIDText.length + 2 }

    package let count: Int
    private let layout: Layout
    private let prefix: Bytes
    /// For the layout `numbers`.
    private let suffixLength: Int
    private let numbers: PackedNumbers
    private let rows: PackedNumbers
    private let multiplicities: PackedNumbers
    private let heap: Bytes

    package init(decoding bytes: Bytes) throws(DatabaseError) {
        var reader = ByteReader(bytes)
        let header = try reader.read(raw: UInt16.self)
        guard header == 0 else {
            let hasCounts = header & Self.hasCountsFlag != 0
            count = Int(header & ~Self.hasCountsFlag)
            (layout, prefix, suffixLength) = (.wholeEntries, bytes.first(0), 0)
            rows = try PackedNumbers(reading: &reader, count: count, width: 0)
            var start = reader
            numbers = try PackedNumbers(reading: &reader, count: count, width: 16)
            multiplicities =
                try hasCounts
                ? PackedNumbers(reading: &reader, count: count, width: 32)
                : PackedNumbers(reading: &start, count: count, width: 0, base: 1)
            heap = reader.rest
            return
        }
        let layout = Layout(rawValue: try reader.read(raw: UInt8.self))
        suffixLength = Int(try reader.read(raw: UInt8.self))
        count = Int(try reader.read(raw: UInt16.self))
        prefix = try reader.read(Int(reader.read(raw: UInt8.self)))
        rows = try PackedNumbers(reading: &reader, count: count)
        multiplicities = try PackedNumbers(reading: &reader, count: count)
        numbers = try PackedNumbers(reading: &reader, count: count)
        heap = reader.rest
        guard let layout, layout != .wholeEntries, suffixLength <= 8,
            layout == .numbers || layout == .bytes || layout == .sharedBytes
                || heap.count >= count * UUIDText.packedSize
        else { throw Self.malformed }
        self.layout = layout
    }

    // MARK: Entries

    @inline(__always)
    func row(at index: Int) -> RowKey {
        layout == .wholeEntries ? IndexEntry(bytes: storedBytes(at: index), count: 1).row : rows[index]
    }

    @inline(__always)
    func multiplicity(at index: Int) -> Int { Int(truncatingIfNeeded: multiplicities[index]) }

    /// Puts an entry together in `buffer`, in place of what that held.
    @inline(__always)
    func entry(at index: Int, in buffer: inout ByteBuffer) -> IndexEntry {
        buffer.truncate()
        appendEntry(at: index, to: &buffer)
        return IndexEntry(bytes: buffer.bytes, count: multiplicity(at: index))
    }

    @inline(__always)
    func appendEntry(at index: Int, to buffer: inout ByteBuffer) {
        buffer.append(prefix)
        if layout == .numbers {
            buffer.append(bigEndian: numbers[index], length: suffixLength)
        } else {
            withSuffix(at: index) { buffer.append($0) }
        }
        buffer.append(bigEndian: row(at: index), length: IndexEntry.rowSize)
    }

    /// Throws unless every entry lies within the block. Reading one that does not would trap.
    package func checkOffsets() throws(DatabaseError) {
        guard layout == .bytes || layout == .sharedBytes || layout == .wholeEntries else { return }
        for index in 0..<count { _ = try span(at: index) }
    }

    /// The sum of the multiplicities of the entries in `range`.
    func total(in range: Range<Int>) -> Int {
        multiplicities.width == 0 ? range.count * multiplicity(at: 0) : range.reduce(0) { $0 + multiplicity(at: $1) }
    }

    /// The row at `offset` among those in `range`, with each entry repeated by its multiplicity.
    func row(at offset: Int, in range: Range<Int>) -> RowKey? {
        if multiplicities.width == 0, multiplicity(at: 0) == 1 {
            return offset < range.count ? row(at: range.lowerBound + offset) : nil
        }
        var rest = offset
        for position in range {
            rest -= multiplicity(at: position)
            if rest < 0 { return row(at: position) }
        }
        return nil
    }

    // MARK: Searching

    /// The position of the first entry that is not less than `bound`.
    /// - Parameter start: A position that it is known not to be before, and is probably near.
    func position(of bound: Bytes, from start: Int? = nil) -> Int {
        @inline(__always) func search(_ isBefore: (Int) -> Bool) -> Int {
            guard let start else { return (0..<count).partitionPoint(where: isBefore) }
            return (start..<count).nearPartitionPoint(where: isBefore)
        }
        let order = prefix.compare(bound.first(prefix.count))
        guard order == 0 else { return order > 0 ? start ?? 0 : count }
        let rest = bound.after(prefix.count)
        guard layout == .numbers else {
            return search { index in
                withSuffix(at: index) { suffix in
                    let order = suffix.compare(rest.first(suffix.count))
                    return order == 0 ? row(at: index) < Self.firstRow(from: rest.after(suffix.count)) : order < 0
                }
            }
        }
        let number = Self.number(of: rest, length: suffixLength)
        let firstRow = Self.firstRow(from: rest.after(suffixLength))
        return search { numbers[$0] == number ? rows[$0] < firstRow : numbers[$0] < number }
    }

    func hasKey(_ key: Bytes, at index: Int) -> Bool {
        guard key.hasPrefix(prefix) else { return false }
        let rest = key.after(prefix.count)
        guard layout == .numbers else { return withSuffix(at: index) { $0.compare(rest) == 0 } }
        return rest.count == suffixLength && rest.bigEndianNumber == numbers[index]
    }

    /// The lowest row whose bytes are not less than `bound`.
    private static func firstRow(from bound: Bytes) -> RowKey {
        number(of: bound, length: IndexEntry.rowSize) + (bound.count > IndexEntry.rowSize ? 1 : 0)
    }

    /// The first `length` bytes as a big-endian number, with zeros for those that are missing.
    private static func number(of bytes: Bytes, length: Int) -> UInt64 {
        bytes.first(length).bigEndianNumber << (8 * max(0, length - bytes.count))
    }

    // MARK: Suffixes that are not numbers

    private static var malformed: DatabaseError { .damaged("an index block is malformed") }

    @inline(__always)
    private func withSuffix<Result>(at index: Int, _ body: (Bytes) -> Result) -> Result {
        if layout == .bytes || layout == .sharedBytes { return body(storedBytes(at: index)) }
        if layout == .wholeEntries { return body(IndexEntry(bytes: storedBytes(at: index), count: 1).key) }
        return withUnsafeTemporaryAllocation(byteCount: Self.uuidSuffixLength, alignment: 1) { suffix in
            let style: UUIDText = layout == .uppercaseUUIDs ? .uppercase : .lowercase
            let start = index * UUIDText.packedSize
            style.unpack(heap[range: start..<start + UUIDText.packedSize], to: suffix.baseAddress.unsafelyUnwrapped)
            suffix.storeBytes(of: 0, toByteOffset: UUIDText.length, as: UInt16.self)
            return body(Bytes(suffix))
        }
    }

    @inline(__always)
    private func storedBytes(at index: Int) -> Bytes {
        heap[range: trappingOnDamage { () throws(DatabaseError) in try span(at: index) }]
    }

    @inline(__always)
    private func span(at index: Int) throws(DatabaseError) -> Range<Int> {
        if layout == .sharedBytes {
            guard let offset = Int(exactly: numbers[index]), offset < heap.count,
                offset + Int(heap[offset]) < heap.count
            else { throw Self.malformed }
            return offset + 1..<offset + 1 + Int(heap[offset])
        }
        let start = index == 0 ? 0 : numbers[index - 1]
        let end = numbers[index]
        guard start <= end, end <= heap.count, layout == .bytes || end - start > IndexEntry.rowSize else {
            throw Self.malformed
        }
        return Int(start)..<Int(end)
    }
}
