import Dispatch

/// The writes that will share one flush, and so one version.
struct Batch {
    private struct Member {
        let commit: PendingCommit
        let hasChanges: Bool
        let followsOthers: Bool
    }

    /// What the members have changed.
    enum Contents {
        case drafts(Overlay)
        /// One write has taken LMDB's own.
        case claimed
    }

    private static let sizeLimit: Int = 4 << 20

    private(set) var contents: Contents = .drafts(Overlay())
    /// Why none of it can be stored, if that is known already.
    var failure: DatabaseError?
    /// When it is flushed at the latest. Nil until the first turn is over.
    var deadline: DispatchTime?
    /// Whether it takes no more members.
    var isClosed: Bool = false
    /// Whether its last member has agreed to wait for more until the deadline.
    var lingers: Bool = false
    private var members: [Member] = []
    /// For the journal. Nil if the changes cannot be told.
    private var changes: ChangeSet? = ChangeSet()

    var hasMembers: Bool { !members.isEmpty }

    /// The changes that the next write would begin on.
    var drafts: Overlay? {
        if case .drafts(let overlay) = contents, !overlay.isEmpty { overlay } else { nil }
    }

    mutating func claim() {
        contents = .claimed
        isClosed = true
    }

    /// - Parameter end: Nil for a write that changed nothing, and only waits for what it has seen.
    mutating func add(_ commit: PendingCommit, with end: WriteTurn.Changes?, followsOthers: Bool) {
        members.append(Member(commit: commit, hasChanges: end != nil, followsOthers: followsOthers))
        guard let end else { return }
        if let record = end.record { changes?.append(record) } else { changes = nil }
        guard case .drafts(let overlay) = contents else { return }
        end.draft?.forEachChange { overlay.record($0, in: $1) }
        if overlay.size > Self.sizeLimit { isClosed = true }
    }

    /// Ends `writer`, with the members' changes in it.
    /// - Returns: The version that they made, if they changed anything.
    func flush(through writer: Transaction?, of database: Database) -> Result<UInt64?, DatabaseError> {
        defer { writer?.abort() }
        if let failure { return .failure(failure) }
        guard let writer, members.contains(where: \.hasChanges) else { return .success(nil) }
        return Result { () throws(DatabaseError) in
            try drafts?.forEachChange { change, keyspace throws(DatabaseError) in
                try writer.change(change.key, to: change.value, in: keyspace)
            }
            return try database.commit(writer, recording: changes)
        }
    }

    /// Tells the members, in order, how their flush went.
    func resolve(_ outcome: Result<UInt64?, DatabaseError>) {
        let writers = members.count(where: \.hasChanges)
        for member in members {
            let isShared = writers > 1 || member.followsOthers
            member.commit.resolve(
                outcome.map { version in
                    member.hasChanges ? version.map { Commit(version: $0, isShared: isShared) } : nil
                })
        }
    }
}
