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
        let blockCount = size / IndexBlock.sizeLimit + 1
        let target = filling ? IndexBlock.sizeLimit : size / blockCount + 1
        var block = ByteBuffer()
        var start = 0
        while start < counts.count {
            var end = start + 1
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
        let hasCounts = counts[range].contains { $0 != 1 }
        block.truncate()
        block.append(raw: UInt16(range.count) | (hasCounts ? IndexBlock.hasCountsFlag : 0))
        for index in range { block.append(raw: UInt16(offsets[index + 1] - offsets[range.lowerBound])) }
        for index in range where hasCounts { block.append(raw: counts[index]) }
        block.append(heap.bytes[range: offsets[range.lowerBound]..<offsets[range.upperBound]])
    }
}
