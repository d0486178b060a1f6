import Foundation

/// Ordered keys and values that a store can read: those of a transaction, or a view that is derived from one.
protocol KeyValues: AnyObject {
    /// Why values may be missing, if they may.
    var failure: DatabaseError? { get }
    /// Whether damaged values have been left out, so that others may refer to what is not there.
    var hasGaps: Bool { get }
    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes?
    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry?
    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry?
}

extension KeyValues {
    var failure: DatabaseError? { nil }

    var hasGaps: Bool { false }
}

extension Transaction: KeyValues {}

// The header and the schema are JSON, so that they can gain fields and be read with any LMDB tool.

extension FileEncoding {
    func record<Record: Decodable>(_ type: Record.Type, at key: StorageKey, of reader: Transaction)
        throws(DatabaseError) -> Record?
    {
        guard let json = try value(at: key, in: .meta, of: Footing(reader)) else { return nil }
        guard let record = try? JSONDecoder().decode(type, from: json) else {
            throw reader.damage("its header or its schema cannot be read")
        }
        return record
    }

    func put(record: some Encodable, at key: StorageKey, of writer: Transaction) throws(DatabaseError) {
        try record.storedForm.withUnsafeBytes { json in
            Result { () throws(DatabaseError) in try put(json, at: key, in: .meta, of: writer) }
        }.get()
    }
}

extension Encodable {
    var storedForm: Data {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .sortedKeys
        guard let json = try? encoder.encode(self) else { trap("A schema could not be encoded.") }
        return json
    }
}
