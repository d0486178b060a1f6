internal import CLMDB
import Foundation

/// A read of one version of the file, or the write that makes the next. Releasing it ends it.
///
/// The bytes that it returns last until it ends or, in a write, until its next change.
///
/// `@unchecked Sendable`: LMDB lets any one thread at a time use a transaction, and `lock` sees to that for reads,
/// which frozen copies share. A write has one user at a time, and must end on the thread that began it.
package final class Transaction: @unchecked Sendable {
    package typealias Entry = (key: Bytes, value: Bytes)

    /// Every value ends with a checksum of its key and contents. Reads skip it; it is for checking the file.
    private static let checksumSize: Int = 4

    /// The commit that this reads, or that it will become.
    package let version: UInt64
    /// Whoever closes the environment, which must not happen while this lasts.
    var owner: AnyObject?
    let environment: Environment
    private let isWrite: Bool
    let lock: NSLock = NSLock()
    private(set) var handle: OpaquePointer?
    private var growth: GrowthEstimate?
    /// Whether LMDB has been given a change. Without one, a commit makes no version.
    private var isDirty: Bool = false
    /// The changes made since the write came close to running out of room, if it has.
    ///
    /// LMDB cannot even read from a write once a change has failed. So such a write stops passing changes on: the
    /// program's code still sees all of them, and a failure comes at the commit.
    private var held: Overlay?

    init(_ handle: OpaquePointer, of environment: Environment, isWrite: Bool = false) {
        self.handle = handle
        self.environment = environment
        self.isWrite = isWrite
        version = UInt64(mdb_txn_id(handle))
        if isWrite { growth = GrowthEstimate(of: environment) }
    }

    deinit {
        abort()
    }

    /// The commit that a write is made on top of.
    var baseVersion: UInt64 { version - 1 }

    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes? {
        if let change = held?.change(at: key, in: keyspace) { return change.value }
        var key = MDB_val(key)
        var value = MDB_val()
        lock.lock()
        let code = mdb_get(handle, environment.keyspaces[keyspace.rawValue], &key, &value)
        lock.unlock()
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

    static func checksum(of value: Bytes, at key: Bytes) -> UInt32 {
        UInt32(truncatingIfNeeded: value.digest(seed: key.digest(seed: 0)) >> 32)
    }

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
                return try store(value, at: key, in: keyspace)
            }
            held = Overlay()
        }
        held?.record(Overlay.Change(key: key, value: value), in: keyspace)
    }

    private func store(_ value: Bytes?, at key: Bytes, in keyspace: Keyspace, flags: Int32 = 0) throws(DatabaseError) {
        var storedKey = MDB_val(key)
        let database = environment.keyspaces[keyspace.rawValue]
        guard let value else {
            if try found(mdb_del(handle, database, &storedKey, nil), "write to") { isDirty = true }
            return
        }
        isDirty = true
        var room = MDB_val(mv_size: value.count + Self.checksumSize, mv_data: nil)
        _ = try found(mdb_put(handle, database, &storedKey, &room, UInt32(MDB_RESERVE | flags)), "write to")
        UnsafeMutableRawBufferPointer(start: room.mv_data, count: value.count).copyMemory(from: value)
        room.mv_data.storeBytes(of: Self.checksum(of: value, at: key), toByteOffset: value.count, as: UInt32.self)
    }

    /// Passes the held changes on to LMDB, or ends the write and throws.
    private func storeHeldChanges() throws(DatabaseError) {
        do {
            try held.take()?.forEachChange { change, keyspace throws(DatabaseError) in
                try store(change.value, at: change.key, in: keyspace)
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
        var cursor: OpaquePointer?
        var key = MDB_val(target)
        var value = MDB_val()
        lock.lock()
        var code = mdb_cursor_open(handle, environment.keyspaces[keyspace.rawValue], &cursor)
        if code == 0 {
            code = mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE)
            if steppingBack, code == 0 || code == MDB_NOTFOUND {
                code = mdb_cursor_get(cursor, &key, &value, code == 0 ? MDB_PREV : MDB_LAST)
            }
            mdb_cursor_close(cursor)
        }
        lock.unlock()
        return try found(code, "read") ? (Bytes(start: key.mv_data, count: key.mv_size), contents(of: value)) : nil
    }

    private func contents(of value: MDB_val) throws(DatabaseError) -> Bytes {
        guard value.mv_size >= Self.checksumSize else { throw damage("a value has no checksum") }
        return Bytes(start: value.mv_data, count: value.mv_size - Self.checksumSize)
    }

    func damage(_ fault: String) -> DatabaseError { .damaged(fault, path: environment.path) }

    func found(_ code: Int32, _ action: String) throws(DatabaseError) -> Bool {
        guard code == 0 || code == MDB_NOTFOUND else {
            throw DatabaseError(code: code, action: action, path: environment.path)
        }
        return code == 0
    }
}

extension MDB_val {
    fileprivate init(_ bytes: Bytes) {
        self.init(mv_size: bytes.count, mv_data: UnsafeMutableRawPointer(mutating: bytes.baseAddress))
    }
}
