/// Ordered keys and values that a store can read: those of a transaction, or of a savepoint within one.
protocol KeyValues: AnyObject {
    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes?
    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry?
    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry?
}

extension Transaction: KeyValues {}
