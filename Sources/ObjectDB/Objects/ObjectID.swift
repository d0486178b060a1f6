import Foundation
import ObjectDBCore

/// Names a stored object across threads, versions and launches. Resolve it with ``Realm/object(ofType:id:)``.
///
/// It belongs to one file, which may be moved and compacted. A copy made by `writeCopy` or from a seed is another file,
/// unless it is put in the original's place.
public struct ObjectID: Hashable, Codable, Sendable, CustomStringConvertible {
    let file: UUID
    let table: SchemaID
    let key: RowKey

    init(_ row: RowID, in database: Database) {
        file = database.uuid(for: row)
        table = row.table
        key = row.key
    }

    var row: RowID { RowID(table: table, key: key) }

    public var description: String { "\(file)/\(table)/\(key)" }
}
