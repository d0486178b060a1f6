/// A version of the file without its damaged chunks and patches, which then read as never written.
///
/// Decoding one could stop an export, and so cost all the data that comes after it.
final class SoundChunks: KeyValues {
    private let database: Database
    private var reader: Transaction

    /// The session must stay on its version while this is in use, which keeps the bytes of every reader valid.
    init(of session: Session) {
        database = session.database
        reader = session.store.reader
        _ = renewReader()
    }

    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes? {
        guard keyspace == .chunks || keyspace == .meta && TableChunks.isPatchKey(key) else {
            return try reader.get(key, in: keyspace)
        }
        do {
            return try reader.get(key, in: keyspace).flatMap { Transaction.isSound($0, at: key) ? $0 : nil }
        } catch {
            guard renewReader() else { throw error }
            return nil
        }
    }

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        try reader.entry(atOrAfter: key, in: keyspace)
    }

    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        try reader.entry(before: key, in: keyspace)
    }

    /// LMDB refuses every read of a transaction that has met a bad page.
    /// - Returns: False if the file has moved on to another version.
    private func renewReader() -> Bool {
        guard let fresh = try? database.beginRead(), fresh.version == reader.version else { return false }
        reader = fresh
        return true
    }
}
