/// Something that keeps part of a write in memory for a while.
protocol BufferedChanges: AnyObject {
    var flushOrder: WriteBuffer.Order { get }
    /// The memory of changes that cost less to write the more of them are written at once, or zero.
    var deferrableSize: Int { get }
    /// Writes the changes to the store. The buffer then takes them away.
    func flush()
}

extension BufferedChanges {
    var deferrableSize: Int { 0 }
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

    /// Flushes, but leaves deferrable changes where they are while they take at most three quarters of the budget.
    func makeRoom(while isSound: () -> Bool) {
        let deferred = parts.filter { $0.owner.deferrableSize > 0 }
        let deferredSize = deferred.reduce(0) { $0 + $1.owner.deferrableSize }
        guard deferredSize <= Self.budget / 4 * 3 else { return flush(while: isSound) }
        parts.removeAll { $0.owner.deferrableSize > 0 }
        flush(while: isSound)
        parts += deferred
        size = deferredSize
    }

    func discard() {
        for part in exchange(&parts, with: []) { part.reset() }
        size = 0
    }
}
