/// Names a table, a column or an index. All three draw from one counter in the file, which never goes back.
package typealias SchemaID = UInt32

/// A row's number in its table. Keys rise in creation order and are never used twice.
package typealias RowKey = UInt64

/// A row of any table.
package struct RowID: Hashable, Comparable, Sendable {
    /// Keys are stored in six bytes. This one is never issued, so it stands for an object that is not stored.
    package static let missingKey: RowKey = 1 << 48 - 1

    package var table: SchemaID
    package var key: RowKey

    package init(table: SchemaID, key: RowKey) {
        self.table = table
        self.key = key
    }

    package static func < (left: RowID, right: RowID) -> Bool {
        (left.table, left.key) < (right.table, right.key)
    }
}
