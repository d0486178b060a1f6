/// Something that keeps part of a write in memory for a while.
protocol BufferedChanges: AnyObject {
    var flushOrder: WriteBuffer.Order { get }
    /// The memory of changes that cost less to write the more of them are written at once, or zero.
    var deferrableSize: Int { get }
    /// Whether those should wait even if the buffer is full, because they are so few for what writing them costs.
    var wouldFlushTooEarly: Bool { get }
    /// Writes the changes to the store. The buffer then takes them away.
    func flush()
}

extension BufferedChanges {
    var deferrableSize: Int { 0 }

    var wouldFlushTooEarly: Bool { false }
}

/// The changes of a write that have not been stored yet, and roughly how much memory they take.
final class WriteBuffer {
    /// Collections go first, because writing one changes a chunk. Within a stage, ids give key order.
    enum Order: Comparable {
        case collections(SchemaID)
        case chunks(SchemaID)
        case index(SchemaID)
        case counters(SchemaID)
    }

    private typealias Part = (owner: any BufferedChanges, reset: () -> Void)

    private static let budget: Int = 32 << 20

    private var parts: [Part] = []
    var size: Int = 0
    /// How much of the budget deferrable changes may keep through a flush.
    var deferralBudget: Int = 12 << 20

    var isOverBudget: Bool { size > Self.budget }

    /// Gives `owner` a place for its changes, as a ``Lifetime`` does, until they are flushed or discarded.
    @inline(__always)
    func hold<Owner: BufferedChanges, Changes>(
        _ changes: Changes, in owner: Owner, at property: ReferenceWritableKeyPath<Owner, Changes?>
    ) {
        owner[keyPath: property] = changes
        parts.append((owner, { owner[keyPath: property] = nil }))
    }

    /// - Parameter isSound: Says whether the store still takes changes. Those that it refuses stay here.
    func flush(while isSound: () -> Bool) {
        while !parts.isEmpty {
            var batch = exchange(&parts, with: []).sorted { $0.owner.flushOrder < $1.owner.flushOrder }[...]
            while let part = batch.first {
                part.owner.flush()
                guard isSound() else {
                    parts += batch
                    return
                }
                batch.removeFirst().reset()
            }
        }
        size = 0
    }

    /// Flushes, but leaves deferrable changes where they are while they are within their budget, or too few.
    func makeRoom(while isSound: () -> Bool) {
        let areWithinBudget = parts.reduce(0) { $0 + $1.owner.deferrableSize } <= deferralBudget
        let split = parts.partition { $0.owner.deferrableSize > 0 && (areWithinBudget || $0.owner.wouldFlushTooEarly) }
        let deferred = Array(parts[split...])
        parts.removeLast(deferred.count)
        flush(while: isSound)
        parts += deferred
        size = min(deferred.reduce(0) { $0 + $1.owner.deferrableSize }, deferralBudget)
    }

    func discard() {
        for part in exchange(&parts, with: []) { part.reset() }
        size = 0
    }
}
