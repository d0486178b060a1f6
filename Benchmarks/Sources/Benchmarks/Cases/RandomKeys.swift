import ObjectDB

private final class Contact: Object {
    @Persisted(primaryKey: true) var id: String
    @Persisted var name: String
    @Persisted var score: Int
}

/// Objects whose primary keys are UUID strings in no order, as a server hands them out.
@MainActor
func runRandomKeys(_ bench: Bench) throws {
    guard bench.wants("uuid insert", "uuid size", "uuid lookup", "uuid upsert") else { return }
    let keys = (0..<bench.rows).map { row in
        let halves = (mix(2 * row, below: .max), mix(2 * row + 1, below: .max))
        return UUID(uuid: unsafeBitCast(halves, to: uuid_t.self)).uuidString
    }
    let realm = try bench.newRealm(Contact.self)
    let sqlite = SQLite(bench.newFile())
    sqlite.execute("create table contact(id text primary key, name text, score integer) without rowid")

    /// In each round after the first, one object in a hundred differs.
    func score(of row: Int, round: Int) -> Int { Row(id: row).score + (row % 100 == 0 ? round : 0) }

    func add(round: Int, update: Realm.UpdatePolicy) throws -> Int {
        try realm.write {
            for (row, key) in keys.enumerated() {
                let contact = Contact()
                contact.id = key
                contact.name = Row(id: row).name
                contact.score = score(of: row, round: round)
                realm.add(contact, update: update)
            }
        }
        return realm.objects(Contact.self).count
    }

    func insert(round: Int, _ clause: String = "") -> Int {
        let insert = sqlite.prepare("insert into contact values(?, ?, ?) " + clause)
        sqlite.transaction {
            for (row, key) in keys.enumerated() {
                insert.bind(1, key)
                insert.bind(2, Row(id: row).name)
                insert.bind(3, score(of: row, round: round))
                insert.run()
            }
        }
        return keys.count
    }

    try bench.prepare("uuid insert") {
        try add(round: 0, update: .error)
    } sqlite: {
        insert(round: 0)
    }
    bench.compareSizes("uuid size", realm, sqlite)

    let wanted = (0..<200_000).map { keys[mix($0 + 99, below: bench.rows)] }
    bench.compare("uuid lookup") {
        wanted.reduce(0) { $0 + (realm.object(ofType: Contact.self, forPrimaryKey: $1)?.score ?? 0) }
    } sqlite: {
        let select = sqlite.prepare("select score from contact where id = ?")
        return sqlite.reading {
            wanted.reduce(0) { total, key in
                select.bind(1, key)
                return total + select.integer()
            }
        }
    }

    try bench.compare("uuid upsert", repeats: 1) {
        try add(round: 1, update: .modified)
    } sqlite: {
        insert(
            round: 1,
            """
            on conflict do update set name = excluded.name, score = excluded.score
            where name is not excluded.name or score is not excluded.score
            """)
    }
    bench.check(
        "uuid upsert", realm.objects(Contact.self).sum(of: \.score),
        is: sqlite.integer("select sum(score) from contact"))
}
