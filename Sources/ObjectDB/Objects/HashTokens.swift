import ObjectDBCore

/// The hashes of one file's keyless objects that were hashed before they were added, and so cannot hash by their row.
///
/// A token is forgotten once its object is gone, no frozen Realm can have the object, and no instance that has hashed
/// by it is alive. Accessors that are left then all hash by their row, and none of them has ever done otherwise.
struct HashTokens {
    private struct Entry {
        let token: Int
        /// How many instances have hashed by the token, and are alive.
        var holderCount: Int = 1
        /// The object is in no version up to this one.
        let addedAfter: UInt64
        /// Nor is it in any after this one.
        var goneAfter: UInt64 = .max
    }

    /// The tokens of one table.
    private struct Group {
        var entries: [RowKey: Entry] = [:]
        /// The table's number of rows at the last sweep.
        var rowCount: Int = 0
        /// How many tokens were added since then.
        var addedCount: Int = 0

        /// Whether enough objects have come or gone to pay for looking at each entry.
        func isWorthSweeping(_ table: Table) -> Bool {
            let goneCount = max(0, rowCount + addedCount - table.count)
            return addedCount + goneCount >= max(HashTokens.sweepThreshold, entries.count / 2)
        }
    }

    private static let sweepThreshold: Int = 64

    private var groups: [SchemaID: Group] = [:]

    var count: Int { groups.values.reduce(0) { $0 + $1.entries.count } }

    subscript(row: RowID) -> Int? { groups[row.table]?.entries[row.key]?.token }

    /// Gives a new row a token, which the instance that was added holds.
    mutating func add(_ token: Int, for row: RowID, after version: UInt64) {
        groups[row.table, default: Group()].entries[row.key] = Entry(token: token, addedAfter: version)
        groups[row.table]?.addedCount += 1
    }

    mutating func changeHolderCount(of row: RowID, by change: Int) {
        groups[row.table]?.entries[row.key]?.holderCount += change
    }

    /// The tables whose tokens are due for a sweep.
    func tablesToSweep(in session: Session) -> [SchemaID] {
        groups.compactMap { id, group in session.table(id).map(group.isWorthSweeping) == true ? id : nil }
    }

    /// Forgets the tokens that no one can need again.
    /// - Parameter table: As a write that has just begun on `version` reads it, so that what it lacks is gone for good.
    mutating func sweep(_ table: Table, at version: UInt64, frozenVersions: [UInt64]) {
        guard var group = groups.removeValue(forKey: table.id) else { return }
        // In row order, each chunk is read once.
        for row in group.entries.keys.sorted() where !table.contains(row) {
            guard var entry = group.entries[row] else { continue }
            entry.goneAfter = min(entry.goneAfter, version)
            let isFrozen = frozenVersions.contains { $0 > entry.addedAfter && $0 <= entry.goneAfter }
            group.entries[row] = entry.holderCount > 0 || isFrozen ? entry : nil
        }
        (group.rowCount, group.addedCount) = (table.count, 0)
        groups[table.id] = group
    }
}

extension RealmInstance {
    /// Call when an outermost write has begun, and has changed nothing yet.
    func sweepHashTokens() {
        guard session.isWriting, session.writeError == nil else { return }
        for id in file.hashTokens.withLock({ $0.tablesToSweep(in: session) }) {
            guard let table = session.table(id) else { continue }
            let frozenVersions = file.instances.keys.compactMap(\.confinement.frozenVersion)
            file.hashTokens.withLock { $0.sweep(table, at: session.version, frozenVersions: frozenVersions) }
        }
    }
}
