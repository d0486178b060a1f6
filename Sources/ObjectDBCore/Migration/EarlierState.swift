/// The file as it was at a moment within the open write, which LMDB cannot show by itself.
///
/// Just before the write first changes a key, its value is copied to a scratch key of the same transaction. A read
/// prefers that copy. So the cost follows what is overwritten, and none of it is on the heap.
final class EarlierState: KeyValues, ChangeWitness {
    /// No table, column or index has this id. A scratch key goes on with the keyspace and the original key.
    private static let scratch: StorageKey = StorageKey(0)

    /// The store that reads through this, and so owns it.
    private weak var reader: Store?
    private var live: Store?
    /// Nothing that `reader` reads has this id or a higher one.
    private let firstNewID: SchemaID

    private init(of writing: Session) {
        live = writing.store
        firstNewID = writing.schema.nextID
    }

    /// Passes `body` a session that reads the file as `writing` has it now. That finds no rows afterwards.
    static func withSession<Result>(of writing: Session, _ body: (Session) throws -> Result) rethrows -> Result {
        let write = writing.store.openWrite
        write.claimFile()
        write.flush()
        let state = EarlierState(of: writing)
        let session = Session(
            database: writing.database, snapshot: Snapshot(writing.store.reader, view: state),
            layout: writing.catalog.layout.matched(with: nil))
        state.reader = session.store
        write.witness = state
        defer {
            write.witness = nil
            state.live.take()?.deleteAll(under: scratch, in: .values)
            session.store.forgetCaches()
        }
        return try body(session)
    }

    /// The copies go with a write that fails, and the reader must not take their loss for damage.
    var failure: DatabaseError? { live?.failure }

    func willChange(_ key: Bytes, in keyspace: Keyspace, of writer: Transaction) throws(DatabaseError) {
        // Any change may move the bytes that the reader has been given.
        reader?.forgetBytes()
        guard key[range: 0..<StorageKey.idSize].bigEndianNumber < firstNewID else { return }
        let place = Self.place(of: key, in: keyspace)
        if try writer.get(place.bytes, in: .values) == nil {
            var copy = ByteBuffer()
            let value = try writer.get(key, in: keyspace)
            copy.append(byte: value == nil ? 0 : 1)
            if let value { copy.append(value) }
            try writer.put(copy.bytes, at: place.bytes, in: .values)
            _ = consume copy
        }
        _ = consume place
    }

    // MARK: Reading

    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes? {
        let place = Self.place(of: key, in: keyspace)
        let copy = try live?.current.get(place.bytes, in: .values)
        _ = consume place
        guard let copy else { return try live?.current.get(key, in: keyspace) }
        return Self.value(in: copy)
    }

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        try seek(from: key, in: keyspace, direction: 1)
    }

    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        try seek(from: key, in: keyspace, direction: -1)
    }

    /// Takes the nearer of the write's entry and the copy, and steps over keys that had no value.
    private func seek(from key: Bytes, in keyspace: Keyspace, direction: Int) throws(DatabaseError)
        -> Transaction.Entry?
    {
        guard let source = live?.current else { return nil }
        func nearest(to key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
            try direction > 0 ? source.entry(atOrAfter: key, in: keyspace) : source.entry(before: key, in: keyspace)
        }
        let prefix = StorageKey.idSize + 1
        var place = Self.place(of: key, in: keyspace)
        defer { place.truncate() }
        while true {
            let current = try nearest(to: place.bytes[range: prefix..<place.count], in: keyspace)
            guard let copy = try nearest(to: place.bytes, in: .values),
                copy.key.hasPrefix(place.bytes[range: 0..<prefix])
            else { return current }
            let copiedKey = copy.key[range: prefix..<copy.key.count]
            if let current, current.key.compare(copiedKey) * direction < 0 { return current }
            if let value = Self.value(in: copy.value) { return (copiedKey, value) }
            place.truncate(to: prefix)
            place.append(copiedKey)
            if direction > 0 { place.append(byte: 0) }
        }
    }

    private static func place(of key: Bytes, in keyspace: Keyspace) -> ByteBuffer {
        var place = ByteBuffer()
        scratch.withBytes { place.append($0) }
        place.append(byte: UInt8(keyspace.rawValue))
        place.append(key)
        return place
    }

    /// A copy starts with a byte that says whether the key had a value.
    private static func value(in copy: Bytes) -> Bytes? {
        copy.first == 1 ? copy[range: 1..<copy.count] : nil
    }
}
