import Foundation

/// What a version is read from: its own pages, or those of a later version and its own values where the two differ.
struct Footing {
    let reader: Transaction
    let oldValues: OldValues?
    let source: any KeyValues

    init(_ reader: Transaction, under oldValues: OldValues? = nil) {
        self.reader = reader
        self.oldValues = oldValues
        source = oldValues?.laid(over: reader) ?? reader
    }

    /// Passes `visit` every entry of the version in key order, and throws at the first that is damaged.
    func forEachVerifiedEntry(in keyspace: Keyspace, _ visit: (Transaction.Entry) throws(DatabaseError) -> Void)
        throws(DatabaseError)
    {
        guard let oldValues else { return try reader.forEachVerifiedEntry(in: keyspace, visit) }
        var changes = oldValues.changes(in: keyspace)[...]
        try reader.forEachVerifiedEntry(in: keyspace) { entry throws(DatabaseError) in
            while let change = changes.first, change.key.compare(entry.key) <= 0 {
                changes.removeFirst()
                if let value = change.value { try visit((change.key, value)) }
                if change.key.compare(entry.key) == 0 { return }
            }
            try visit(entry)
        }
        for change in changes { if let value = change.value { try visit((change.key, value)) } }
    }

    /// Passes `visit` every key in order with the value that it holds, and throws at the first that is not as written.
    func forEachValue(
        in keyspace: Keyspace, encoding: FileEncoding,
        _ visit: (_ key: Bytes, _ value: Bytes) throws(DatabaseError) -> Void
    ) throws(DatabaseError) {
        try forEachVerifiedEntry(in: keyspace) { entry throws(DatabaseError) in
            let visited: Void? = try encoding.withOpened(entry, in: keyspace) { value throws(DatabaseError) in
                try visit(entry.key, value)
            }
            if visited == nil { throw reader.authenticationError(in: keyspace) }
        }
    }
}

/// One version's values of the keys that have changed since, copied into memory. Its readers share them.
///
/// A value is never replaced or removed, so its bytes last as long as this does.
///
/// `@unchecked Sendable`: `lock` guards the overlay.
final class OldValues: @unchecked Sendable {
    /// Past this size a version stays on the pages that it has, and the file grows instead.
    static let sizeLimit: Int = 256 << 20

    private let lock: NSLock = NSLock()
    private let overlay: Overlay = Overlay()
    private var hasGivenUp: Bool = false

    /// Whether it can take in more changes.
    var canFollow: Bool { lock.withLock { !hasGivenUp && overlay.size < Self.sizeLimit } }

    /// Keeps the values of the keys that it does not have yet.
    /// - Parameter changes: What a later version held before it changed. Nil if that could not be read, or is too much.
    func keep(_ changes: Overlay?) {
        lock.withLock {
            guard let changes else {
                hasGivenUp = true
                return
            }
            changes.forEachChange { change, keyspace in
                if overlay.change(at: change.key, in: keyspace) == nil { overlay.record(change, in: keyspace) }
            }
        }
    }

    fileprivate func changes(in keyspace: Keyspace) -> [Overlay.Change] {
        var changes: [Overlay.Change] = []
        lock.withLock { overlay.forEachChange { if $1 == keyspace { changes.append($0) } } }
        return changes
    }

    fileprivate func laid(over reader: Transaction) -> any KeyValues {
        LockedValues(LayeredValues(overlay, over: reader), lock: lock)
    }
}

private final class LockedValues: KeyValues {
    private let values: any KeyValues
    private let lock: NSLock

    init(_ values: any KeyValues, lock: NSLock) {
        self.values = values
        self.lock = lock
    }

    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes? {
        lock.lock()
        defer { lock.unlock() }
        return try values.get(key, in: keyspace)
    }

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        lock.lock()
        defer { lock.unlock() }
        return try values.entry(atOrAfter: key, in: keyspace)
    }

    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        lock.lock()
        defer { lock.unlock() }
        return try values.entry(before: key, in: keyspace)
    }
}
