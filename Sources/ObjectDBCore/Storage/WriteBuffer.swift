/// Something that holds part of a write in memory.
protocol BufferedChanges: AnyObject {
    var flushOrder: WriteBuffer.Order { get }
    /// Writes the changes to the store and lets go of them.
    func flush()
    func discard()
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
            let batch: [any BufferedChanges] = holders.sorted { $0.flushOrder < $1.flushOrder }
            holders.removeAll()
            for holder in batch { holder.flush() }
        }
        size = 0
    }

    func discard() {
        for holder in holders { holder.discard() }
        holders.removeAll()
        size = 0
    }
}
