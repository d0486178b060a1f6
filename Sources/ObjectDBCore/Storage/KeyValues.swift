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

extension Transaction {
    func record<Record: Decodable>(_ type: Record.Type, at key: StorageKey) throws(DatabaseError) -> Record? {
        guard let bytes = try key.withBytes({ key throws(DatabaseError) in try get(key, in: .meta) }) else {
            return nil
        }
        guard let record = try? JSONDecoder().decode(type, from: Data(bytes)) else {
            throw damage("its header or its schema cannot be read")
        }
        return record
    }

    func put(record: some Encodable, at key: StorageKey) throws(DatabaseError) {
        let outcome = record.storedForm.withUnsafeBytes { json in
            key.withBytes { key in Result { () throws(DatabaseError) in try put(json, at: key, in: .meta) } }
        }
        try outcome.get()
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
