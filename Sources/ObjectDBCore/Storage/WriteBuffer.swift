/// Something that holds part of a write in memory.
protocol BufferedChanges: AnyObject {
    var flushOrder: WriteBuffer.Order { get }
    /// The memory of changes that cost less to write the more of them are written at once, or zero.
    var deferrableSize: Int { get }
    /// Writes the changes to the store and lets go of them.
    func flush()
    func discard()
}

extension BufferedChanges {
    var deferrableSize: Int { 0 }
}

/// Keeps track of who holds unwritten changes, and of roughly how much memory they take.
final class WriteBuffer {
    /// Collections go first, because writing one changes a chunk. Within a stage, ids give key order.
    enum Order: Comparable {
        case collections(SchemaID)
        case chunks(SchemaID)
        case index(SchemaID)
        case counters(SchemaID)
    }

    private static let budget: Int = 32 << 20

    private var holders: [any BufferedChanges] = []
    var size: Int = 0

    var isOverBudget: Bool { size > Self.budget }

    /// Call when `holder` takes its first change since it was last flushed or discarded.
    func enlist(_ holder: any BufferedChanges) {
        holders.append(holder)
    }

    func flush() {
        while !holders.isEmpty {
            let batch = holders.sorted { $0.flushOrder < $1.flushOrder }
            holders.removeAll()
            for holder in batch { holder.flush() }
        }
        size = 0
    }

    /// Flushes, but leaves deferrable changes where they are while they take at most three quarters of the budget.
    func makeRoom() {
        let deferred = holders.filter { $0.deferrableSize > 0 }
        let deferredSize = deferred.reduce(0) { $0 + $1.deferrableSize }
        guard deferredSize <= Self.budget / 4 * 3 else { return flush() }
        holders.removeAll { $0.deferrableSize > 0 }
        flush()
        (holders, size) = (deferred, deferredSize)
    }

    func discard() {
        for holder in holders { holder.discard() }
        holders.removeAll()
        size = 0
    }
}
