import ObjectDBCore

/// Builds the tuples of a batch of rows one field at a time, and hands them out.
///
/// Code that is generic over a tuple's length costs more for each value than reading it. Filling in fields by their
/// offsets pays that once for each batch.
@usableFromInline
final class TupleReader<Tuple> {
    private let batches: RowBatches
    /// The same, for asking at every step without a retain.
    @usableFromInline let borrowedBatches: Unmanaged<RowBatches>
    /// Those from `position` up to `count` are initialized.
    @usableFromInline let tuples: UnsafeMutablePointer<Tuple> = .allocate(capacity: RowBatches.sizeLimit)
    @usableFromInline var position: Int = 0
    @usableFromInline var count: Int = 0
    private let fields: [TupleField]

    init(_ batches: RowBatches, fields: [TupleField]) {
        self.batches = batches
        borrowedBatches = .passUnretained(batches)
        self.fields = fields
    }

    deinit {
        (tuples + position).deinitialize(count: count - position)
        tuples.deallocate()
    }

    @inlinable @inline(__always)
    func next() -> Tuple? {
        guard position < count && borrowedBatches._withUnsafeGuaranteedRef({ $0.isCurrent }) || readBatch() else {
            return nil
        }
        defer { position &+= 1 }
        return (tuples + position).move()
    }

    /// - Returns: Whether there was one.
    @usableFromInline
    func readBatch() -> Bool {
        (tuples + position).deinitialize(count: count - position)
        count = 0
        batches.advance(by: exchange(&position, with: 0)) { rows, binding in
            for field in fields {
                field.fill(
                    StridedMemory(
                        first: UnsafeMutableRawPointer(tuples) + field.offset, stride: MemoryLayout<Tuple>.stride),
                    rows, binding)
            }
            count = rows.count
        }
        return count > 0
    }
}
