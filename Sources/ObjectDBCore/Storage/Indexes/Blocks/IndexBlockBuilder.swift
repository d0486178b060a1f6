/// Collects entries in order, cuts them into blocks, and gives each the smallest layout that holds it.
struct IndexBlockBuilder: ~Copyable {
    typealias Block = (lastEntry: [UInt8], contents: [UInt8])

    private struct Item: BitwiseCopyable {
        let start: Int
        let keyLength: Int
        let row: RowKey
        let count: UInt64
        /// How the key is written, if it is that of one string which is a UUID.
        let uuid: UUIDText?
        /// Whether the entry before it has the same key.
        let isRepeat: Bool
    }

    /// How a run of entries would be stored.
    private struct Plan {
        var layout: IndexBlock.Layout = .bytes
        var prefixLength: Int = 0
        var suffixLength: Int = 0
        var rows: ClosedRange<UInt64>
        var counts: ClosedRange<UInt64>
        var numbers: ClosedRange<UInt64> = 0...0
        var size: Int = 0
    }

    /// It bounds the work of rewriting a block for one change.
    private static var countLimit: Int { 512 }

    private let format: FileFormat
    /// Four blocks of format 1 share a page, and three of format 2, even if they are encrypted.
    private let sizeLimit: Int
    private var heap: ByteBuffer = ByteBuffer()
    private var storage: ByteBuffer = ByteBuffer()

    init(format: FileFormat) {
        self.format = format
        sizeLimit = format == .first ? 960 : 1260
    }

    var count: Int { storage.count / MemoryLayout<Item>.stride }

    /// Whether the entries would take less than a quarter of a block.
    var isSmall: Bool { count == 0 || count < Self.countLimit / 4 && plan(0..<count).size < sizeLimit / 4 }

    /// Whether it should be drained, to bound its memory.
    var isFull: Bool { heap.count + storage.count > 2 << 20 }

    /// Adds an entry, unless `count` says that it is gone.
    mutating func append(_ entry: Bytes, count: Int) {
        guard count > 0 else { return }
        let start = heap.count
        heap.append(entry)
        didAppend(from: start, count: count)
    }

    mutating func append(_ positions: Range<Int>, of block: IndexBlock) {
        for position in positions {
            let start = heap.count
            block.appendEntry(at: position, to: &heap)
            didAppend(from: start, count: block.multiplicity(at: position))
        }
    }

    /// Returns the blocks, and starts afresh.
    /// - Parameter filling: Whether to fill every block, which suits entries that arrive in order. Otherwise the last two
    ///   are of equal size, so that each has room to grow.
    mutating func drain(filling: Bool) -> [Block] {
        var runs: [Range<Int>] = []
        while case let start = runs.last?.upperBound ?? 0, start < count { runs.append(longestRun(from: start)) }
        if !filling, runs.count > 1, case let start = runs[runs.count - 2].lowerBound {
            let halves = [start..<(start + count) / 2, (start + count) / 2..<count]
            if halves.allSatisfy({ plan($0).size <= sizeLimit }) {
                runs.replaceSubrange((runs.count - 2)..., with: halves)
            }
        }
        var output = ByteBuffer()
        var blocks: [Block] = []
        for run in runs {
            output.truncate()
            if format == .first { encodeWhole(run, into: &output) } else { encodePacked(run, into: &output) }
            blocks.append((Array(entry(run.upperBound - 1)), Array(output.bytes)))
        }
        heap.truncate()
        storage.truncate()
        return blocks
    }

    // MARK: The entries

    @inline(__always)
    private mutating func didAppend(from start: Int, count: Int) {
        let entry = IndexEntry(bytes: heap.bytes.after(start), count: count)
        let key = entry.key
        let mayBeUUID = key.count == 1 + IndexBlock.uuidSuffixLength && key[key.count - 2] | key[key.count - 1] == 0
        let item = Item(
            start: start, keyLength: key.count, row: entry.row, count: UInt64(truncatingIfNeeded: count),
            uuid: mayBeUUID ? UUIDText.style(of: Self.uuidText(in: key)) : nil,
            isRepeat: self.count > 0 && self.key(self.count - 1).compare(key) == 0)
        storage.extend(by: MemoryLayout<Item>.stride).storeBytes(of: item, as: Item.self)
    }

    @inline(__always)
    private func item(_ index: Int) -> Item {
        storage.bytes.loadUnaligned(fromByteOffset: index &* MemoryLayout<Item>.stride, as: Item.self)
    }

    @inline(__always)
    private func key(_ index: Int) -> Bytes { heap.bytes.after(item(index).start).first(item(index).keyLength) }

    private func entry(_ index: Int) -> Bytes {
        heap.bytes.after(item(index).start).first(item(index).keyLength + IndexEntry.rowSize)
    }

    private static func uuidText(in key: Bytes) -> Bytes { key[range: 1..<1 + UUIDText.length] }

    // MARK: Planning

    private func longestRun(from start: Int) -> Range<Int> {
        var length = min(count - start, Self.countLimit)
        while length > 1, case let size = plan(start..<start + length).size, size > sizeLimit {
            // Aiming a little low allows for the header, and so usually fits at the next try.
            length = max(1, length * (sizeLimit - 40) / size)
        }
        return start..<start + length
    }

    private func plan(_ run: Range<Int>) -> Plan {
        let first = item(run.lowerBound)
        var rows = (lowest: first.row, highest: first.row)
        var counts = (lowest: first.count, highest: first.count)
        var shortest = first.keyLength
        var keyBytes = 0
        var uuid = first.uuid
        var distinct = (count: 0, keyBytes: 0)
        for index in run {
            let item = item(index)
            rows = (min(rows.lowest, item.row), max(rows.highest, item.row))
            counts = (min(counts.lowest, item.count), max(counts.highest, item.count))
            shortest = min(shortest, item.keyLength)
            keyBytes &+= item.keyLength
            if item.uuid != uuid { uuid = nil }
            if !item.isRepeat || index == run.lowerBound {
                distinct = (distinct.count &+ 1, distinct.keyBytes &+ item.keyLength)
            }
        }
        var plan = Plan(rows: rows.lowest...rows.highest, counts: counts.lowest...counts.highest)
        guard format > .first else {
            plan.size = keyBytes + run.count * (IndexEntry.rowSize + 2)
            return plan
        }
        let (firstKey, lastKey) = (key(run.lowerBound), key(run.upperBound - 1))
        plan.prefixLength = (0..<shortest).first { firstKey[$0] != lastKey[$0] } ?? shortest
        var heapSize = keyBytes - run.count * plan.prefixLength
        if keyBytes == run.count * shortest, shortest - plan.prefixLength <= 8 {
            plan.layout = .numbers
            plan.suffixLength = shortest - plan.prefixLength
            plan.numbers =
                firstKey.after(plan.prefixLength).bigEndianNumber...lastKey.after(plan.prefixLength).bigEndianNumber
            heapSize = 0
        } else if let uuid, plan.prefixLength > 0, heapSize > run.count * UUIDText.packedSize {
            plan.layout = uuid == .uppercase ? .uppercaseUUIDs : .lowercaseUUIDs
            plan.prefixLength = 1
            heapSize = run.count * UUIDText.packedSize
        } else {
            plan.numbers = 0...UInt64(heapSize)
        }
        let sharedSize = distinct.keyBytes - distinct.count * (plan.prefixLength - 1)
        if 2 * distinct.count <= run.count,
            sharedSize + PackedNumbers.size(of: run.count, in: 0...UInt64(sharedSize))
                < heapSize + PackedNumbers.size(of: run.count, in: plan.numbers)
        {
            (plan.layout, plan.suffixLength, plan.numbers) = (.sharedBytes, 0, 0...UInt64(sharedSize))
            heapSize = sharedSize
        }
        plan.size = 7 + plan.prefixLength + heapSize + PackedNumbers.overhang
        plan.size +=
            PackedNumbers.size(of: run.count, in: plan.rows) + PackedNumbers.size(of: run.count, in: plan.counts)
        plan.size += PackedNumbers.size(of: run.count, in: plan.numbers)
        return plan
    }

    // MARK: Encoding

    private func encodePacked(_ run: Range<Int>, into block: inout ByteBuffer) {
        let plan = plan(run)
        block.append(raw: (UInt16(0), plan.layout.rawValue, UInt8(plan.suffixLength), UInt16(run.count)))
        block.append(byte: UInt8(plan.prefixLength))
        block.append(key(run.lowerBound).first(plan.prefixLength))
        PackedNumbers.append(run, in: plan.rows, to: &block) { item($0).row }
        PackedNumbers.append(run, in: plan.counts, to: &block) { item($0).count }
        if plan.layout == .sharedBytes {
            encodeSharedSuffixes(run, plan, into: &block)
        } else {
            encodeSuffixes(run, plan, into: &block)
        }
        block.append(raw: UInt64(0))
    }

    private func encodeSharedSuffixes(_ run: Range<Int>, _ plan: Plan, into block: inout ByteBuffer) {
        func isNew(_ index: Int) -> Bool { index == run.lowerBound || !item(index).isRepeat }
        var span = 0..<0
        PackedNumbers.append(run, in: plan.numbers, to: &block) { index in
            if isNew(index) { span = span.upperBound..<span.upperBound + 1 + key(index).count - plan.prefixLength }
            return UInt64(span.lowerBound)
        }
        for index in run where isNew(index) {
            block.append(byte: UInt8(key(index).count - plan.prefixLength))
            block.append(key(index).after(plan.prefixLength))
        }
    }

    private func encodeSuffixes(_ run: Range<Int>, _ plan: Plan, into block: inout ByteBuffer) {
        var end: UInt64 = 0
        PackedNumbers.append(run, in: plan.numbers, to: &block) { index in
            let suffix = key(index).after(plan.prefixLength)
            end &+= UInt64(suffix.count)
            return plan.layout == .numbers ? suffix.bigEndianNumber : end
        }
        if plan.layout == .bytes {
            for index in run { block.append(key(index).after(plan.prefixLength)) }
        } else if plan.layout != .numbers {
            for index in run { block.append(raw: UUIDText.pack(Self.uuidText(in: key(index)))) }
        }
    }

    private func encodeWhole(_ run: Range<Int>, into block: inout ByteBuffer) {
        let hasCounts = plan(run).counts != 1...1
        let start = item(run.lowerBound).start
        block.append(raw: UInt16(run.count) | (hasCounts ? IndexBlock.hasCountsFlag : 0))
        for index in run { block.append(raw: UInt16(item(index).start + entry(index).count - start)) }
        for index in run where hasCounts { block.append(raw: UInt32(item(index).count)) }
        for index in run { block.append(entry(index)) }
    }
}
