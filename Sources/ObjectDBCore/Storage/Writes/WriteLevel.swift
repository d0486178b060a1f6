/// What belongs to one write alone, and not to those that it is nested in. Rolling that write back drops it.
final class WriteLevel {
    typealias Link = (column: Column, target: RowID)

    /// Nil for the outermost write, which LMDB undoes.
    let undoLog: UndoLog?
    /// The store's `changeStamp` when the write began.
    let startStamp: UInt64
    let changes: ChangeRecorder = ChangeRecorder()
    /// Whether any key has been changed.
    var isDirty: Bool = false
    /// The first error in the data, which makes the commit fail.
    var deferredError: DatabaseError?
    /// Links with a deny rule whose owners have been deleted.
    var deniedDeletions: [Link] = []
    /// Embedded objects that their owners have let go of. Nil unless their deletion is being put off.
    var disowned: [Link]?
    /// For each table whose rows have come or gone, a row key that none of this write's is below.
    var firstKeys: [SchemaID: (counters: RowCounters, key: RowKey)] = [:]
    var hidden: HiddenChanges

    init(undoLog: UndoLog?, startStamp: UInt64) {
        self.undoLog = undoLog
        self.startStamp = startStamp
        hidden = HiddenChanges(start: startStamp)
    }

    /// Takes over a write that was nested in this one, and has been committed. It costs what that one changed.
    func absorb(_ inner: WriteLevel) {
        if let log = inner.undoLog { undoLog?.absorb(log) }
        changes.absorb(inner.changes)
        isDirty = isDirty || inner.isDirty
        deniedDeletions += inner.deniedDeletions
        firstKeys.merge(inner.firstKeys) { earlier, _ in earlier }
        hidden.absorb(inner.hidden)
    }
}
