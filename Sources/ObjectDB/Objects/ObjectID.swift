import Foundation
import ObjectDBCore

/// Names a stored object for good: across threads, versions and launches. Resolve it with `Realm.object(ofType:id:)`.
public struct ObjectID: Hashable, Codable, Sendable, CustomStringConvertible {
    let file: UUID
    let table: SchemaID
    let key: RowKey

    init(_ row: RowID, in database: Database) {
        file = database.uuid
        table = row.table
        key = row.key
    }

    public var description: String { "\(file)/\(table)/\(key)" }
}
