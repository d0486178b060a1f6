@testable import ObjectDBCore

/// A database in memory with keys, links, a list and values of several types.
struct Shop {
    let session: Session
    let items: Table

    /// Item `n` is named "item n", and all but the last have the next as their parent.
    init(count: Int) throws {
        let types: KeyValuePairs<String, ColumnType> = [
            "id": ColumnType(.int), "name": ColumnType(.string), "price": ColumnType(.double),
            "extras": ColumnType(.any, isOptional: true, shape: .list),
            "parent": ColumnType(.link, isOptional: true, target: "Item"),
        ]
        let indexes = [Entity.Index(["id"], kind: .primaryKey), Entity.Index(["name"], kind: .unique)]
        session = try MigratingFile().open(.items(1, types, indexes: indexes))
        items = session.classes[0]
        try session.write {
            for number in 0..<Int64(count) {
                let row = try items.insert([
                    .int(number * number), .string("item \(number)"), .double(Double(number)), .null, .null,
                ])
                for extra: Value in [.int(number), .string("x"), .double(0.5)] {
                    try items.columns[3].collection(at: row).append(extra)
                }
                if row > 0 { try items.columns[4].set(.link(RowID(table: items.id, key: row)), at: row - 1) }
            }
        }
    }
}
