/// An LMDB key made of big-endian numbers: a schema id, then perhaps a row or chunk number, then perhaps a node id.
package struct StorageKey {
    static let idSize: Int = 4
    static let numberSize: Int = 6

    private var bits: UInt128
    private var length: Int

    package init(_ id: SchemaID) {
        bits = UInt128(id) << 96
        length = Self.idSize
    }

    package init(_ id: SchemaID, _ number: UInt64) {
        self.init(id)
        bits |= UInt128(number) << 48
        length += Self.numberSize
    }

    package init(_ id: SchemaID, _ number: UInt64, node: UInt32) {
        self.init(id, number)
        bits |= UInt128(node) << 16
        length += 4
    }

    @inline(__always)
    package func withBytes<Result, Failure>(_ body: (Bytes) throws(Failure) -> Result) throws(Failure) -> Result {
        try withUnsafeBytes(of: bits.bigEndian) { bytes throws(Failure) in try body(bytes[range: 0..<length]) }
    }
}

extension StorageKey {
    // Keys of the meta keyspace. A table's counters are under its own id, and no table has id zero.
    static let header: StorageKey = StorageKey(0, 0)
    static let schema: StorageKey = StorageKey(0, 1)
    /// The commit that last changed the schema, which is cheaper to look at than the schema.
    static let schemaStamp: StorageKey = StorageKey(0, 2)
    /// In an encrypted file, the whole header. The one that anyone can read has only what is needed to get here.
    static let sealedHeader: StorageKey = StorageKey(0, 3)
}

extension StorageKey {
    /// The id that a stored key begins with.
    static func id(of key: Bytes) -> SchemaID {
        SchemaID(key[range: 0..<min(key.count, idSize)].bigEndianNumber)
    }

    /// The row or chunk number that follows the id of a stored key, if one does.
    static func number(of key: Bytes) -> UInt64? {
        key.count < idSize + numberSize ? nil : key[range: idSize..<idSize + numberSize].bigEndianNumber
    }
}
