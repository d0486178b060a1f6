internal import CLMDB

/// A read of one version of the file, or the write that makes the next. Releasing it ends it.
///
/// The bytes that it returns last until it ends or, in a write, until its next change.
///
/// Everything that it returns has been verified, and so has an absence. It throws at damage.
///
/// `@unchecked Sendable`: a read, which frozen copies share, does not change and makes no call to LMDB until it ends. A
/// write has one user at a time, and must end on the thread that began it.
package final class Transaction: @unchecked Sendable {
    package typealias Entry = (key: Bytes, value: Bytes)

    /// The commit that this reads, or that it will become.
    package let version: UInt64
    /// Whoever closes the environment, which must not happen while this lasts.
    var owner: AnyObject?
    let environment: Environment
    private let isWrite: Bool
    /// Those of the version that this reads or, for a write, is made on.
    let pages: VersionPages
    private var handle: OpaquePointer?
    private var growth: GrowthEstimate?
    /// Whether LMDB has been given a change. Without one, a commit makes no version.
    private var isDirty: Bool { changedKeyspaces != 0 }
    /// A bit for each keyspace that differs from `pages`.
    private var changedKeyspaces: Int = 0
    /// The changes made since the write came close to running out of room, if it has.
    ///
    /// LMDB cannot even read from a write once a change has failed. So such a write stops passing changes on: the
    /// program's code still sees all of them, and a failure comes at the commit.
    private var held: Overlay?

    /// Takes over a transaction that has changed nothing. If this throws, the caller still has to end it.
    init(_ handle: OpaquePointer, of environment: Environment, isWrite: Bool = false) throws(DatabaseError) {
        version = UInt64(mdb_txn_id(handle))
        pages = try environment.pages(of: isWrite ? version - 1 : version, in: handle)
        self.handle = handle
        self.environment = environment
        self.isWrite = isWrite
        if isWrite { growth = GrowthEstimate(of: environment) }
    }

    deinit {
        abort()
    }

    /// The commit that a write is made on top of.
    var baseVersion: UInt64 { version - 1 }

    /// The bytes of a keyspace's pages in a write: as it is now, and as it began.
    func sizes(of keyspace: Keyspace) -> (now: Int, before: Int) {
        var status = MDB_stat()
        mdb_stat(handle, environment.keyspaces[keyspace.rawValue], &status)
        let count = status.ms_branch_pages + status.ms_leaf_pages + status.ms_overflow_pages
        return (count * pages.pageSize, Int(clamping: pages.record(of: keyspace).record.pageCount) * pages.pageSize)
    }

    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes? {
        if let change = held?.change(at: key, in: keyspace) { return change.value }
        // What LMDB finds in a write is either ours or a copy of what this verifies.
        let stored = try tree(of: keyspace).get(key)
        guard hasChanged(keyspace) else { return stored }
        var key = MDB_val(key)
        var value = MDB_val()
        let code = mdb_get(handle, environment.keyspaces[keyspace.rawValue], &key, &value)
        return try found(code, "read") ? contents(of: value) : nil
    }

    /// The first entry whose key is `key` or greater.
    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Entry? {
        try seek(key, in: keyspace, steppingBack: false)
    }

    /// The last entry whose key is less than `key`.
    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Entry? {
        try seek(key, in: keyspace, steppingBack: true)
    }

    /// Neither `key` nor `value` may be bytes that this transaction returned.
    func put(_ value: Bytes, at key: Bytes, in keyspace: Keyspace) throws(DatabaseError) {
        try change(key, to: value, in: keyspace)
    }

    /// Adds an entry whose key is greater than all others, and fills pages as it goes. It is for making copies.
    func append(_ value: Bytes, at key: Bytes, in keyspace: Keyspace) throws(DatabaseError) {
        try store(value, at: key, in: keyspace, flags: MDB_APPEND)
    }

    /// Makes the write durable. It is over afterwards, even if this throws.
    /// - Returns: The version that it made, or nil if it changed nothing. The next writer then takes that number.
    @discardableResult
    func commit() throws(DatabaseError) -> UInt64? {
        try storeHeldChanges()
        _ = try found(end(committing: true), "write to")
        return isDirty ? version : nil
    }

    func abort() {
        _ = end(committing: false)
    }

    /// A keyspace as it is in `pages`, without the changes of a write.
    func tree(of keyspace: Keyspace) -> PageTree { PageTree(of: keyspace, in: pages) }

    private func hasChanged(_ keyspace: Keyspace) -> Bool { changedKeyspaces & 1 << keyspace.rawValue != 0 }

    private func end(committing: Bool) -> Int32 {
        guard let handle = handle.take() else { return 0 }
        guard isWrite else {
            environment.readerTable.end(handle)
            return 0
        }
        return environment.endWrite(handle, committing: committing)
    }

    /// Stores a value, or with nil deletes it.
    func change(_ key: Bytes, to value: Bytes?, in keyspace: Keyspace) throws(DatabaseError) {
        if held == nil {
            if growth?.admits(changeOf: key.count + (value?.count ?? 0)) != false {
                return try storeFillingPages(value, at: key, in: keyspace)
            }
            held = Overlay()
        }
        held?.record(Overlay.Change(key: key, value: value), in: keyspace)
    }

    /// Stores a value so that a run of new ones in ascending order leaves full pages behind it.
    ///
    /// When a value does not fit at the end of a page, LMDB moves the one before it to the new page too. With only two
    /// or three to a page, that wastes a third to a half of the file. So an empty value is put there to be moved instead.
    private func storeFillingPages(_ value: Bytes?, at key: Bytes, in keyspace: Keyspace) throws(DatabaseError) {
        // A page with a smaller value on it would count as too empty, and take its neighbour's last one after all.
        guard let size = value?.count, (pages.pageSize / 4..<pages.pageSize / 2).contains(size), let last = key.last,
            try tree(of: keyspace).get(key) == nil
        else { return try store(value, at: key, in: keyspace) }
        var justBefore = ByteBuffer()
        defer { justBefore.truncate() }
        justBefore.append(key.first(key.count - 1))
        if last > 0 { justBefore.append(raw: (last - 1, UInt8.max)) }
        let isFree = try get(justBefore.bytes, in: keyspace) == nil
        if isFree { try store(key.first(0), at: justBefore.bytes, in: keyspace) }
        try store(value, at: key, in: keyspace)
        if isFree { try store(nil, at: justBefore.bytes, in: keyspace) }
    }

    private func store(_ value: Bytes?, at key: Bytes, in keyspace: Keyspace, flags: Int32 = 0) throws(DatabaseError) {
        var storedKey = MDB_val(key)
        let database = environment.keyspaces[keyspace.rawValue]
        let tree = tree(of: keyspace)
        _ = try tree.get(key)
        guard let value else {
            try tree.verifySiblings(of: key)
            if try found(mdb_del(handle, database, &storedKey, nil), "write to") {
                changedKeyspaces |= 1 << keyspace.rawValue
            }
            return
        }
        changedKeyspaces |= 1 << keyspace.rawValue
        var room = MDB_val(mv_size: value.count + ValueChecksum.size, mv_data: nil)
        _ = try found(mdb_put(handle, database, &storedKey, &room, UInt32(MDB_RESERVE | flags)), "write to")
        UnsafeMutableRawBufferPointer(start: room.mv_data, count: value.count).copyMemory(from: value)
        room.mv_data.storeBytes(of: ValueChecksum.of(value, at: key), toByteOffset: value.count, as: UInt32.self)
    }

    /// Passes the held changes on to LMDB, or ends the write and throws.
    private func storeHeldChanges() throws(DatabaseError) {
        do {
            try held.take()?.forEachChange { change, keyspace throws(DatabaseError) in
                try storeFillingPages(change.value, at: change.key, in: keyspace)
            }
        } catch {
            abort()
            throw error
        }
    }

    private func seek(_ target: Bytes, in keyspace: Keyspace, steppingBack: Bool) throws(DatabaseError) -> Entry? {
        guard let held else { return try seekStored(target, in: keyspace, steppingBack: steppingBack) }
        return try held.seek(target, in: keyspace, steppingBack: steppingBack) { key throws(DatabaseError) in
            try seekStored(key, in: keyspace, steppingBack: steppingBack)
        }
    }

    private func seekStored(_ target: Bytes, in keyspace: Keyspace, steppingBack: Bool) throws(DatabaseError) -> Entry?
    {
        let tree = tree(of: keyspace)
        let neighbours = try tree.entries(around: target)
        let stored = steppingBack ? neighbours.before : neighbours.atOrAfter
        guard hasChanged(keyspace) else { return stored }
        var cursor: OpaquePointer?
        var key = MDB_val(target)
        var value = MDB_val()
        var code = mdb_cursor_open(handle, environment.keyspaces[keyspace.rawValue], &cursor)
        if code == 0 {
            code = mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE)
            if steppingBack, code == 0 || code == MDB_NOTFOUND {
                code = mdb_cursor_get(cursor, &key, &value, code == 0 ? MDB_PREV : MDB_LAST)
            }
            mdb_cursor_close(cursor)
        }
        guard try found(code, "read") else { return nil }
        let foundKey = Bytes(start: key.mv_data, count: key.mv_size)
        // Past the entries that the write has deleted, LMDB may have come to one that is yet to be verified.
        if stored?.key.compare(foundKey) != 0 { _ = try tree.get(foundKey) }
        return (foundKey, contents(of: value))
    }

    private func contents(of value: MDB_val) -> Bytes {
        ValueChecksum.removed(from: Bytes(start: value.mv_data, count: value.mv_size))
    }

    func damage(_ fault: String) -> DatabaseError { .damaged(fault, path: environment.path) }

    private func found(_ code: Int32, _ action: String) throws(DatabaseError) -> Bool {
        guard code == 0 || code == MDB_NOTFOUND else {
            throw DatabaseError(code: code, action: action, path: environment.path)
        }
        return code == 0
    }
}

extension MDB_val {
    init(_ bytes: Bytes) {
        self.init(mv_size: bytes.count, mv_data: UnsafeMutableRawPointer(mutating: bytes.baseAddress))
    }
}
