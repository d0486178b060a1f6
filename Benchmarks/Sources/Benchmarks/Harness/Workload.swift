import ObjectDB

final class Item: Object {
    @Persisted(primaryKey: true) var id: Int
    @Persisted var name: String
    @Persisted var score: Int
    @Persisted(indexed: true) var rank: Int
    @Persisted var price: Double
    @Persisted var done: Bool
}

/// One step of SplitMix64, reduced to `0..<limit`.
func mix(_ seed: Int, below limit: Int) -> Int {
    var state = UInt64(seed) &+ 0x9e37_79b9_7f4a_7c15
    state = (state ^ (state >> 30)) &* 0xbf58_476d_1ce4_e5b9
    state = (state ^ (state >> 27)) &* 0x94d0_49bb_1331_11eb
    return Int((state ^ (state >> 31)) % UInt64(limit))
}

/// The values of one item.
struct Row {
    let id: Int

    var name: String { "item-" + String(mix(id + 5_000_000, below: 100_000_000)) }
    var score: Int { mix(id, below: 1_000_000) }
    var rank: Int { mix(id + 7_000_000, below: 1_000_000) }
    var price: Double { Double(mix(id + 3_000_000, below: 10000)) / 100 }
    var done: Bool { id % 3 == 0 }
}

extension Realm {
    /// A new file with `rows` items, added in one write.
    static func withItems(_ rows: Int, at url: URL, key: Data? = nil) throws -> Realm {
        let realm = try Realm(configuration: Configuration(fileURL: url, encryptionKey: key, objectTypes: [Item.self]))
        try realm.write {
            for id in 0..<rows {
                let row = Row(id: id)
                let item = Item()
                item.id = id
                item.name = row.name
                item.score = row.score
                item.rank = row.rank
                item.price = row.price
                item.done = row.done
                realm.add(item)
            }
        }
        return realm
    }
}

extension SQLite {
    /// A database with the benchmark's items, in a table with the index that their class has.
    static func withItems(_ rows: Int, at url: URL) -> SQLite {
        let sqlite = SQLite(url)
        sqlite.execute(
            """
            create table item(id integer primary key, name text, score integer, rank integer, price real, done integer);
            create index item_rank on item(rank)
            """)
        let insert = sqlite.prepare("insert into item values(?, ?, ?, ?, ?, ?)")
        sqlite.transaction {
            for id in 0..<rows { insert.run(Row(id: id)) }
        }
        return sqlite
    }

    /// Adds one to each score, row by row in one transaction, and returns how many rows changed.
    func raiseScores(of rows: Int) -> Int {
        let update = prepare("update item set score = score + 1 where id = ?")
        return transaction {
            (0..<rows).reduce(0) { total, id in
                update.bind(1, id)
                update.run()
                return total + changes
            }
        }
    }
}

extension SQLite.Statement {
    /// Runs a statement whose parameters are an item's columns.
    func run(_ row: Row) {
        bind(1, row.id)
        bind(2, row.name)
        bind(3, row.score)
        bind(4, row.rank)
        bind(5, row.price)
        bind(6, row.done ? 1 : 0)
        run()
    }
}
