import ObjectDBCore

/// The rows that a collection of objects had when this was made, a batch at a time.
@usableFromInline
final class RowBatches {
    static var sizeLimit: Int { 256 }

    private let collection: ManagedCollection
    /// The collection keeps it alive.
    private let store: Unmanaged<Store>
    private let epoch: Int
    private let firstStamp: UInt64
    private var members: Matches.Iterator
    private var rows: [RowKey] = []
    /// The store's `changeStamp` when `rows` were read.
    private var stamp: UInt64

    init(of collection: ManagedCollection) {
        let session = collection.realm.session
        self.collection = collection
        store = .passUnretained(session.store)
        (members, epoch, firstStamp) = collection.read {
            (collection.matches.makeIterator(), session.rollbackCount, session.changeStamp)
        }
        stamp = firstStamp
    }

    /// Whether the values that were read for the batch are still right.
    @usableFromInline
    var isCurrent: Bool { store._withUnsafeGuaranteedRef { $0.changeStamp } == stamp }

    /// Passes `read` the next batch, which is empty if there are no more rows.
    /// - Parameter used: How many rows of the last batch are done with. The others are read again.
    func advance(by used: Int, _ read: ([RowKey], ClassBinding) -> Void) {
        let realm = collection.realm
        realm.access(collection.subject) {
            collection.checkThatIterationCanGoOn(since: epoch)
            guard let storedClass = collection.selection.elementClass else { return }
            let table = storedClass.table
            // A loop that keeps changing the Realm gets short batches, since each change wastes the rest of one.
            let size = min(2 * used + 1, Self.sizeLimit)
            stamp = realm.session.changeStamp
            rows.removeFirst(used)
            members.fill(&rows, upTo: size)
            while stamp != firstStamp, !rows.prefix(size).allSatisfy({ table.contains($0, since: epoch) }) {
                rows.removeAll { !table.contains($0, since: epoch) }
                members.fill(&rows, upTo: size)
            }
            read(
                rows.count > size ? Array(rows[..<size]) : rows,
                realm.binding(for: storedClass, dynamic: collection.isDynamic))
        }
    }
}
