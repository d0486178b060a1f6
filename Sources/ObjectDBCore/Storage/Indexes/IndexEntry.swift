/// An entry of an index: a key, then the row's key in six big-endian bytes.
package struct IndexEntry {
    static var rowSize: Int { 6 }

    package let bytes: Bytes
    /// How many times the entry is there. Only a collection that links to one object twice makes it more than one.
    package let count: Int

    package var key: Bytes { bytes[range: 0..<bytes.count - Self.rowSize] }

    package var row: RowKey {
        let row = bytes[range: bytes.count - Self.rowSize..<bytes.count]
        return RowKey(row.loadUnaligned(as: UInt16.self).bigEndian) << 32
            | RowKey(row.loadUnaligned(fromByteOffset: 2, as: UInt32.self).bigEndian)
    }
}
