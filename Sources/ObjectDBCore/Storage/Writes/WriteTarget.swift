/// A turn to write that shares its flush with others.
protocol SharedTurn: AnyObject {
    /// The changes of the writes before this one that are not on disk yet, if there are any.
    var earlierChanges: Overlay? { get }

    /// Waits until those are on disk, and takes LMDB's write for this turn alone.
    /// - Returns: That write, and a read of the version that it is made on.
    func claimFile() throws(DatabaseError) -> (writer: Transaction, base: Transaction)

    /// Shows that the write is still at work.
    func noteProgress()
}

/// Where the changes of a write go.
enum WriteTarget {
    /// Into LMDB's own write.
    case file(Transaction)
    /// Into memory. The flush takes them from there, so it need not wait for a write that is still open.
    case draft(LayeredValues, turn: any SharedTurn)
    /// Into memory, and no further. The write holds no lock, and is there only to be read.
    case scratch(LayeredValues)
    /// Nowhere, since a change has failed or the write could not begin.
    case failed(DatabaseError)

    /// A draft on top of the version that `base` reads.
    init(sharing turn: any SharedTurn, base: Transaction) {
        let below: any KeyValues = turn.earlierChanges.map { LayeredValues($0, over: base) } ?? base
        self = .draft(LayeredValues(Overlay(), over: below), turn: turn)
    }
}
