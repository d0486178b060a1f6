/// Follows the writes of a session, to tell observers of them.
protocol WriteListener: AnyObject {
    /// Whether anyone follows results or objects, and so has to be told of each version before a write changes it.
    var hasObservers: Bool { get }
    /// Whether the next commit is to be kept from some of them.
    var hidesCommit: Bool { get }

    /// Takes in the changes up to the version that the session reads.
    func update()
    /// Called when a write that is to be hidden is complete, and has yet to be made durable.
    /// - Parameter changes: Nil if they are not known.
    func willCommit(_ changes: ChangeSet?)
    /// - Parameter version: The version that the write made, or nil if it made none.
    func didEndWrite(making version: UInt64?)
}

/// One reader's view of a database: a fixed version until it is told to move, and perhaps an open write.
///
/// A session and everything obtained from it must be used by one thread at a time.
package final class Session {
    typealias EndedWrite = (write: WriteTransaction, commit: PendingCommit)

    enum State {
        case reading(Snapshot)
        /// The turn is nil for a write that could not begin. Earlier writes of the session may share its flush.
        case writing(WriteTransaction, WriteTurn?, earlier: [EndedWrite])
        /// Writes are on their way to the disk, and nothing may be read outside a write until that is over.
        case flushing(EndedWrite, earlier: [EndedWrite])
        /// The version has been let go of, and nothing may be read until ``Session/resume()``.
        case suspended(Snapshot)
    }

    package let database: Database
    package let catalog: Catalog
    package let store: Store
    /// A write does not begin while the file has to keep more versions than this.
    package var activeVersionLimit: UInt64?
    /// Set while anything is observed. It keeps the session alive.
    weak var listener: (any WriteListener)?

    var state: State {
        didSet {
            switch state {
            case .reading(let snapshot): store.use(snapshot, write: nil, caches: snapshot.caches, isSuspended: false)
            case .writing(let write, _, _):
                store.use(write.base, write: write, caches: write.caches, isSuspended: false)
            case .flushing(let last, _):
                store.use(last.write.base, write: nil, caches: last.write.caches, isSuspended: true)
            case .suspended(let snapshot): store.use(snapshot, write: nil, caches: snapshot.caches, isSuspended: true)
            }
        }
    }

    init(database: Database, snapshot: Snapshot, layout: SchemaLayout) {
        self.database = database
        state = .reading(snapshot)
        store = Store(snapshot: snapshot, encoding: database.encoding)
        catalog = Catalog(layout, store: store, file: database.uuid)
    }

    /// Starts on the newest version.
    /// - Parameter earlier: The layout of another session on the file, whose model this one is to use. It throws if
    ///   the file no longer fits that.
    package convenience init(database: Database, like earlier: SchemaLayout? = nil) throws(DatabaseError) {
        let reader = try database.beginRead()
        let layout = try database.layout(of: reader, after: earlier)
        self.init(database: database, snapshot: Snapshot(reader), layout: layout)
    }

    /// Starts on the newest version with a layout that is known to fit it, at a cost that is the same for any schema.
    /// - Returns: Nil if the schema has changed since.
    package static func reusing(_ layout: SchemaLayout, on database: Database) -> Session? {
        guard let session = try? Session(database: database, like: layout), session.catalog.layout === layout else {
            return nil
        }
        return session
    }

    deinit {
        rollBackAll()
        database.rebaser.remove(store.hold)
    }

    /// The number of the commit being read. In a write, the one that it began on.
    package var version: UInt64 { store.version }

    package var isBehind: Bool { database.latestVersion > version }

    /// Whether nothing may be read until ``resume()``.
    package var isSuspended: Bool { store.isSuspended }

    /// Another session on this one's version, with the same LMDB reader. It does not see an open write.
    package func frozenCopy() -> Session {
        let layout = store.write?.baseLayout ?? catalog.layout
        return Session(database: database, snapshot: Snapshot(sharing: store.snapshot), layout: layout)
    }

    /// Another session on this one's data, in a write that takes no lock and can only be dropped.
    ///
    /// It lets queries see changes that are not to be stored yet. It keeps the pages that it began on from being
    /// reused, and it must be dropped before an open write of this session changes anything.
    package func scratchCopy() -> Session {
        store.write?.flush()
        let copy = Session(database: database, snapshot: Snapshot(sharing: store.snapshot), layout: catalog.layout)
        let changes = LayeredValues(Overlay(), over: store.current)
        copy.state = .writing(WriteTransaction(.scratch(changes), in: copy.catalog), nil, earlier: [])
        return copy
    }

    // MARK: Moving between versions

    /// Moves to the newest version, outside a write. It throws, and stays, if that no longer fits the model.
    /// - Returns: Whether there was a newer one.
    @discardableResult
    package func refresh() throws(DatabaseError) -> Bool {
        guard case .reading = state, isBehind else { return false }
        let before = version
        try moveToNewestVersion()
        return version != before
    }

    /// Rolls back any write, lets go of the version and invalidates the rows that were read, which suspends the session.
    package func release() {
        rollBackAll()
        finishPendingCommit()
        state = .suspended(Snapshot(releasing: version))
        store.beginEpoch(keepingRows: false)
    }

    /// Lets go of the version, but keeps what is cached, in case it is still the newest when the session resumes.
    package func pause() {
        guard case .reading(let snapshot) = state else { return }
        state = .suspended(Snapshot(releasing: snapshot.version, caches: snapshot.caches))
    }

    /// Ends a suspension: waits for the flush, or starts on the newest version.
    ///
    /// It throws if that does not fit the model.
    package func resume() throws(DatabaseError) {
        finishPendingCommit()
        if case .suspended = state { try moveToNewestVersion() }
    }

    func moveToNewestVersion() throws(DatabaseError) {
        try moveToNewestVersion(keeping: store.caches, for: version)
    }

    /// - Parameter caches: What has been decoded from `version`. It is handed on only if that is still the newest.
    func moveToNewestVersion(keeping caches: Lifetime, for version: UInt64?) throws(DatabaseError) {
        database.interleave()
        let reader = try database.beginRead()
        database.interleave()
        guard reader.version != version else {
            state = .reading(Snapshot(reader, caches: caches))
            return
        }
        let layout = try database.layout(of: reader, after: catalog.layout)
        state = .reading(Snapshot(reader))
        catalog.adopt(layout)
    }
}
